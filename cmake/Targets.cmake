set(LOOPLIFT_WARNINGS -Wall -Wextra $<$<BOOL:${LOOPLIFT_WERROR}>:-Werror>)

# Gives one of the project's own targets its include path and warnings.
function(looplift_configure target)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/include)
  target_compile_options(${target} PRIVATE ${LOOPLIFT_WARNINGS})
  target_link_libraries(${target} PUBLIC Looplift::LLVM)
endfunction()

# looplift_stage(NAME DEPENDENCY...) builds the sources under lib/NAME as the library looplift<NAME>.
function(looplift_stage name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/lib/${name}/*.cpp)
  add_library(looplift${name} STATIC ${sources})
  looplift_configure(looplift${name})
  target_link_libraries(looplift${name} PUBLIC ${ARGN})
endfunction()
