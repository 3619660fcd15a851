cmake_minimum_required(VERSION 3.22)

file(STRINGS include/mochila/version.h version REGEX "define MOCHILA_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(mochila VERSION ${version} LANGUAGES C CXX)

set(MOCHILA_MPI AUTO CACHE STRING "Build with MPI: AUTO, ON or OFF")
set(MOCHILA_CUDA AUTO CACHE STRING "Build with CUDA: AUTO, ON or OFF")
set(MOCHILA_SANITIZE "" CACHE STRING "Sanitizers, as given to -fsanitize=")
option(MOCHILA_DOWNLOAD "Download libcsv and Random123 instead of looking for them" OFF)
option(MOCHILA_WERROR "Treat warnings in the source as errors" $ENV{MOCHILA_WERROR})
option(MOCHILA_FUZZ "Build the libFuzzer targets; needs clang" OFF)
option(BUILD_TESTING "Build the tests" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(GNUInstallDirs)
include(cmake/dependencies.cmake)

add_compile_definitions(_GNU_SOURCE)
if(MOCHILA_SANITIZE)
  add_compile_options(-fsanitize=${MOCHILA_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${MOCHILA_SANITIZE})
endif()

if(MOCHILA_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

add_subdirectory(src)
include(cmake/install.cmake)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
