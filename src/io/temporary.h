/* The file that an output is written to before it takes the output's name. Where the file system
 * allows, it has no name until it is whole, so that a kill leaves nothing. Elsewhere, as on NFS,
 * its name tells whose it is, so that a later run can remove it. Failures leave their cause in
 * errno.
 */
#pragma once

#include "core/portable.h"

#include <limits.h>
#include <stdio.h>

struct temporary {
    FILE *file;
    char path[PATH_MAX + 128];
    bool has_name, is_registered;
};

bool temporary_open(struct temporary *temporary, const char *folder);

/** Syncs and closes it, and renames it to `path` in the same folder. On failure it is removed. */
bool temporary_commit(struct temporary *temporary, const char *path);

void temporary_discard(struct temporary *temporary);

/** For a process that is exiting, perhaps in the middle of a write. Safe in a signal handler. */
void temporary_discard_unfinished(void);

/** Removes those that dead processes left in `folder`: at once if they ran on this system, and
 * otherwise once untouched for a day. */
void temporary_remove_stale(const char *folder);
