# Runs every program in cases/ against its translation. `run --help` describes a case's header.
function(looplift_program_test name)
  add_test(NAME programs.${name}
           COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/run
                   --looplift $<TARGET_FILE:looplift> ${ARGN})
  set_tests_properties(programs.${name} PROPERTIES SKIP_RETURN_CODE 77 PROCESSORS 2)
endfunction()

looplift_program_test(portable --gcc --simulate)
looplift_program_test(cpu --target=cpu --queue)
looplift_program_test(sm_90 --target=sm_90 --simulate --link=gcc-nvptx)
looplift_program_test(amd --target=gfx90a --link=gfx90a --link=gfx942 --no-run)
looplift_program_test(variants --target=sm_90 --variants ${CMAKE_CURRENT_SOURCE_DIR}/cases/variants)
set(kinds clauses data exits rows)
list(TRANSFORM kinds PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/cases/)
looplift_program_test(instrumented --instrument ${kinds})
