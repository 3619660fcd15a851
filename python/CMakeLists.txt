# The Python package. An ordinary build leaves it ready to import in python/, for the tests, and pip
# installs it with the program and the libraries inside.

find_package(Python 3.11 QUIET COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND AND SKBUILD)
  message(FATAL_ERROR "Python's headers are missing: install python3-dev")
elseif(NOT Python_FOUND OR MOCHILA_SANITIZE)
  return()
endif()

set(package ${CMAKE_CURRENT_BINARY_DIR}/mochila)

function(add_extension name library)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE ${library} Python::Module)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_compile_options(${name} PRIVATE -Wall -Wextra -Wconversion -Wshadow
                         $<$<BOOL:${MOCHILA_WERROR}>:-Werror>)
  set_target_properties(${name} PROPERTIES PREFIX "" SUFFIX .abi3.so C_VISIBILITY_PRESET hidden
                        LIBRARY_OUTPUT_DIRECTORY ${package})
  set(installed ${installed} ${name} ${library} PARENT_SCOPE)
endfunction()

set(installed mochila)
add_extension(_native library native/module.c native/instances.c native/results.c native/pareto.c)
if(WITH_MPI)
  add_extension(_mpi library_mpi native/mpi.c)
endif()

add_custom_target(python_package DEPENDS ${installed})

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/mochila mochila/*.py)
file(MAKE_DIRECTORY ${package})
foreach(module ${modules})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/mochila/${module} ${package}/${module} SYMBOLIC)
endforeach()

if(SKBUILD)
  # A wheel holds no links, so each library is one file.
  foreach(target ${installed})
    set_property(TARGET ${target} PROPERTY VERSION)
    set_property(TARGET ${target} PROPERTY INSTALL_RPATH $ORIGIN)
  endforeach()
  if(MOCHILA_DOWNLOAD)
    list(APPEND installed libcsv)
    install(FILES ${csv_source}/COPYING.LESSER DESTINATION mochila/licenses/libcsv COMPONENT python)
  endif()
  install(TARGETS ${installed} RUNTIME DESTINATION mochila COMPONENT python
          LIBRARY DESTINATION mochila COMPONENT python NAMELINK_SKIP)
  install(PROGRAMS command.py RENAME mochila DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
endif()
