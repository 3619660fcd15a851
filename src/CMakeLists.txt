add_compile_options(
  "$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wconversion;-Wshadow;-ffp-contract=off>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra,-fno-gnu-unique>")
# The libraries are made of these same objects, and export only what the headers mark.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
if(MOCHILA_WERROR)
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Werror>"
                      "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings;-Xcompiler=-Werror>")
endif()

add_library(headers INTERFACE)
target_include_directories(headers INTERFACE . ${PROJECT_SOURCE_DIR}/include)
target_include_directories(headers SYSTEM INTERFACE ${RANDOM123_INCLUDE_DIR})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c *.cpp)
list(FILTER sources EXCLUDE REGEX "^(api|cli|manual)/|/cuda/|/mujoco/")
set(hot_loops classic/batch tabu/trajectory anneal/iteration join/loops assign/iteration
    swap/iteration flip/iteration)
list(TRANSFORM hot_loops REPLACE ".+" "methods/\\0.c" OUTPUT_VARIABLE hot_sources)
list(REMOVE_ITEM sources comm/mpi.c pareto/robots/planar/episodes.c ${hot_sources})
add_library(engine STATIC ${sources})
target_link_libraries(engine PUBLIC headers PkgConfig::hwloc libcsv Threads::Threads m)
target_link_libraries(engine PRIVATE PkgConfig::clp PkgConfig::zlib PkgConfig::json_c
                      PkgConfig::utf8proc PkgConfig::libzip PkgConfig::expat iconv)

# study --predict writes this model, with the inputs that it has measured.
set(cluster_model ${PROJECT_SOURCE_DIR}/models/cluster.san)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${cluster_model})
file(READ ${cluster_model} bytes HEX)
string(REGEX REPLACE ".." "0x\\0," bytes ${bytes})
file(CONFIGURE OUTPUT generated/cluster_model.inc CONTENT "${bytes}")
target_include_directories(engine PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

set_source_files_properties(io/arrays/shortest.cpp PROPERTIES COMPILE_OPTIONS -std=c++17)
set_source_files_properties(methods/dp/state_list.c PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)

# Compiles a hot loop once more, as `function`, for an instruction set that is chosen at run time.
function(add_variant source function)
  add_library(${function} OBJECT ${source})
  target_link_libraries(${function} PRIVATE headers)
  target_compile_definitions(${function} PRIVATE VARIANT=${function})
  # Packing neighbouring scalars into vectors only adds shuffles to these loops.
  # With no traps to fear, the compiler may turn a choice between floats into vector code.
  target_compile_options(${function} PRIVATE -fno-tree-slp-vectorize -fno-trapping-math ${ARGN})
  target_sources(engine PRIVATE $<TARGET_OBJECTS:${function}>)
endfunction()

set(avx2 -mavx2 -mbmi -mbmi2 -mpopcnt)
string(REGEX MATCH "x86_64|AMD64" has_avx2 ${CMAKE_SYSTEM_PROCESSOR})
foreach(loop ${hot_loops})
  string(REPLACE / _ function ${loop})
  add_variant(methods/${loop}.c ${function}_portable)
  if(has_avx2)
    add_variant(methods/${loop}.c ${function}_avx2 ${avx2})
  endif()
endforeach()
# Clang takes many minutes to instrument the unrolled physics, which no fuzzer runs.
set(planar -fno-math-errno $<$<BOOL:${MOCHILA_FUZZ}>:-fno-sanitize=all>)
add_variant(pareto/robots/planar/episodes.c planar_episodes_portable ${planar})
if(has_avx2)
  add_variant(pareto/robots/planar/episodes.c planar_episodes_avx2 ${planar} ${avx2})
  add_variant(methods/classic/batch.c classic_batch_avx2_pdep ${avx2} -DUSE_PDEP)
endif()

if(WITH_MPI)
  target_sources(engine PRIVATE comm/mpi.c)
  target_compile_definitions(engine PUBLIC MOCHILA_MPI)
  target_link_libraries(engine PRIVATE MPI::MPI_C)
endif()

if(WITH_MUJOCO)
  file(GLOB mujoco_sources CONFIGURE_DEPENDS pareto/robots/mujoco/*.c)
  target_sources(engine PRIVATE ${mujoco_sources})
  target_compile_definitions(engine PUBLIC MOCHILA_MUJOCO)
  target_link_libraries(engine PUBLIC libmujoco)
endif()

if(WITH_CUDA)
  file(GLOB cuda_sources CONFIGURE_DEPENDS */cuda/*.c */cuda/*.cu methods/*/cuda/*.cu)
  target_sources(engine PRIVATE ${cuda_sources})
  # As -ffp-contract=off does for C, so that a CPU and a GPU round alike.
  set_source_files_properties(pareto/cuda/machine.cu pareto/cuda/planar.cu
    methods/assign/cuda/assign.cu methods/swap/cuda/swap.cu methods/flip/cuda/flip.cu
    PROPERTIES COMPILE_OPTIONS -fmad=false)
  target_compile_definitions(engine PUBLIC MOCHILA_CUDA)
  # The static runtime lets one binary run on machines that have no CUDA at all.
  target_link_libraries(engine PRIVATE CUDA::cudart_static)
endif()

file(GLOB api_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} api/*.c)
list(REMOVE_ITEM api_sources api/mpi_solving.c)
add_library(api OBJECT ${api_sources})
target_link_libraries(api PUBLIC engine PRIVATE PkgConfig::json_c)

file(GLOB cli_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} cli/*.c)
list(REMOVE_ITEM cli_sources cli/main.c)
add_library(cli STATIC ${cli_sources})
target_link_libraries(cli PUBLIC api)
target_compile_definitions(cli PRIVATE WITH_MPI=$<BOOL:${WITH_MPI}> WITH_CUDA=$<BOOL:${WITH_CUDA}>)
add_executable(mochila cli/main.c)
target_link_libraries(mochila PRIVATE cli)

add_executable(man_page manual/man_page.c)
add_executable(completion manual/completion.c)
target_link_libraries(man_page PRIVATE cli)
target_link_libraries(completion PRIVATE cli)
add_custom_command(OUTPUT mochila.1 COMMAND man_page > mochila.1 DEPENDS man_page)
add_custom_command(OUTPUT mochila.bash COMMAND completion > mochila.bash DEPENDS completion)
add_custom_target(manual ALL DEPENDS mochila.1 mochila.bash)

include(${PROJECT_SOURCE_DIR}/cmake/libraries.cmake)
