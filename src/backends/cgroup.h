/* Limits that a container or SLURM puts on this process through control groups, version 1 or 2. */
#pragma once

/** Where the kernel's files are; tests give a folder of their own in its place. */
#define SYSTEM_ROOT ""

/** The processors' worth of time that the process may use, or INFINITY. */
double cgroup_cpu_limit(const char *root);

/** The bytes that the process can count on: its limit, SLURM's grant, or what the machine has
 * available. */
double usable_memory(const char *root);
