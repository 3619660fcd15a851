#pragma once

#include "session/session.h"

/** Warns of placements that cost speed. Each kind is told once, however many ranks have it. */
void advise_on_placement(const struct rank_summary *ranks, uint32_t count,
                         struct hardware_options options, const struct warnings *warnings);

/** Warns of a card or a driver that was found but could not be used. */
void advise_on_failed_gpus(const struct rank_summary *ranks, uint32_t count,
                           const struct warnings *warnings);
