require_library(cmocka cmocka libcmocka-dev)
find_program(PYTEST NAMES pytest-3 pytest)
if(NOT PYTEST)
  message(FATAL_ERROR "pytest is missing: install python3-pytest, or pass -DBUILD_TESTING=OFF")
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(support STATIC ${support_sources})
target_include_directories(support PUBLIC .)
target_link_libraries(support PUBLIC api PkgConfig::cmocka)

set(models MOCHILA_MODELS=${PROJECT_SOURCE_DIR}/build/models) # which ./scripts/test fills

# One program for each file. Status 77 means that every test in it was skipped.
file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
foreach(source ${unit_tests})
  get_filename_component(program ${source} NAME_WE)
  string(REPLACE test_ unit. name ${program})
  add_executable(${program} ${source})
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${program} PRIVATE support)
  add_test(NAME ${name} COMMAND ${program} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT ${models})
endforeach()
target_sources(test_lp_memory PRIVATE support/failing_new.cpp)
target_link_options(test_failures_gpu PRIVATE
                    LINKER:--wrap=cudaGetLastError,--wrap=cudaGraphLaunch,--wrap=cudaMemcpy)
target_link_options(test_rounds_threads PRIVATE
                    LINKER:--wrap=method_recipe,--wrap=piece_code,--wrap=gpu_list,--wrap=gpu_free_memory)

if(WITH_MUJOCO)
  add_executable(planar_steps EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/bench/planar_steps.c)
  target_link_libraries(planar_steps PRIVATE support)
endif()

# Whole jobs on a virtual clock. The sanitizers cannot follow its threads.
if(NOT MOCHILA_SANITIZE)
  file(GLOB simulation_sources CONFIGURE_DEPENDS simulation/*.c)
  add_executable(simulate ${simulation_sources})
  set_target_properties(simulate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(simulate PRIVATE support)
  set(replaced clock_gettime nanosleep sched_yield setpriority pthread_create pthread_join pthread_self
      pthread_mutex_lock pthread_mutex_unlock pthread_cond_wait pthread_cond_timedwait
      pthread_cond_signal pthread_cond_broadcast pthread_cond_init pthread_cond_destroy
      core_share_open core_share_borrow core_share_divide core_share_close core_share_pin
      core_share_is_near usable_cpus usable_memory gpu_list gpu_free_memory
      method_recipe prepare_recipe method_search piece_code)
  list(TRANSFORM replaced PREPEND LINKER:--wrap=)
  target_link_options(simulate PRIVATE ${replaced})
  add_test(NAME simulation.faults COMMAND simulate 1 1500)
endif()

set(environment MOCHILA=$<TARGET_FILE:mochila> MOCHILA_SANITIZE=${MOCHILA_SANITIZE} ${models})
if(WITH_MPI)
  list(APPEND environment MPIEXEC=${MPIEXEC_EXECUTABLE})
endif()
file(GLOB cli_tests CONFIGURE_DEPENDS cli/test_*.py)
foreach(source ${cli_tests})
  get_filename_component(module ${source} NAME_WE)
  string(REPLACE test_ cli. name ${module})
  add_test(NAME ${name} COMMAND ${PYTEST} -q -rs -p no:cacheprovider ${source})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT "${environment}")
endforeach()

# The package's tests need more than Debian has, so ./scripts/test makes an environment for them.
set(MOCHILA_TEST_PYTHON ${PROJECT_SOURCE_DIR}/build/python-tools/bin/python
    CACHE FILEPATH "A Python that has what tests/requirements.txt lists")
file(GLOB python_tests CONFIGURE_DEPENDS python/test_*.py)
foreach(source ${python_tests})
  get_filename_component(module ${source} NAME_WE)
  string(REPLACE test_ python. name ${module})
  add_test(NAME ${name} COMMAND ${MOCHILA_TEST_PYTHON} -m pytest -q -rs -p no:cacheprovider ${source})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77
                       ENVIRONMENT "${environment};PYTHONPATH=${PROJECT_BINARY_DIR}/python")
  if(NOT TARGET python_package OR NOT EXISTS ${MOCHILA_TEST_PYTHON})
    set_tests_properties(${name} PROPERTIES DISABLED ON)
  endif()
endforeach()

set_tests_properties(cli.solve cli.what_if cli.stopping cli.tabu cli.exact PROPERTIES LABELS threads)
set_tests_properties(cli.checkpoint cli.proofs_everywhere PROPERTIES LABELS mpi)
get_property(all_tests DIRECTORY PROPERTY TESTS)
# A name also gives labels. The target needed_for_LABEL builds just what those tests run.
foreach(label gpu mpi threads)
  add_custom_target(needed_for_${label} DEPENDS mochila)
  foreach(name ${all_tests})
    if(name MATCHES "^(unit|cli).*${label}")
      set_property(TEST ${name} APPEND PROPERTY LABELS ${label})
      if(name MATCHES "^unit\\.(.*)")
        add_dependencies(needed_for_${label} test_${CMAKE_MATCH_1})
      endif()
    endif()
  endforeach()
endforeach()
# CI runs these again once the public data, or SLURM, is there.
foreach(source ${unit_tests} ${cli_tests})
  string(REGEX REPLACE ".*/(unit|cli)/test_([^/.]*)\\.[a-z]*$" "\\1.\\2" name ${source})
  file(READ ${source} text)
  if(text MATCHES "PUBLIC|shared/data")
    set_property(TEST ${name} APPEND PROPERTY LABELS public)
  endif()
  if(text MATCHES "with-slurm|test_slurm")
    set_property(TEST ${name} APPEND PROPERTY LABELS slurm)
  endif()
endforeach()
if(WITH_MPI)
  add_dependencies(needed_for_mpi library_mpi)
endif()
# The longest start first, so that the rest fill the other core.
set_tests_properties(cli.slurm cli.install cli.checkpoint PROPERTIES COST 100)

file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/fuzz_*.c)
if(MOCHILA_FUZZ)
  foreach(source ${fuzzers})
    get_filename_component(program ${source} NAME_WE)
    add_executable(${program} ${source})
    target_link_libraries(${program} PRIVATE api engine)
    target_link_options(${program} PRIVATE -fsanitize=fuzzer)
  endforeach()
elseif(WITH_MPI)
  # Never built: it gives the linter the flags of the sources that are compiled elsewhere.
  file(GLOB clients CONFIGURE_DEPENDS clients/*.c ${PROJECT_SOURCE_DIR}/examples/*.c)
  add_library(linted_only OBJECT EXCLUDE_FROM_ALL ${fuzzers} ${clients})
  target_link_libraries(linted_only PRIVATE engine MPI::MPI_C)
endif()
