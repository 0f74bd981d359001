file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(loopliftRuntime STATIC ${sources})
target_include_directories(loopliftRuntime PUBLIC ${PROJECT_SOURCE_DIR}/include)
# It goes into users' programs and shared libraries, which have no sanitizer's runtime.
target_compile_options(loopliftRuntime PRIVATE ${LOOPLIFT_WARNINGS} -fno-sanitize=all)
target_link_libraries(loopliftRuntime PUBLIC ${CMAKE_DL_LIBS})
set_target_properties(loopliftRuntime PROPERTIES
  OUTPUT_NAME looplift-runtime POSITION_INDEPENDENT_CODE ON
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${LOOPLIFT_LIBRARY_FOLDER})
install(TARGETS loopliftRuntime DESTINATION ${LOOPLIFT_LIBRARY_FOLDER})

# Translations get the interface as text, and so need no include path.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Trial.inc)
file(READ Trial.inc interface)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/TrialText.inc CONTENT "R\"(@interface@)\"\n" @ONLY)
