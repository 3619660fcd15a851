/* What a reader must know before trusting a study's figures. */
#pragma once

#include "study/study.h"

/** Warns if any of the first subject's settings is `crowded`, and names them. */
void note_crowding(const struct study *study, const bool *crowded, const struct warnings *warnings);

/** The same from the runs that were recorded. */
void note_recorded_crowding(const struct study *study, const struct warnings *warnings);

/** Everything else: missing runs, changed hardware, proofs, doubtful optima. */
void note_doubts(const struct study *study, const struct warnings *warnings);
