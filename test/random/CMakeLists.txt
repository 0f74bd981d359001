# Refusing every loop would give the right results too, hence the share that must be offloaded.
add_test(NAME random
         COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/run
                 --looplift $<TARGET_FILE:looplift> --seed 1 --count 200 --min-offloaded=60
                 --keep ${CMAKE_CURRENT_BINARY_DIR}/failures)
add_test(NAME random.tuned
         COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/run
                 --looplift $<TARGET_FILE:looplift> --seed 1 --count 6 --tune --min-offloaded=60
                 --keep ${CMAKE_CURRENT_BINARY_DIR}/failures)
add_test(NAME random.steps
         COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/run
                 --looplift $<TARGET_FILE:looplift> --seed 1 --count 60 --steps --min-offloaded=50
                 --keep ${CMAKE_CURRENT_BINARY_DIR}/failures)
add_test(NAME random.nests
         COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/run
                 --looplift $<TARGET_FILE:looplift> --seed 1 --count 100 --nests --min-offloaded=50
                 --keep ${CMAKE_CURRENT_BINARY_DIR}/failures)
add_test(NAME random.instrumented
         COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/run
                 --looplift $<TARGET_FILE:looplift> --seed 1 --first 40 --count 20 --instrument --min-offloaded=50
                 --keep ${CMAKE_CURRENT_BINARY_DIR}/failures)
set_tests_properties(random random.instrumented random.nests random.steps random.tuned PROPERTIES PROCESSORS 2)
