# The tool builds without any of the tests' dependencies. A suite that lacks one shows as skipped.
function(looplift_skip_suite name reason)
  message(NOTICE "The ${name} tests are left out: ${reason}. 'tools/dev setup' installs it.")
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "Skipped: ${reason}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped")
endfunction()

find_package(GTest QUIET)
if(TARGET GTest::gmock_main)
  file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
  add_executable(looplift-unit ${unit_sources})
  looplift_configure(looplift-unit)
  # Optimising GoogleTest's macros takes far longer than running them.
  target_compile_options(looplift-unit PRIVATE -O0)
  target_link_libraries(looplift-unit PRIVATE loopliftTuner GTest::gmock_main)
  target_compile_definitions(looplift-unit PRIVATE LOOPLIFT_SEARCHES="${CMAKE_CURRENT_SOURCE_DIR}/unit/searches")
  add_test(NAME unit COMMAND looplift-unit)
else()
  looplift_skip_suite(unit "GoogleTest with GoogleMock was not found")
endif()

add_subdirectory(gpusim)

find_package(Python3 3.11 QUIET COMPONENTS Interpreter)
if(NOT Python3_FOUND)
  foreach(suite lit programs random)
    looplift_skip_suite(${suite} "Python 3.11 was not found")
  endforeach()
  return()
endif()

find_program(LOOPLIFT_LIT NAMES lit.py llvm-lit lit NAMES_PER_DIR
             HINTS ${LOOPLIFT_LLVM_PREFIX}/build/utils/lit ${LOOPLIFT_LLVM_BINDIR})
if(LOOPLIFT_LIT AND EXISTS ${LOOPLIFT_LLVM_BINDIR}/FileCheck)
  configure_file(lit/lit.site.cfg.py.in lit/lit.site.cfg.py @ONLY)
  add_test(NAME lit COMMAND ${Python3_EXECUTABLE} ${LOOPLIFT_LIT} --verbose --show-unsupported
                            ${CMAKE_CURRENT_BINARY_DIR}/lit)
  set_tests_properties(lit PROPERTIES PROCESSORS 2)
else()
  looplift_skip_suite(lit "lit with FileCheck was not found")
endif()

add_test(NAME gpusim COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/gpusim/gpusim selftest)
set_tests_properties(gpusim PROPERTIES ENVIRONMENT LOOPLIFT=$<TARGET_FILE:looplift> SKIP_RETURN_CODE 77 PROCESSORS 2)

add_subdirectory(programs)
add_subdirectory(random)
