cmake_minimum_required(VERSION 3.25)

if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  include(cmake/Subproject.cmake)
  return()
endif()

project(Looplift VERSION 0.1.0 LANGUAGES C CXX)

option(LOOPLIFT_WERROR "Treat compiler warnings as errors" OFF)
option(LOOPLIFT_TESTS "Build the tests" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# looplift finds its libraries from its own path, alike in the build folder and once installed.
set(LOOPLIFT_LIBRARY_FOLDER lib/looplift)

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

add_subdirectory(runtime)
add_subdirectory(lib)
add_subdirectory(tools/preload)
add_subdirectory(tools/strict)
add_subdirectory(tools/looplift)
include(cmake/Packaging.cmake)
if(LOOPLIFT_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
