/* Running a pass, in rounds of its queries. */
#pragma once

#include "methods/join/state.h"

/** Plans a pass on the plane at that place. False if none could be numbered or fits the memory. */
bool pass_begin(struct join *join, uint32_t place, int64_t to_beat);

/** Plans the pass that read_join has left, if its table fits the hardware as it is now. */
void pass_resume(struct join *join, uint32_t tabled);

/** Runs the next queries for about so long, and lists what they find. False if the proof must stop.
 */
bool pass_advance(struct join *join, double seconds);

/** By its own pace so far, and 0 if there is no pass. */
double pass_seconds_left(const struct join *join);

/** The same as an estimate would have it, to compare with one. */
double pass_seconds_foretold(const struct join *join);

/** Ends it, finished or not. */
void pass_drop(struct join *join);
