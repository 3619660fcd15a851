#include "api/kept_result.h"

#include "core/arrays.h"
#include "core/check.h"
#include "core/indicators.h"
#include "session/losses.h"

static void *duplicate(const void *bytes, size_t size) {
    void *copy = malloc(size + 1);
    return copy && size > 0 ? memcpy(copy, bytes, size) : copy;
}

/* A long list is large, so it keeps no counts where all are 1. */
static bool keep_list(const struct input *input, const struct model *model,
                      const struct shortlist *list, struct shortlist *kept, struct error *error) {
    if (!NEW_ARRAY(kept->entries, list->count + 1)) /* with room for a better base */
        return out_of_memory(error);
    for (; kept->count < list->count; kept->count++) {
        struct solution *copy = &kept->entries[kept->count].solution;
        *copy = list->entries[kept->count].solution;
        struct selection shown = copy->selection;
        drop_indicators(input, &shown);
        if (!model->lower && !model->upper)
            shown.counts = NULL;
        if (!selection_copy(&copy->selection, &shown, error))
            return false;
    }
    return true;
}

static bool describe_run(mochila_result *kept, struct error *error) {
    const struct result *result = &kept->result;
    const struct proof_progress *proof = &result->proof;
    mochila_rank *ranks;
    if (!NEW_ARRAY(ranks, result->rank_count))
        return out_of_memory(error);
    for (uint32_t i = 0; i < result->rank_count; i++) {
        const struct rank_summary *rank = &result->ranks[i];
        if (*rank->host || rank->threads)
            ranks[i] = (mochila_rank){rank->host,
                                      backend_names[rank->backend],
                                      rank->backend == BACKEND_CUDA ? rank->gpu.name : NULL,
                                      rank->threads,
                                      rank->iterations,
                                      rank->is_lost};
    }
    kept->run = (mochila_run){.method = result->method,
                              .revision = result->revision,
                              .seed = result->seed,
                              .settings = kept->settings,
                              .best_iteration = result->best_iteration,
                              .moves = result->moves,
                              .proof_method = proof->method,
                              .proof_queries = proof->queries,
                              .proof_nodes = proof->nodes,
                              .proof_done = proof->done,
                              .proof_seconds_left = proof->seconds_left,
                              .proof_counted = proof->counted,
                              .prepare_seconds = result->prepare_seconds,
                              .search_seconds = result->search_seconds,
                              .master_reports = result->reports,
                              .master_seconds = result->master_seconds,
                              .rank_count = result->rank_count,
                              .ranks = ranks};
    for (size_t i = 0; result->search && i < METHOD_OPTIONS; i++) {
        const struct option_spec *spec = &result->search->options[i];
        if (option_in_force(result->search, result->settings, i))
            kept->settings[kept->run.setting_count++] =
                (mochila_setting){spec->name, (int64_t)result->settings[i], option_places(spec)};
    }
    return true;
}

bool keep_result(mochila_result **kept, const struct result *result,
                 const mochila_instance *instance, const struct model *model, uint32_t wanted,
                 struct error *error) {
    const struct input *input = &instance->input;
    mochila_result *answer = *kept = malloc(sizeof *answer);
    if (!answer)
        return out_of_memory(error);
    *answer = (mochila_result){
        *result, .items = user_items(input), .row_count = result->totals ? model->row_count : 0,
        .knapsacks = knapsack_count(input), .minimised = model->objectives[0].minimised};
    memcpy(answer->hash, instance->hash, HASH_TEXT_SIZE);
    struct result *own = &answer->result;
    own->ranks = duplicate(result->ranks, result->rank_count * sizeof *result->ranks);
    own->totals = duplicate(result->totals, answer->row_count * sizeof *result->totals);
    own->conflict.rows = (struct selection){0};
    own->best = (struct shortlist){.wanted = wanted};
    if (!selection_copy(&own->selection, &result->selection, error))
        return false;
    drop_indicators(input, &own->selection);
    return selection_copy(&own->conflict.rows, &result->conflict.rows, error) &&
           keep_list(input, model, &result->best, &own->best, error) &&
           ((own->ranks && own->totals) || out_of_memory(error)) && describe_run(answer, error) &&
           (result->status != STATUS_INFEASIBLE ||
            name_conflict(input, &result->conflict, &answer->conflict_names, error));
}

void update_lost_ranks(mochila_result *kept, const struct comm *comm) {
    mochila_rank *ranks = (mochila_rank *)kept->run.ranks;
    mark_lost_ranks(comm, kept->result.ranks);
    for (uint32_t rank = 0; rank < kept->result.rank_count; rank++)
        ranks[rank].lost = kept->result.ranks[rank].is_lost;
}

static bool list_first(struct result *result, struct error *error) {
    struct shortlist *list = &result->best;
    struct solution first = {true, .value = result->value};
    if (!selection_copy(&first.selection, &result->selection, error))
        return false;
    if (list->count == list->wanted)
        solution_free(&list->entries[--list->count].solution);
    memmove(list->entries + 1, list->entries, list->count++ * sizeof *list->entries);
    list->entries[0].solution = first;
    return true;
}

bool take_better_base(mochila_result *kept, const struct input *input, struct error *error) {
    const struct solution *base = &kept->what_ifs.base;
    struct result *result = &kept->result;
    if (!kept->what_ifs.base_improved)
        return true;
    free(result->totals);
    selection_free(&result->selection);
    kept->row_count = input->model.row_count;
    if (!(NEW_ARRAY(result->totals, kept->row_count) || out_of_memory(error)) ||
        !check_selection(&input->model, &base->selection, base->value, result->totals, error) ||
        !selection_copy(&result->selection, &base->selection, error))
        return false;
    drop_indicators(input, &result->selection);
    result->value = base->value;
    result->status = result->value == result->bound ? STATUS_OPTIMAL : STATUS_FEASIBLE;
    result->best_iteration = kept->run.best_iteration = NO_ITERATION;
    return !result->best.wanted || list_first(result, error);
}
