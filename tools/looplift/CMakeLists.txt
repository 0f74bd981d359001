add_executable(looplift Arguments.cpp Help.cpp Main.cpp Options.cpp)
looplift_configure(looplift)
target_compile_definitions(looplift PRIVATE LOOPLIFT_VERSION="${PROJECT_VERSION}")
target_link_libraries(looplift PRIVATE loopliftDriver)
