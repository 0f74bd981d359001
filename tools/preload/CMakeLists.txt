# They are loaded into other programs, where a sanitizer's runtime may be missing.
function(looplift_preloaded name user macro)
  add_library(${name} MODULE ${ARGN})
  target_compile_definitions(${name} PRIVATE _GNU_SOURCE)
  target_compile_options(${name} PRIVATE ${LOOPLIFT_WARNINGS} -fno-sanitize=all)
  target_link_libraries(${name} PRIVATE ${CMAKE_DL_LIBS})
  target_link_options(${name} PRIVATE -fno-sanitize=all)
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${LOOPLIFT_LIBRARY_FOLDER})
  install(TARGETS ${name} DESTINATION ${LOOPLIFT_LIBRARY_FOLDER})
  target_compile_definitions(${user} PRIVATE ${macro}="$<TARGET_FILE_NAME:${name}>")
endfunction()

looplift_preloaded(looplift-preload loopliftProject LOOPLIFT_PRELOAD_LIBRARY Preload.c)
looplift_preloaded(looplift-overlay loopliftSupport LOOPLIFT_OVERLAY_LIBRARY Overlay.c Shadows.c)
target_compile_options(looplift-overlay PRIVATE -O2) # Its dlopen() needs a tail call.
set_target_properties(looplift-overlay PROPERTIES C_VISIBILITY_PRESET hidden)
