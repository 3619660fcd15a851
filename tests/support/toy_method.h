/* A method that does almost nothing, for tests of the engine. Epoch n has iterations 10n to 10n
 * + 9. An outcome's one word is the sum of its iterations, and what is learnt is the sum of those.
 */
#pragma once

#include "methods/method.h"
#include "support/testing.h"

enum { TOY_EPOCH = 10, TOY_FAILURE = 666 }; /* its back end fails at that iteration */

extern const struct method toy_method;

/** Always negative. */
int64_t toy_value(uint64_t iteration);

/** With the job of toy_method. */
struct search toy_search(void);

/** The outcome of a span, which the caller frees. */
struct outcome *toy_outcome(struct span span);
