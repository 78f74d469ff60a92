# Compiler settings, and the function that gives them to each folder's target.

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    # Unoptimised, the fits are about a hundred times slower.
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  # -O3 compiles Eigen far more slowly. Plain loops are vectorised below all the same.
  string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
  find_program(CCACHE_PROGRAM ccache)
  if(CCACHE_PROGRAM AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER "${CCACHE_PROGRAM}")
  endif()
endif()

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

function(slipfit_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}")
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    # Designated initialisers leave fields at their defaults on purpose.
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
      -ftree-vectorize -fno-math-errno
      "$<$<CONFIG:>:-O2;-DNDEBUG>"  # As part of a project that has chosen no build type.
      $<$<BOOL:${SLIPFIT_WARNINGS_AS_ERRORS}>:-Werror>)
  endif()
endfunction()

# Compiles each subfolder of the targets as one source. Most of a source's time goes into the
# libraries' headers, and so does clang-tidy's. File-local names must be unique in a subfolder.
function(slipfit_unite)
  if(NOT SLIPFIT_UNITY_BUILD)
    return()
  endif()
  foreach(target IN LISTS ARGN)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    get_target_property(folder ${target} SOURCE_DIR)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    foreach(source IN LISTS sources)
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${folder}")
      cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${folder}" OUTPUT_VARIABLE relative)
      set(group top)
      if(relative MATCHES "^([^/]+)/")
        set(group "${CMAKE_MATCH_1}")
      endif()
      set_source_files_properties("${source}" TARGET_DIRECTORY ${target}
                                  PROPERTIES UNITY_GROUP "${group}")
    endforeach()
    # GCC takes every included file for a header, in which a file-local type would be a mistake.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  endforeach()
endfunction()
