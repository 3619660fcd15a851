#include "methods/mip/run.h"

void announce(struct mip_run *run, const int64_t *counts, int64_t value) {
    struct solution solution;
    struct error ignored;
    if (value <= value_to_beat(&run->pass) ||
        !allocated(&run->budget, solution_of_counts(run->reduction, counts, &solution, &ignored)))
        return;
    allocated(&run->budget, tell_found(run->proof, &solution));
    allocated(&run->budget, shortlist_offer(run->list, solution, 0));
}

void take_best_elite(struct mip_run *run) {
    const struct experience *experience = run->search.experience;
    uint32_t best = experience ? best_elite(experience) : NO_ELITE;
    if (best == NO_ELITE || experience->values[best] <= run->solver.best)
        return;
    run->solver.best = experience->values[best];
    announce(run, elite_counts(experience, run->solver.program, best), run->solver.best);
}

void add_run_words(struct word_list *words, const struct mip_run *run) {
    add_word(words, TREE_STATE);
    add_word(words, run->lists);
    add_word(words, (uint64_t)run->pass.floor);
    add_word(words, run->list->wanted);
    add_word(words, run->start.found);
    if (run->start.found)
        add_solution_words(words, &run->start);
    add_shortlist_words(words, run->list);
}

bool read_run_words(struct word_cursor *cursor, struct mip_run *run, const struct model *model) {
    if (next_word(cursor) != TREE_STATE)
        return false;
    bool lists = next_word(cursor) != 0;
    int64_t floor = (int64_t)next_word(cursor);
    struct shortlist list = {.wanted = (uint32_t)next_word(cursor)};
    bool has_start = next_word(cursor) != 0;
    if (!could_be_best(floor) || list.wanted == 0 || list.wanted > run->pass.wanted ||
        (!lists && (floor != NO_VALUE || list.wanted < run->pass.wanted)) ||
        (has_start && !read_solution_words(cursor, model, &run->start)) ||
        !read_shortlist_words(cursor, model, &list) || (lists && list.count == 0)) {
        solution_free(&run->start);
        shortlist_free(&list);
        return false;
    }
    run->lists = lists;
    run->pass.floor = floor;
    shortlist_free(run->list);
    *run->list = list;
    return true;
}
