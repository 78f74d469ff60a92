# Stored measurements are reused only by the code that made them.
set(digest_header "${CMAKE_CURRENT_BINARY_DIR}/generated/measuring_code_digest.h")
add_custom_command(OUTPUT "${digest_header}"
  COMMAND ${CMAKE_COMMAND} -DFIRST=$<TARGET_FILE:slipfit_acquisition>
          -DSECOND=$<TARGET_FILE:slipfit_tracking> "-DOUTPUT=${digest_header}"
          -P "${PROJECT_SOURCE_DIR}/cmake/DigestHeader.cmake"
  DEPENDS slipfit_acquisition slipfit_tracking
  VERBATIM)

add_library(slipfit_app OBJECT
  analyze.cpp
  batch.cpp
  inputs.cpp
  ladder_input.cpp
  ladder_run.cpp
  measurement_store.cpp
  output_folder.cpp
  probe.cpp
  process.cpp
  rig_options.cpp
  setup.cpp
  track.cpp
  "${digest_header}")
slipfit_configure(slipfit_app)
target_include_directories(slipfit_app PUBLIC include)
target_include_directories(slipfit_app SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
target_compile_definitions(slipfit_app PRIVATE SLIPFIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(slipfit_app PUBLIC slipfit_reports PRIVATE fmt::fmt nlohmann_json::nlohmann_json)

add_subdirectory(cli)
