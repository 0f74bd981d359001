# Read by find_package(Looplift), from PREFIX/lib/cmake/Looplift. It defines looplift_offload().

if(CMAKE_VERSION VERSION_LESS 3.21)
  set(Looplift_FOUND FALSE)
  set(Looplift_NOT_FOUND_MESSAGE "Looplift needs CMake 3.21 or later.")
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/LoopliftOffload.cmake")
# CMake may have come through a link, such as /lib to /usr/lib.
get_filename_component(_looplift_here "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
_looplift_use_prefix("${_looplift_here}/../../..")
unset(_looplift_here)
