#pragma once

#include "backends/team.h"
#include "san/space/space.h"

struct san_average {
    double value;
    bool rests_on_floor; /* states too rare for the iteration to resolve could outweigh it */
};

/** Each result's mean under the distribution `x` over the space. One that singles out a replica is
 * averaged over the states that each lumped state stands for, which are all equally likely. */
bool san_average_results(const struct san_space *space, const double *x, double floor,
                         struct team *team, struct san_average *averages, struct error *error);
