add_library(slipfit_reports STATIC output_files.cpp)
slipfit_configure(slipfit_reports)
target_link_libraries(slipfit_reports
  PUBLIC slipfit_calibration slipfit_tracking
  PRIVATE nlohmann_json::nlohmann_json fmt::fmt)
add_subdirectory(analysis)
add_subdirectory(inspection)
add_subdirectory(parts)
add_subdirectory(simulation)
add_subdirectory(tables)
add_subdirectory(video)
