#include "report/result.h"
#include "core/arrays.h"

void mochila_result_free(mochila_result *result) {
    if (!result)
        return;
    selection_free(&result->result.selection);
    free(result->result.totals);
    free(result->result.ranks);
    free(result);
}

int64_t mochila_result_value(const mochila_result *result) {
    return result ? result->result.value : 0;
}

int64_t mochila_result_bound(const mochila_result *result) {
    return result ? result->result.bound : 0;
}

int64_t mochila_result_count(const mochila_result *result, size_t item) {
    if (!result || result->result.selection.count == 0)
        return 0;
    const struct selection *chosen = &result->result.selection;
    uint32_t place = count_below(chosen->items, chosen->count, (uint32_t)item);
    return place < chosen->count && chosen->items[place] == item
               ? selection_count(&result->result.selection, place)
               : 0;
}

uint64_t mochila_result_iterations(const mochila_result *result) {
    return result ? result->result.iterations : 0;
}

_Static_assert((int)STOP_MEMORY == MOCHILA_STOP_MEMORY, "the public reasons mirror the inner ones");

mochila_stop mochila_result_stop(const mochila_result *result) {
    return result ? (mochila_stop)result->result.stop : MOCHILA_STOP_CANCELLED;
}
