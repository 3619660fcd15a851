/* Limits that a container or SLURM puts on this process through control groups, version 1 or 2,
 * and SLURM's grants, which count even where nothing enforces them. */
#pragma once

#include "core/portable.h"

/** Where the kernel's files are; tests give a folder of their own in its place. */
#define SYSTEM_ROOT ""

/** The processors' worth of time that so many ranks of this node may use together, or INFINITY. */
double usable_cpus(const char *root, uint32_t node_ranks);

/** The bytes that the process can count on: its limit, SLURM's grant, or what the machine has
 * available. */
double usable_memory(const char *root);
