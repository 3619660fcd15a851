/* The bounds of an MPS file's columns. */
#pragma once

#include "io/mip/mps_reader.h"

/** Makes a column that lies between markers an integer, which is 0 or 1 until it has any bound. */
void mps_mark_integer(struct variable *variable);

/** Reads a line of the section BOUNDS. */
bool mps_read_bound(struct mps_reader *reader);

/** As CPLEX and Gurobi read it, a negative upper bound alone takes the lower bound of 0 away. */
void mps_free_negative_columns(struct mip_draft *draft);
