#include "api/handles.h"

#include <stdlib.h>

void mochila_result_free(mochila_result *result) {
    if (!result)
        return;
    choice_free(&result->answer.choice);
    free(result->answer.result.ranks);
    free(result);
}

int64_t mochila_result_value(const mochila_result *result) {
    return result ? result->answer.result.value : 0;
}

int64_t mochila_result_bound(const mochila_result *result) {
    return result ? result->answer.result.bound : 0;
}

int64_t mochila_result_count(const mochila_result *result, size_t item) {
    if (!result)
        return 0;
    const struct selection *chosen = &result->answer.choice.selection;
    uint32_t low = 0;
    for (uint32_t high = chosen->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (chosen->items[middle] < item)
            low = middle + 1;
        else
            high = middle;
    }
    return low < chosen->count && chosen->items[low] == item
               ? choice_count(&result->answer.choice, low)
               : 0;
}

uint64_t mochila_result_iterations(const mochila_result *result) {
    return result ? result->answer.result.iterations : 0;
}

_Static_assert((int)STOP_MEMORY == MOCHILA_STOP_MEMORY, "the public reasons mirror the inner ones");

mochila_stop mochila_result_stop(const mochila_result *result) {
    return result ? (mochila_stop)result->answer.result.stop : MOCHILA_STOP_CANCELLED;
}
