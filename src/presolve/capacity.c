#include "presolve/capacity.h"

#include <stdlib.h>

enum { LOAD_BITS = 28 }; /* a search may add up a few totals */

uint32_t capacities_of_row(const struct program *program, uint32_t row, int64_t used, int64_t reach,
                           struct capacity *capacities) {
    const int64_t most = (int64_t)2 << LOAD_BITS;
    int shift = shift_within(reach, LOAD_BITS);
    uint32_t count = 0;
    for (int sign = 1; sign >= -1; sign -= 2) {
        int64_t limit = sign > 0 ? program->high[row] : program->low[row];
        if (limit == NO_HIGH || limit == NO_LOW)
            continue;
        limit = min_i64(max_i64(sign * (limit - used) >> shift, -most), most);
        capacities[count++] = (struct capacity){row, sign, shift, (int32_t)limit};
    }
    return count;
}

uint32_t plain_capacities(const struct program *program, uint32_t row,
                          struct capacity *capacities) {
    int64_t reach = 0;
    FOR_ROW (entry, program, row)
        reach += llabs(entry->coefficient);
    return capacities_of_row(program, row, 0, reach, capacities);
}
