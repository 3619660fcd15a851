# The installed libraries. Each takes from the engine only what its public functions need.

function(add_shared_library target name)
  add_library(${target} SHARED ${ARGN})
  set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} VERSION ${PROJECT_VERSION}
                        SOVERSION 0 LINK_DEPENDS ${exports})
  target_link_options(${target} PRIVATE LINKER:--as-needed LINKER:--version-script=${exports})
  target_include_directories(${target} INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endfunction()

# One object in which all other names are local, so that they cannot clash with a user's.
function(add_static_library name objects)
  set(archive ${PROJECT_BINARY_DIR}/lib${name}.a)
  add_custom_command(
    OUTPUT ${archive}
    COMMAND ${CMAKE_LINKER} -r --force-group-allocation -o ${name}.o $<TARGET_OBJECTS:${objects}>
            $<TARGET_FILE:engine> $<$<BOOL:${WITH_CUDA}>:${CUDA_cudart_static_LIBRARY}>
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=mochila_* ${name}.o
    COMMAND ${CMAKE_COMMAND} -E rm -f ${archive}
    COMMAND ${CMAKE_AR} rcs ${archive} ${name}.o
    DEPENDS ${objects} $<TARGET_OBJECTS:${objects}> engine
    COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(${name}_static ALL DEPENDS ${archive})
endfunction()

add_shared_library(library mochila)
target_link_libraries(library PRIVATE api)
add_static_library(mochila api)

if(WITH_MPI)
  add_library(api_mpi OBJECT api/mpi_solving.c)
  target_link_libraries(api_mpi PUBLIC engine MPI::MPI_C)
  add_shared_library(library_mpi mochila_mpi)
  target_link_libraries(library_mpi PUBLIC library MPI::MPI_C PRIVATE api_mpi)
  set_property(TARGET library_mpi APPEND PROPERTY INSTALL_RPATH $ORIGIN)
  add_static_library(mochila_mpi api_mpi)
endif()
