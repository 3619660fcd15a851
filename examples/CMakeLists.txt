# Builds the examples against an installed mochila:  cmake -B build -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.16)
project(mochila_examples C)

find_package(mochila REQUIRED OPTIONAL_COMPONENTS mpi)

add_executable(solve solve.c)
target_link_libraries(solve PRIVATE mochila::mochila)

add_executable(fleet fleet.c)
target_link_libraries(fleet PRIVATE mochila::mochila)

add_executable(report report.c)
target_link_libraries(report PRIVATE mochila::mochila)

add_executable(pareto pareto.c)
target_link_libraries(pareto PRIVATE mochila::mochila)

add_executable(max_cut max_cut.c)
target_link_libraries(max_cut PRIVATE mochila::mochila)

if(TARGET mochila::mpi)
  add_executable(solve_mpi solve_mpi.c)
  target_link_libraries(solve_mpi PRIVATE mochila::mpi)
endif()
