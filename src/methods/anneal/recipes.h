/* No one way to anneal suits every instance, so successive cores take turns at several. */
#pragma once

#include "methods/anneal/members.h"

struct anneal_recipe {
    uint32_t items;
    enum doubt_measure doubt;
    double bias;       /* an item's merit is its value plus so many times its profit */
    double heat;       /* the first temperature, in distances between neighbours */
    double fall;       /* the first temperature over the last */
    double penalty;    /* the first price of overload, over that of room */
    double rise;       /* it rises by this factor before it is steered; 1 to steer from the start */
    double even_share; /* of the price of room that is spread evenly over the rows */
};

/* Small cool cores suit dense rows, long falls suit items of unlike sizes, and large cores suit
 * many sparse rows. docs/anneal.md says how these were chosen. */
static const struct anneal_recipe anneal_recipes[] = {
    {64, ABSOLUTE_DOUBT, 4, 0.5, 3, 2, 1, 0.6},   {128, SCATTERED_DOUBT, 0, 1, 30, 1.5, 1, 0.4},
    {96, ABSOLUTE_DOUBT, 8, 1, 2, 1, 3, 0.7},     {512, RELATIVE_DOUBT, 2, 0.5, 30, 1.5, 1, 0.4},
    {64, RELATIVE_DOUBT, 1, 0.5, 8, 6, 1, 0.7},   {128, RELATIVE_DOUBT, 4, 1, 8, 1.3, 3, 0.15},
    {64, RELATIVE_DOUBT, 4, 0.5, 2, 1.3, 3, 0.4}, {512, ABSOLUTE_DOUBT, 4, 4, 4, 3, 1, 0.15},
    {96, ABSOLUTE_DOUBT, 4, 0.5, 2, 3, 1, 0.7},   {128, ABSOLUTE_DOUBT, 2, 4, 30, 3, 1, 0.7},
    {64, ABSOLUTE_DOUBT, 4, 1, 4, 1, 3, 0.7},     {512, RELATIVE_DOUBT, 8, 2, 30, 2, 3, 0.15},
    {64, RELATIVE_DOUBT, 2, 0.5, 4, 1.5, 1, 0.4}, {128, ABSOLUTE_DOUBT, 8, 0.25, 4, 1.5, 1, 0.4},
    {32, ABSOLUTE_DOUBT, 1, 1, 4, 2, 1, 0.5},     {256, RELATIVE_DOUBT, 1, 0.5, 30, 1, 3, 0.25},
};
