#include "backends/cgroup.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The number in field 0 or 1 of a file; INFINITY for "max", -1 or no such file. */
static double read_field(const char *folder, const char *name, int field) {
    char path[PATH_MAX + 64], text[64] = "";
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "r");
    if (!file)
        return INFINITY;
    const char *start = fgets(text, sizeof text, file);
    fclose(file);
    if (start && field == 1)
        start = strchr(text, ' ');
    double number = start ? strtod(start, NULL) : 0;
    return number > 0 ? number : (double)INFINITY;
}

static double share_of(double quota, double period) {
    return isfinite(period) ? quota / period : (double)INFINITY;
}

static double cpu_limit_in(const char *folder) {
    return fmin(share_of(read_field(folder, "cpu.max", 0), read_field(folder, "cpu.max", 1)),
                share_of(read_field(folder, "cpu.cfs_quota_us", 0),
                         read_field(folder, "cpu.cfs_period_us", 0)));
}

static bool lists_controller(char *list, const char *controller) {
    for (char *name; (name = strsep(&list, ",")) != NULL;)
        if (strcmp(name, controller) == 0)
            return true;
    return false;
}

/* The tightest limit over the process's group and all groups above it. */
static double tightest_limit(const char *root, const char *controller,
                             double (*limit_in)(const char *folder)) {
    char folder[PATH_MAX], line[PATH_MAX / 2];
    snprintf(folder, sizeof folder, "%s/proc/self/cgroup", root);
    FILE *groups = fopen(folder, "r");
    double limit = INFINITY;
    while (groups && fgets(line, sizeof line, groups)) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":"), *group = strsep(&rest, "\n");
        bool unified = group && !*controllers;
        if (!group || (!unified && !lists_controller(controllers, controller)))
            continue;
        for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
            *end = '\0';
            snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s%s", root,
                     unified ? "" : controller, group);
            limit = fmin(limit, limit_in(folder));
        }
    }
    if (groups)
        fclose(groups);
    return limit;
}

static double memory_limit_in(const char *folder) {
    return fmin(fmin(read_field(folder, "memory.max", 0), read_field(folder, "memory.high", 0)),
                read_field(folder, "memory.limit_in_bytes", 0));
}

static double available_memory(const char *root) {
    static const char label[] = "MemAvailable:";
    char line[PATH_MAX];
    snprintf(line, sizeof line, "%s/proc/meminfo", root);
    FILE *file = fopen(line, "r");
    double bytes = INFINITY;
    while (file && fgets(line, sizeof line, file))
        if (strncmp(line, label, strlen(label)) == 0)
            bytes = 1024 * strtod(line + strlen(label), NULL);
    if (file)
        fclose(file);
    return bytes;
}

static double slurm_number(const char *name, double otherwise) {
    const char *text = getenv(name);
    double number = text ? strtod(text, NULL) : 0;
    return number > 0 ? number : otherwise;
}

static double slurm_memory(void) {
    double by_cpus =
        slurm_number("SLURM_MEM_PER_CPU", INFINITY) * slurm_number("SLURM_CPUS_ON_NODE", 1);
    return fmin(slurm_number("SLURM_MEM_PER_NODE", INFINITY), by_cpus) * 0x1p20;
}

/* A launcher may start more ranks than SLURM was asked for, so the node's grant counts too. */
double usable_cpus(const char *root, uint32_t node_ranks) {
    double granted = fmin(slurm_number("SLURM_CPUS_PER_TASK", INFINITY) * node_ranks,
                          slurm_number("SLURM_CPUS_ON_NODE", INFINITY));
    return fmin(tightest_limit(root, "cpu", cpu_limit_in), granted);
}

double usable_memory(const char *root) {
    return fmin(fmin(tightest_limit(root, "memory", memory_limit_in), slurm_memory()),
                available_memory(root));
}
