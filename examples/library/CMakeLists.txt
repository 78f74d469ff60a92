cmake_minimum_required(VERSION 3.22)
project(friction_of LANGUAGES CXX)

# With -DSLIPFIT_REPOSITORY=URL, slipfit is built as a part of this project.
if(SLIPFIT_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(slipfit GIT_REPOSITORY "${SLIPFIT_REPOSITORY}" GIT_TAG main)
  FetchContent_MakeAvailable(slipfit)
else()
  find_package(slipfit 1.0 REQUIRED)
endif()

add_executable(friction_of friction_of.cpp)
target_link_libraries(friction_of PRIVATE slipfit::slipfit)
