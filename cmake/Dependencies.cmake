# Finds LLVM 19, Clang and isl, and defines Looplift::LLVM, Looplift::Clang and Looplift::Isl.

find_program(LOOPLIFT_LLVM_CONFIG NAMES llvm-config-19 llvm-config)
if(NOT LOOPLIFT_LLVM_CONFIG)
  message(FATAL_ERROR "LLVM 19 was not found. Run 'tools/dev setup', or set LOOPLIFT_LLVM_CONFIG.")
endif()
foreach(item version prefix bindir libdir includedir)
  string(TOUPPER ${item} name)
  execute_process(COMMAND ${LOOPLIFT_LLVM_CONFIG} --${item} OUTPUT_VARIABLE LOOPLIFT_LLVM_${name}
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
if(NOT LOOPLIFT_LLVM_VERSION MATCHES "^19\\.")
  message(FATAL_ERROR "looplift needs LLVM 19, but ${LOOPLIFT_LLVM_CONFIG} is ${LOOPLIFT_LLVM_VERSION}.")
endif()

find_library(LOOPLIFT_LLVM_LIBRARY NAMES LLVM-19 LLVM HINTS ${LOOPLIFT_LLVM_LIBDIR} REQUIRED)
find_library(LOOPLIFT_CLANG_LIBRARY clang-cpp HINTS ${LOOPLIFT_LLVM_LIBDIR} REQUIRED)
find_library(LOOPLIFT_ISL_LIBRARY isl REQUIRED)
find_path(LOOPLIFT_ISL_INCLUDE isl/cpp.h REQUIRED)

add_library(Looplift::Isl INTERFACE IMPORTED)
target_include_directories(Looplift::Isl INTERFACE ${LOOPLIFT_ISL_INCLUDE})
target_link_libraries(Looplift::Isl INTERFACE ${LOOPLIFT_ISL_LIBRARY})

# libLLVM exports its own isl under the same names, and the first library on the link line wins
# silently. So isl goes in as a link option, ahead of every library.
add_library(Looplift::LLVM INTERFACE IMPORTED)
target_include_directories(Looplift::LLVM INTERFACE ${LOOPLIFT_LLVM_INCLUDEDIR})
target_link_options(Looplift::LLVM INTERFACE
  "LINKER:--push-state,--no-as-needed,${LOOPLIFT_ISL_LIBRARY},--pop-state")
target_link_libraries(Looplift::LLVM INTERFACE ${LOOPLIFT_LLVM_LIBRARY})

add_library(Looplift::Clang INTERFACE IMPORTED)
target_link_libraries(Looplift::Clang INTERFACE ${LOOPLIFT_CLANG_LIBRARY} Looplift::LLVM)

find_program(LOOPLIFT_CCACHE ccache)
if(LOOPLIFT_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${LOOPLIFT_CCACHE})
endif()
