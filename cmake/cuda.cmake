# Sets WITH_CUDA, and enables the language if nvcc is there and works with this C++ compiler.

# Sets `obstacle` if nvcc cannot compile. enable_language would find that out with a fatal error.
function(try_nvcc nvcc host_compiler)
  set(probe ${PROJECT_BINARY_DIR}/CMakeFiles/probe)
  file(WRITE ${probe}.cu "__global__ void kernel() {}\n")
  separate_arguments(flags UNIX_COMMAND "$ENV{CUDAFLAGS} ${CMAKE_CUDA_FLAGS}")
  execute_process(COMMAND ${nvcc} -ccbin ${host_compiler} ${flags} -c ${probe}.cu -o ${probe}.o
                  RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT status EQUAL 0)
    string(REGEX MATCH "[^\n]*(error|fatal)[^\n]*" cause "${output}")
    string(CONCAT obstacle "${nvcc} does not work with ${host_compiler} (${cause}): set "
                           "CMAKE_CUDA_HOST_COMPILER to a compiler that it supports")
    set(obstacle "${obstacle}" PARENT_SCOPE)
  endif()
endfunction()

set(WITH_CUDA OFF)
if(NOT MOCHILA_CUDA)
  return()
endif()

set(obstacle "")
find_package(CUDAToolkit 12.0 QUIET)
if(CUDAToolkit_FOUND AND CUDAToolkit_NVCC_EXECUTABLE)
  if(NOT CMAKE_CUDA_COMPILER)
    set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
  endif()
  # Left alone, nvcc takes the gcc on PATH, whose C library need not be the one that we link.
  if(NOT "$ENV{CUDAHOSTCXX}" STREQUAL "")
    set(CMAKE_CUDA_HOST_COMPILER $ENV{CUDAHOSTCXX})
  elseif(NOT CMAKE_CUDA_HOST_COMPILER)
    set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
  endif()
  try_nvcc(${CMAKE_CUDA_COMPILER} ${CMAKE_CUDA_HOST_COMPILER})
else()
  set(obstacle "nvcc 12.0 or later is missing: put it on PATH, or set CUDAToolkit_ROOT")
endif()

if(obstacle AND MOCHILA_CUDA STREQUAL "AUTO")
  message(NOTICE "mochila: building for the CPU only, as ${obstacle}")
  return()
elseif(obstacle)
  message(FATAL_ERROR "${obstacle}")
endif()

# sm_80 code also runs on 86 and 89, and newer cards compile the PTX of 90. Those of sm_120 and 121
# get code of their own where nvcc knows them, as tabu's hot loop differs there.
set(architectures 75-real 80-real 90)
if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.8)
  list(APPEND architectures 120-real)
endif()
set(CMAKE_CUDA_ARCHITECTURES "${architectures}" CACHE STRING "GPUs to compile for")
set(CMAKE_CUDA_STANDARD 17)
enable_language(CUDA)
set(WITH_CUDA ON)
