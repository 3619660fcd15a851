#include "methods/mip/own_search.h"

#include "methods/grasp/learning.h"

/* It may use a part of the opening at first, a tenth of what the tree has used, and half as much
 * again as it took to reach its last improvement. That last share may pass the tree's by the head
 * start. */
enum { FIRST_PART = 16, TREE_PARTS = 10, HEAD_START = 200000000 };

static const uint64_t SEED = 0x6d6970; /* its own, so that it does not repeat the search */

static const uint64_t MOST_WORK = (uint64_t)1 << 60, MOST_PIECE_WORK = (uint64_t)1 << 40;

static const struct program *program_of(const struct own_search *search) {
    return &search->prepared->guide.program;
}

static size_t experience_words(const struct program *program) {
    return experience_bytes(program) / sizeof(uint64_t);
}

bool own_search_open(struct own_search *search, const struct prepared_model *prepared,
                     const struct solution *start) {
    const struct program *program = &prepared->guide.program;
    *search = (struct own_search){.prepared = prepared};
    search->experience = malloc(experience_bytes(program));
    return search->experience &&
           begin_from_start(search->experience, prepared, LEAST_EFFORT, start);
}

void own_search_close(struct own_search *search) {
    free(search->experience);
    *search = (struct own_search){0};
}

int64_t own_search_due(const struct own_search *search, int64_t used, int64_t opening) {
    int64_t tree_work = used - search->work;
    int64_t earned = min_i64(3 * search->fruitful_work / 2, tree_work + HEAD_START);
    return search->prepared ? opening / FIRST_PART + tree_work / TREE_PARTS + earned - search->work
                            : 0;
}

static void iterate(const struct guide *guide, struct experience *experience, uint64_t iteration,
                    struct budget *budget) {
    struct grasp_report *report = calloc(1, report_bytes(change_room(&guide->program)));
    struct attempt attempt = {0};
    int64_t before = budget->used;
    if (allocated(budget, report) &&
        grasp_iterate(guide, experience, SEED, iteration, &attempt, budget)) {
        report_attempt(report, experience, &attempt, iteration, budget->used - before);
        experience_learn(experience, guide, SEED, experience, report, budget);
    }
    point_close(&attempt.point);
    free(report);
}

static int64_t best_value(const struct experience *experience) {
    return experience->values[best_elite(experience)];
}

static void count_work(struct own_search *search, int64_t work, int64_t best_before) {
    search->work += work;
    if (best_value(search->experience) > best_before)
        search->fruitful_work = search->work;
}

void own_search_iterate(struct own_search *search, struct budget *budget) {
    int64_t before = budget->used, best = best_value(search->experience);
    iterate(&search->prepared->guide, search->experience, ++search->iterations, budget);
    count_work(search, budget->used - before, best);
}

uint64_t add_iteration_orders(struct word_list *orders, struct own_search *search, int64_t work,
                              int64_t piece_work) {
    if (work <= 0)
        return 0;
    int64_t each = iteration_work(program_of(search), search->experience->effort);
    uint64_t per_piece = (uint64_t)max_i64(min_i64(piece_work, work) / each, 1);
    uint64_t pieces = divide_up((uint64_t)work, per_piece * (uint64_t)each);
    add_word(orders, search->iterations + 1);
    add_word(orders, per_piece);
    add_words(orders, search->experience, experience_words(program_of(search)));
    search->iterations += pieces * per_piece;
    return pieces;
}

void run_iterations(const void *block, struct word_cursor orders, uint64_t piece,
                    struct word_list *findings, struct budget *budget) {
    struct guide guide = guide_in(block);
    uint64_t first = next_word(&orders), count = next_word(&orders);
    size_t start = findings->count;
    add_words(findings, orders.words, experience_words(&guide.program));
    for (uint64_t i = 0; i < count && !findings->out_of_memory && !is_spent(budget); i++)
        iterate(&guide, (void *)(findings->words + start), first + piece * count + i, budget);
    add_word(findings, (uint64_t)budget->used);
}

static bool is_ahead(const struct experience *a, const struct experience *b) {
    if (best_value(a) != best_value(b))
        return best_value(a) > best_value(b);
    return a->generation != b->generation ? a->generation > b->generation
                                          : a->values[0] > b->values[0];
}

bool take_iterations(struct own_search *search, const struct word_cursor *findings, uint64_t pieces,
                     struct budget *budget) {
    const struct experience *leader = NULL;
    uint64_t work = 0, stalled = 0;
    for (uint64_t piece = 0; piece < pieces; piece++) {
        struct word_cursor cursor = findings[piece];
        const struct experience *experience =
            (const void *)next_words(&cursor, experience_words(program_of(search)));
        if (!experience)
            return false;
        work += min_u64(next_word(&cursor), MOST_PIECE_WORK);
        stalled += experience->stalled - min_u64(search->experience->stalled, experience->stalled);
        leader = !leader || is_ahead(experience, leader) ? experience : leader;
    }
    if (!leader || !experience_is_sound(leader, program_of(search)))
        return !leader;
    int64_t best = best_value(search->experience);
    /* If even the leader has got nowhere, the iterations of all count towards a fresh start. */
    bool gains = is_ahead(leader, search->experience);
    stalled = gains ? leader->stalled : search->experience->stalled + stalled;
    memcpy(search->experience, leader, experience_bytes(program_of(search)));
    search->experience->stalled = stalled;
    spend(budget, work);
    count_work(search, (int64_t)work, best);
    return true;
}

void add_search_words(struct word_list *words, const struct own_search *search) {
    if (!search->prepared)
        return;
    add_word(words, search->iterations);
    add_words(words, (int64_t[]){search->work, search->fruitful_work}, 2);
    add_words(words, search->experience, experience_words(program_of(search)));
}

bool read_search_words(struct word_cursor *cursor, struct own_search *search) {
    if (!search->prepared)
        return true;
    search->iterations = next_word(cursor);
    search->work = (int64_t)min_u64(next_word(cursor), MOST_WORK);
    search->fruitful_work = (int64_t)min_u64(next_word(cursor), MOST_WORK);
    const void *experience = next_words(cursor, experience_words(program_of(search)));
    if (!experience || !experience_is_sound(experience, program_of(search)))
        return false;
    memcpy(search->experience, experience, experience_bytes(program_of(search)));
    return true;
}
