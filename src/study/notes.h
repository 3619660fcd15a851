/* What a reader must know before trusting a study's figures. */
#pragma once

#include "study/study.h"

/** Names the settings that are oversubscribed. */
void note_crowding(const struct study *study, const struct warnings *warnings);

/** Everything else: missing runs, changed hardware, proofs, doubtful optima. */
void note_doubts(const struct study *study, const struct warnings *warnings);
