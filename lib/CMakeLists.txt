# A folder uses only those ahead of it here, which tools/check-layers tests.
looplift_stage(Support)
looplift_stage(IR)
looplift_stage(Frontend loopliftIR Looplift::Clang)
looplift_stage(Canonicalize loopliftIR)
looplift_stage(Analysis loopliftIR Looplift::Isl)
looplift_stage(Schedule loopliftAnalysis loopliftRuntime)
looplift_stage(Data loopliftSchedule)
looplift_stage(CodeGen loopliftData)
looplift_stage(Toolchain loopliftIR loopliftSupport)
looplift_stage(Report loopliftCodeGen loopliftSupport)
looplift_stage(Pipeline loopliftFrontend loopliftCanonicalize loopliftReport loopliftToolchain)
looplift_stage(Project loopliftPipeline)
looplift_stage(Commands loopliftProject)
looplift_stage(Tuner loopliftCommands)

target_include_directories(loopliftFrontend PRIVATE Frontend)
target_include_directories(loopliftCodeGen PRIVATE ${PROJECT_BINARY_DIR}/generated ${PROJECT_SOURCE_DIR}/runtime)
target_compile_definitions(loopliftSupport PRIVATE LOOPLIFT_LIBRARY_FOLDER="${LOOPLIFT_LIBRARY_FOLDER}")
target_compile_definitions(loopliftFrontend PRIVATE LOOPLIFT_LLVM_BINDIR="${LOOPLIFT_LLVM_BINDIR}")
target_compile_definitions(loopliftToolchain PRIVATE
  LOOPLIFT_LLVM_BINDIR="${LOOPLIFT_LLVM_BINDIR}" LOOPLIFT_LLVM_LIBDIR="${LOOPLIFT_LLVM_LIBDIR}")
target_compile_definitions(loopliftReport PRIVATE LOOPLIFT_VERSION="${PROJECT_VERSION}")
target_compile_definitions(loopliftProject PRIVATE LOOPLIFT_VERSION="${PROJECT_VERSION}")

# GCC follows a path through Clang's lazy pointers that is never taken.
target_compile_options(loopliftFrontend PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-nonnull>)
