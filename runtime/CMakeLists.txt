file(GLOB sources CONFIGURE_DEPENDS *.cpp check/*.cpp core/*.cpp memory/*.cpp profile/*.cpp tuning/*.cpp)
add_library(loopliftRuntime STATIC ${sources})
target_include_directories(loopliftRuntime PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE .)
# It goes into users' programs and shared libraries, which have no sanitizer's runtime.
target_compile_options(loopliftRuntime PRIVATE ${LOOPLIFT_WARNINGS} -fno-sanitize=all)
target_link_libraries(loopliftRuntime PUBLIC ${CMAKE_DL_LIBS})
set_target_properties(loopliftRuntime PROPERTIES
  OUTPUT_NAME looplift-runtime POSITION_INDEPENDENT_CODE ON
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${LOOPLIFT_LIBRARY_FOLDER})
install(TARGETS loopliftRuntime DESTINATION ${LOOPLIFT_LIBRARY_FOLDER})

# Every program for a GPU links this, so it is plain C.
add_library(loopliftGpu STATIC gpu/GccLaunch.c gpu/LlvmLaunch.c)
target_include_directories(loopliftGpu PRIVATE .)
target_compile_options(loopliftGpu PRIVATE ${LOOPLIFT_WARNINGS} -fno-sanitize=all)
set_target_properties(loopliftGpu PROPERTIES
  OUTPUT_NAME looplift-gpu POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${LOOPLIFT_LIBRARY_FOLDER})
install(TARGETS loopliftGpu DESTINATION ${LOOPLIFT_LIBRARY_FOLDER})

# MPI stays optional, so what --mpi needs is a library of its own.
find_package(MPI QUIET COMPONENTS C)
if(MPI_C_FOUND)
  file(GLOB sources CONFIGURE_DEPENDS mpi/*.cpp)
  add_library(loopliftMpi STATIC ${sources})
  target_include_directories(loopliftMpi PUBLIC .)
  target_compile_options(loopliftMpi PRIVATE ${LOOPLIFT_WARNINGS} -fno-sanitize=all)
  # Its tail calls are needed in any build.
  set_source_files_properties(mpi/Heap.cpp PROPERTIES COMPILE_OPTIONS "-O2;-fno-builtin")
  target_compile_definitions(loopliftMpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  target_include_directories(loopliftMpi SYSTEM PRIVATE ${MPI_C_INCLUDE_DIRS})
  set_target_properties(loopliftMpi PROPERTIES
    OUTPUT_NAME looplift-mpi POSITION_INDEPENDENT_CODE ON
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${LOOPLIFT_LIBRARY_FOLDER})
  # It works only with the MPI that it was compiled for.
  list(JOIN MPI_C_LIBRARIES "\n" libraries)
  set(list ${PROJECT_BINARY_DIR}/${LOOPLIFT_LIBRARY_FOLDER}/mpi-libraries.txt)
  file(CONFIGURE OUTPUT ${list} CONTENT "${libraries}\n")
  install(TARGETS loopliftMpi DESTINATION ${LOOPLIFT_LIBRARY_FOLDER})
  install(FILES ${list} DESTINATION ${LOOPLIFT_LIBRARY_FOLDER})
else()
  message(NOTICE "MPI was not found, so programs translated with --mpi cannot be linked.")
endif()

configure_file(${PROJECT_SOURCE_DIR}/include/looplift.h ${PROJECT_BINARY_DIR}/include/looplift.h COPYONLY)
install(FILES ${PROJECT_SOURCE_DIR}/include/looplift.h DESTINATION include)

# NVTX is headers only, so programs gain no dependency on the CUDA Toolkit.
find_package(CUDAToolkit QUIET)
find_path(LOOPLIFT_NVTX_INCLUDE nvtx3/nvToolsExt.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
if(LOOPLIFT_NVTX_INCLUDE)
  target_include_directories(loopliftRuntime SYSTEM PRIVATE ${LOOPLIFT_NVTX_INCLUDE})
  set_source_files_properties(profile/Nvtx.cpp PROPERTIES COMPILE_DEFINITIONS LOOPLIFT_HAS_NVTX)
endif()

# Translations get these as text, and so need no include path.
file(GLOB paths CONFIGURE_DEPENDS embedded/*.inc)
set(texts "")
foreach(path ${paths})
  get_filename_component(name ${path} NAME_WE)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} text)
  if(text MATCHES "#include \"[.][.]/(interface/[A-Za-z.]+)\"\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CMAKE_MATCH_1})
    file(READ ${CMAKE_MATCH_1} interface)
    string(REPLACE "${CMAKE_MATCH_0}" "${interface}" text "${text}")
  endif()
  string(APPEND texts "constexpr const char *${name}Text = R\"(${text})\";\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/HelperTexts.inc CONTENT "@texts@" @ONLY)
