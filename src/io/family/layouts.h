/* Each takes one instance from the draft's walk. docs/formats.md shows the layouts. */
#pragma once

#include "io/family/draft.h"

/** Of one problem in OR-Library's files with demands. */
enum { MDMKP_CASES = 6 };

void take_mmkp(struct family_draft *draft);
void take_multiple(struct family_draft *draft);
void take_gap(struct family_draft *draft);
void take_mdmkp(struct family_draft *draft);
void take_qkp(struct family_draft *draft);

/** For these, the punctuation between words must have become blanks. */
void take_dckp(struct family_draft *draft);
void take_sukp(struct family_draft *draft);
