/* Quick ways to show that a space is too large, without exploring all of it. */
#pragma once

#include "san/space/space.h"

/** Fails if the space, which is partly explored, can already be shown not to fit. More `effort`,
 * from 1, finds that out for smaller spaces. */
bool san_check_state_count(struct san_space *space, struct san_lister *lister, uint32_t effort);

/** Fails if a sample shows too many moves. `which` goes before the message's count of states. */
bool san_check_move_count(const struct san_space *space, const char *which, struct error *error);
