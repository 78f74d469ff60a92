# slipfit_embed(TARGET FILE NAME) compiles a text file into the target, so that the installed
# program needs no data files. `#include "embedded/NAME.h"` declares `slipfit::embedded::NAME`,
# a std::string_view.
function(slipfit_embed target file name)
  get_filename_component(file "${file}" ABSOLUTE)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  file(READ "${file}" text)
  set(folder "${PROJECT_BINARY_DIR}/generated")
  file(CONFIGURE OUTPUT "${folder}/embedded/${name}.h" @ONLY CONTENT [[
#pragma once
#include <string_view>
namespace slipfit::embedded {
inline constexpr std::string_view @name@ = R"embedded(@text@)embedded";
}
]])
  target_include_directories(${target} SYSTEM PRIVATE "${folder}")
endfunction()
