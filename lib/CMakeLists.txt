looplift_stage(IR)
looplift_stage(Frontend loopliftIR Looplift::Clang)
looplift_stage(Analysis loopliftIR Looplift::Isl)
looplift_stage(Schedule loopliftAnalysis loopliftRuntime)
looplift_stage(Mapping loopliftSchedule)
looplift_stage(Emit loopliftMapping)
looplift_stage(Driver loopliftFrontend loopliftEmit)
looplift_stage(Survey loopliftDriver)
looplift_stage(Tuner loopliftDriver)

target_include_directories(loopliftEmit PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_compile_definitions(loopliftFrontend PRIVATE
  LOOPLIFT_LLVM_BINDIR="${LOOPLIFT_LLVM_BINDIR}")
target_compile_definitions(loopliftSurvey PRIVATE LOOPLIFT_VERSION="${PROJECT_VERSION}")
target_compile_definitions(loopliftDriver PRIVATE
  LOOPLIFT_LIBRARY_FOLDER="${LOOPLIFT_LIBRARY_FOLDER}"
  LOOPLIFT_VERSION="${PROJECT_VERSION}"
  LOOPLIFT_LLVM_BINDIR="${LOOPLIFT_LLVM_BINDIR}"
  LOOPLIFT_LLVM_LIBDIR="${LOOPLIFT_LLVM_LIBDIR}")

# GCC follows a path through Clang's lazy pointers that is never taken.
target_compile_options(loopliftFrontend PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-nonnull>)
