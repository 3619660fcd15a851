# With MOCHILA_DOWNLOAD: the pinned releases of libcsv and Random123, which clusters and conda-forge
# lack. The checksums are of the files that we use and not of the archives, so they also hold for a
# local copy that was packed otherwise, such as Debian's.

set(MOCHILA_LIBCSV_ARCHIVE
    https://downloads.sourceforge.net/project/libcsv/libcsv/libcsv-3.0.3/libcsv-3.0.3.tar.gz
    CACHE STRING "The address or the absolute path of libcsv 3.0.3's source")
set(MOCHILA_RANDOM123_ARCHIVE
    https://github.com/DEShawResearch/random123/archive/refs/tags/v1.14.0.tar.gz
    CACHE STRING "The address or the absolute path of Random123 1.14.0's source")

include(FetchContent)
set(CMAKE_TLS_VERIFY ON)
if(POLICY CMP0135)
  cmake_policy(SET CMP0135 NEW)
endif()

# Copies the named files, and nothing unchecked, to downloads/NAME. The checksum is what
# `sha256sum FILES | sha256sum` prints in the release's folder.
function(download name setting checksum)
  # There is no such subfolder, which keeps CMake from running anything in the archive.
  FetchContent_Declare(${name} URL ${${setting}} SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(${name})
  set(listing "")
  foreach(file ${ARGN})
    if(EXISTS ${${name}_SOURCE_DIR}/${file})
      file(SHA256 ${${name}_SOURCE_DIR}/${file} sum)
      string(APPEND listing "${sum}  ${file}\n")
    endif()
  endforeach()
  string(SHA256 sum "${listing}")
  if(NOT sum STREQUAL checksum)
    message(FATAL_ERROR "${${setting}} is not the pinned release of ${name}: set ${setting}")
  endif()
  foreach(file ${ARGN})
    configure_file(${${name}_SOURCE_DIR}/${file} downloads/${name}/${file} COPYONLY)
  endforeach()
endfunction()

download(libcsv MOCHILA_LIBCSV_ARCHIVE
         9977a18fc1ed28545fac70a37e79d10a9a2cc8224d74fe92aba9f642e8e8fb80
         libcsv.c csv.h COPYING.LESSER)

set(random123_headers philox.h array.h features/compilerfeatures.h features/sse.h
                      features/gccfeatures.h features/clangfeatures.h features/iccfeatures.h
                      features/nvccfeatures.h)
list(TRANSFORM random123_headers PREPEND include/Random123/)
download(random123 MOCHILA_RANDOM123_ARCHIVE
         8ee455f5cb5e89ca49a126267b970a4e672215348102dc06d076be8f52fbf434
         ${random123_headers})
# An earlier configuration may have found the system's.
unset(CSV_INCLUDE_DIR CACHE)
unset(CSV_LIBRARY CACHE)
set(RANDOM123_INCLUDE_DIR ${PROJECT_BINARY_DIR}/downloads/random123/include)

# Shared, as it is under the LGPL. It is installed in a folder of our own, where it can neither
# replace nor hide the system's.
set(csv_source ${PROJECT_BINARY_DIR}/downloads/libcsv)
add_library(libcsv SHARED ${csv_source}/libcsv.c)
target_include_directories(libcsv SYSTEM INTERFACE $<BUILD_INTERFACE:${csv_source}>)
set_target_properties(libcsv PROPERTIES OUTPUT_NAME csv SOVERSION 3)
install(TARGETS libcsv DESTINATION ${CMAKE_INSTALL_LIBDIR}/mochila)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
list(APPEND CMAKE_INSTALL_RPATH $ORIGIN/mochila $ORIGIN/${bin_to_lib}/mochila)
install(FILES ${csv_source}/COPYING.LESSER TYPE DOC RENAME libcsv-copyright)
