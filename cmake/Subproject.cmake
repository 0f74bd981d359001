# What FetchContent and add_subdirectory get: looplift_offload(), and nothing else.
#
# That function asks looplift about the compiler while the parent is configured, so looplift is built
# right now, as a project of its own. Neither then sees the other's compiler, flags or targets.

function(_looplift_build_step)
  # These are meant for the parent's code, which may not even run on this machine.
  set(foreign CC CXX CFLAGS CXXFLAGS LDFLAGS CMAKE_TOOLCHAIN_FILE
              CMAKE_C_COMPILER_LAUNCHER CMAKE_CXX_COMPILER_LAUNCHER
              CMAKE_C_LINKER_LAUNCHER CMAKE_CXX_LINKER_LAUNCHER)
  # Probing a compiler leaves these set but empty, which ccache takes for another locale.
  foreach(name LANG LC_ALL LC_MESSAGES)
    if("$ENV{${name}}" STREQUAL "")
      list(APPEND foreign ${name})
    endif()
  endforeach()
  list(TRANSFORM foreign PREPEND --unset=)
  execute_process(COMMAND "${CMAKE_COMMAND}" -E env ${foreign} "${CMAKE_COMMAND}" ${ARGN}
                  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
                  RESULT_VARIABLE status OUTPUT_VARIABLE log ERROR_VARIABLE log)
  if(NOT status EQUAL 0)
    message(NOTICE "${log}")
    message(FATAL_ERROR "looplift cannot be built; the reason is above. On Debian, "
                        "'${CMAKE_CURRENT_SOURCE_DIR}/tools/dev setup' installs what it needs.")
  endif()
endfunction()

function(_looplift_build folder)
  set(settings -DLOOPLIFT_TESTS=OFF)
  foreach(name LOOPLIFT_LLVM_CONFIG LOOPLIFT_WERROR)
    if(DEFINED ${name})
      list(APPEND settings "-D${name}=${${name}}")
    endif()
  endforeach()
  if(CMAKE_GENERATOR MATCHES "^Ninja")
    list(APPEND settings -G Ninja "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}")
  else()
    list(APPEND settings -G "Unix Makefiles")
  endif()
  set(jobs "$ENV{CMAKE_BUILD_PARALLEL_LEVEL}")
  if(NOT jobs)
    cmake_host_system_information(RESULT jobs QUERY NUMBER_OF_LOGICAL_CORES)
  endif()

  if(NOT EXISTS "${folder}/bin/looplift")
    message(STATUS "Building looplift, which takes a few minutes the first time")
  endif()
  _looplift_build_step(--preset release -B "${folder}" ${settings})
  _looplift_build_step(--build "${folder}" --target looplift --parallel ${jobs})

  # Another revision of looplift configures the parent again, and so comes back here.
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS cmake/* include/* lib/* tools/*)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
endfunction()

_looplift_build("${CMAKE_CURRENT_BINARY_DIR}/tool")
include("${CMAKE_CURRENT_LIST_DIR}/LoopliftOffload.cmake")
_looplift_use_prefix("${CMAKE_CURRENT_BINARY_DIR}/tool")
