add_library(looplift-strict SHARED StrictDevice.c)
# It is loaded into users' programs, where a sanitizer's runtime is missing.
target_compile_options(looplift-strict PRIVATE ${LOOPLIFT_WARNINGS} -fno-sanitize=all)
target_link_options(looplift-strict PRIVATE -fno-sanitize=all)
target_link_libraries(looplift-strict PRIVATE ${CMAKE_DL_LIBS})

set_target_properties(looplift-strict PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${LOOPLIFT_LIBRARY_FOLDER})
install(TARGETS looplift-strict DESTINATION ${LOOPLIFT_LIBRARY_FOLDER})
