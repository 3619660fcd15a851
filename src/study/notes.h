/* What a reader must know before trusting a study's figures. */
#pragma once

#include "study/study.h"

/** Names the settings that are `crowded`, which is indexed by their namesakes. */
void note_crowding(const struct study *study, const bool *crowded, const struct warnings *warnings);

/** The same from the runs that were recorded. */
void note_recorded_crowding(const struct study *study, const struct warnings *warnings);

/** Everything else: missing runs, changed hardware, proofs, doubtful optima. */
void note_doubts(const struct study *study, const struct warnings *warnings);
