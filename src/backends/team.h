/* Threads that work through one step after another together. The caller is member 0; the others are
 * pinned, and sleep between steps. One thread at a time may use a team. */
#pragma once

#include "backends/cores.h"

/** NULL is a team of the caller alone. */
struct team;

/** With no `cores`, its threads are not pinned. */
struct team *team_open(uint32_t threads, const struct core_share *cores, struct error *error);
void team_close(struct team *team);

uint32_t team_size(const struct team *team);

typedef void team_work(void *context, size_t begin, size_t end, uint32_t member);

/** Covers [0, count) with pieces that begin at the multiples of `grain`, and returns when all are
 * done. Which member takes a piece varies, so a result that must repeat is kept by piece. */
void team_for(struct team *team, size_t count, size_t grain, team_work *work, void *context);
