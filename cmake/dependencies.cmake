# Finds what the build needs, and names the Debian package of whatever is missing.

find_package(Threads REQUIRED)
find_package(PkgConfig QUIET)
if(NOT PKG_CONFIG_FOUND)
  message(FATAL_ERROR "pkg-config is missing: install pkg-config")
endif()

function(require_library target module package)
  pkg_check_modules(${target} QUIET IMPORTED_TARGET GLOBAL ${module})
  if(NOT ${target}_FOUND)
    message(FATAL_ERROR "${module} is missing: install ${package}, or set PKG_CONFIG_PATH")
  endif()
endfunction()

require_library(hwloc "hwloc>=2.4" libhwloc-dev)
require_library(clp clp coinor-libclp-dev)
require_library(zlib zlib zlib1g-dev)
require_library(utf8proc libutf8proc libutf8proc-dev)
require_library(json_c "json-c>=0.14" libjson-c-dev)
require_library(libzip libzip libzip-dev)
require_library(expat expat libexpat1-dev)

if(MOCHILA_DOWNLOAD)
  include(${CMAKE_CURRENT_LIST_DIR}/download.cmake)
else()
  set(cures "set CMAKE_PREFIX_PATH, or pass -DMOCHILA_DOWNLOAD=ON")
  # libcsv has no pkg-config file.
  find_path(CSV_INCLUDE_DIR csv.h)
  find_library(CSV_LIBRARY csv)
  if(NOT CSV_INCLUDE_DIR OR NOT CSV_LIBRARY)
    message(FATAL_ERROR "libcsv is missing: install libcsv-dev, ${cures}")
  endif()
  add_library(libcsv INTERFACE IMPORTED)
  target_include_directories(libcsv INTERFACE ${CSV_INCLUDE_DIR})
  target_link_libraries(libcsv INTERFACE ${CSV_LIBRARY})

  find_path(RANDOM123_INCLUDE_DIR Random123/philox.h)
  if(NOT RANDOM123_INCLUDE_DIR)
    message(FATAL_ERROR "Random123 is missing: install librandom123-dev, ${cures}")
  endif()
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

# Not through its CMake package, which wants OpenGL, and which its wheel lacks. There the library
# lies beside the headers' folder, under its full version.
set(WITH_MUJOCO OFF)
if(MOCHILA_MUJOCO)
  find_path(MUJOCO_INCLUDE_DIR mujoco/mujoco.h HINTS ${MUJOCO_ROOT}/include)
  file(GLOB in_wheel ${MUJOCO_INCLUDE_DIR}/../libmujoco.so.*)
  list(TRANSFORM in_wheel REPLACE ".*/" "")
  find_library(MUJOCO_LIBRARY NAMES ${in_wheel} mujoco
               HINTS ${MUJOCO_INCLUDE_DIR}/.. ${MUJOCO_INCLUDE_DIR}/../lib)
  if(MUJOCO_INCLUDE_DIR AND MUJOCO_LIBRARY)
    set(WITH_MUJOCO ON)
    add_library(libmujoco INTERFACE IMPORTED)
    target_include_directories(libmujoco INTERFACE ${MUJOCO_INCLUDE_DIR})
    target_link_libraries(libmujoco INTERFACE ${MUJOCO_LIBRARY})
  elseif(NOT MOCHILA_MUJOCO STREQUAL "AUTO")
    message(FATAL_ERROR "MuJoCo is missing: install libmujoco-dev, or set MUJOCO_ROOT")
  endif()
endif()

# GNU libiconv's header, which any conda prefix has, hides the C library's. FindIconv would miss
# that, as it does not look in the folders of the other libraries' headers.
set(CMAKE_REQUIRED_INCLUDES
    ${hwloc_INCLUDE_DIRS} ${clp_INCLUDE_DIRS} ${zlib_INCLUDE_DIRS} ${utf8proc_INCLUDE_DIRS}
    ${json_c_INCLUDE_DIRS} ${libzip_INCLUDE_DIRS} ${expat_INCLUDE_DIRS}
    ${CSV_INCLUDE_DIR} ${RANDOM123_INCLUDE_DIR} ${MPI_C_INCLUDE_DIRS})
include(CheckSymbolExists)
check_symbol_exists(_LIBICONV_VERSION iconv.h ICONV_IS_GNU)
add_library(iconv INTERFACE IMPORTED)
if(ICONV_IS_GNU)
  list(TRANSFORM CMAKE_REQUIRED_INCLUDES APPEND /../lib OUTPUT_VARIABLE beside_headers)
  find_library(ICONV_LIBRARY iconv HINTS ${beside_headers} REQUIRED)
  target_link_libraries(iconv INTERFACE ${ICONV_LIBRARY})
endif()
unset(CMAKE_REQUIRED_INCLUDES)

include(${CMAKE_CURRENT_LIST_DIR}/cuda.cmake)

message(STATUS "mochila: MPI ${WITH_MPI}, CUDA ${WITH_CUDA}, MuJoCo ${WITH_MUJOCO}")
