# Finds what the build needs, and names the Debian package of whatever is missing.

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)

function(require_library target module package)
  pkg_check_modules(${target} QUIET IMPORTED_TARGET GLOBAL ${module})
  if(NOT ${target}_FOUND)
    message(FATAL_ERROR "${module} is missing: install ${package}, or set PKG_CONFIG_PATH")
  endif()
endfunction()

require_library(hwloc "hwloc>=2.5" libhwloc-dev)
require_library(json_c "json-c>=0.15" libjson-c-dev)

find_path(RANDOM123_INCLUDE_DIR Random123/philox.h)
if(NOT RANDOM123_INCLUDE_DIR)
  message(FATAL_ERROR "Random123 is missing: install librandom123-dev, or set CMAKE_PREFIX_PATH")
endif()

set(WITH_MPI OFF)
if(MOCHILA_MPI)
  find_package(MPI 3.0 QUIET COMPONENTS C)
  if(MPI_C_FOUND)
    set(WITH_MPI ON)
  elseif(NOT MOCHILA_MPI STREQUAL "AUTO")
    message(FATAL_ERROR "MPI is missing: install libopenmpi-dev, or set MPI_C_COMPILER")
  endif()
endif()

set(WITH_CUDA OFF)
if(MOCHILA_CUDA)
  find_package(CUDAToolkit 12.0 QUIET)
  if(CUDAToolkit_FOUND AND CUDAToolkit_NVCC_EXECUTABLE)
    set(WITH_CUDA ON)
    if(NOT CMAKE_CUDA_COMPILER)
      set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
    endif()
    # sm_80 code also runs on 86 and 89, and newer cards compile the PTX of 90.
    set(CMAKE_CUDA_ARCHITECTURES "75-real;80-real;90" CACHE STRING "GPUs to compile for")
    set(CMAKE_CUDA_STANDARD 17)
    enable_language(CUDA)
  elseif(NOT MOCHILA_CUDA STREQUAL "AUTO")
    message(FATAL_ERROR "nvcc 12.0 or later is missing: put it on PATH, or set CUDAToolkit_ROOT")
  endif()
endif()

message(STATUS "mochila: MPI ${WITH_MPI}, CUDA ${WITH_CUDA}")
