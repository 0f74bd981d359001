cmake_minimum_required(VERSION 3.21)
project(Wave CXX)

set(WAVE_TARGET native CACHE STRING "native, cpu, sm_NN or gfxNNN; or serial, to do without looplift")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

add_executable(wave main.cpp picture.cpp solver.cpp stencil.cpp)
target_compile_features(wave PRIVATE cxx_std_17)

if(WAVE_TARGET STREQUAL "serial")
  target_compile_options(wave PRIVATE -Wno-unknown-pragmas)
else()
  find_package(Looplift REQUIRED)
  looplift_offload(wave TARGET ${WAVE_TARGET})
endif()
