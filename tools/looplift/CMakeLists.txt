add_executable(looplift Arguments.cpp Help.cpp Main.cpp Options.cpp)
looplift_configure(looplift)
target_compile_definitions(looplift PRIVATE LOOPLIFT_VERSION="${PROJECT_VERSION}")
target_link_libraries(looplift PRIVATE loopliftTuner)
add_dependencies(looplift looplift-preload looplift-overlay looplift-strict loopliftGpu)

# Outside Debian, LLVM's libraries may not be on the loader's path. A separate path for the build
# folder would get an empty entry from CMake, which stands for the user's current directory.
set_target_properties(looplift PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS looplift DESTINATION bin)
