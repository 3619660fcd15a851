#include "methods/epochs.h"

#include <stdlib.h>
#include <string.h>

struct span staged_span(const struct epoch_stage *stages, uint64_t number) {
    uint64_t first = 0;
    for (; number >= stages->count && stages->count < UINT64_MAX; number -= stages++->count)
        first += stages->size * stages->count;
    first += number * stages->size;
    return (struct span){first, first + stages->size};
}

bool epochs_open(struct epochs *epochs, const struct search *search, uint32_t count,
                 struct error *error) {
    const struct learning *learning = search->method->learning;
    *epochs = (struct epochs){.search = search, .count = learning ? count : 0};
    for (uint32_t place = 0; learning && place < count; place++) {
        struct open_epoch *epoch = &epochs->slots[place];
        epoch->learnt = calloc(search->learnt_words, sizeof *epoch->learnt);
        epoch->outcome = malloc(outcome_size(search->job.outcome_words));
        if (!epoch->learnt || !epoch->outcome || !learning->begin(search, epoch->learnt))
            return out_of_memory(error);
        if (!epochs_plan(epochs, place, error))
            return false;
    }
    return true;
}

void epochs_close(struct epochs *epochs) {
    for (struct open_epoch *epoch = epochs->slots; epoch < epochs->slots + OPEN_EPOCHS; epoch++) {
        free(epoch->learnt);
        free(epoch->plan);
        free(epoch->outcome);
    }
}

struct open_epoch *epochs_find(const struct epochs *epochs, uint64_t iteration) {
    for (uint32_t place = 0; place < epochs->count; place++) {
        struct span span = epochs_at(epochs, place)->plan->span;
        if (iteration >= span.first && iteration < span.end)
            return epochs_at(epochs, place);
    }
    return NULL;
}

bool epochs_plan(struct epochs *epochs, uint32_t place, struct error *error) {
    const struct method *method = epochs->search->method;
    struct open_epoch *epoch = epochs_at(epochs, place);
    struct epoch *plan =
        method->learning->plan(epochs->search, epoch->learnt, epochs->oldest + place);
    if (!plan)
        return out_of_memory(error);
    free(epoch->plan);
    epoch->plan = plan;
    outcome_clear(method, plan, epoch->outcome);
    return true;
}

bool epochs_learn(struct epochs *epochs, struct error *error) {
    const struct learning *learning = epochs->search->method->learning;
    struct open_epoch *oldest = epochs_at(epochs, 0);
    memmove(oldest->learnt, epochs_at(epochs, epochs->count - 1)->learnt,
            epochs->search->learnt_words * sizeof *oldest->learnt);
    if (!learning->learn(epochs->search, oldest->learnt, oldest->plan, oldest->outcome))
        return out_of_memory(error);
    epochs->oldest++;
    return true;
}
