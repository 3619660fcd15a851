/* From what iterations report to what the next ones start from. */
#pragma once

#include "methods/grasp/findings.h"

/** Learns from iterations that started from `then`, which may be `experience` itself only if there
 * was one of them. If memory runs out it learns less, and the budget says so. */
void experience_learn(struct experience *experience, const struct guide *guide, uint64_t seed,
                      const struct experience *then, const struct grasp_report *report,
                      struct budget *budget);
