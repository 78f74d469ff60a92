# Two things of one name in two headers link without complaint, and corrupt each other. In one
# source that includes every header, they are an error.
set(patterns base acquisition model tracking calibration experiments reports app)
list(TRANSFORM patterns REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/\\1/*.h")
file(GLOB_RECURSE includes CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" ${patterns})
list(TRANSFORM includes REPLACE "(.+)" "#include \"\\1\"\n")
list(JOIN includes "" includes)
file(CONFIGURE OUTPUT every_header.cpp CONTENT "${includes}")

add_library(every_header OBJECT EXCLUDE_FROM_ALL "${CMAKE_CURRENT_BINARY_DIR}/every_header.cpp")
slipfit_configure(every_header)
set_target_properties(every_header PROPERTIES EXPORT_COMPILE_COMMANDS OFF)  # Nothing to lint.
target_compile_options(every_header PRIVATE -O0)
target_include_directories(every_header PRIVATE "${PROJECT_SOURCE_DIR}/app/include")
target_link_libraries(every_header PRIVATE
  slipfit::opencv PkgConfig::LIBAV PkgConfig::LIBZIP Boost::headers Ceres::ceres CLI11::CLI11
  Eigen3::Eigen fmt::fmt nlohmann_json::nlohmann_json pugixml::pugixml tomlplusplus::tomlplusplus)
add_test(NAME every_header
         COMMAND ${CMAKE_COMMAND} --build "${PROJECT_BINARY_DIR}" --target every_header)
