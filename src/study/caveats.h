/* What a reader must know before trusting a study's figures. */
#pragma once

#include "study/study.h"

/** Names the settings that are oversubscribed. */
void warn_of_oversubscription(const struct study *study, const struct warnings *warnings);

/** All other caveats: missing runs, changed hardware, proofs, doubtful optima. */
void warn_of_caveats(const struct study *study, const struct warnings *warnings);
