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

static size_t report_words(const struct program *program) {
    return report_bytes(change_room(program)) / sizeof(uint64_t);
}

static size_t experience_words(const struct program *program) {
    return experience_bytes(program) / sizeof(uint64_t);
}

bool own_search_open(struct own_search *search, const struct prepared_model *prepared,
                     const struct solution *start) {
    const struct program *program = &prepared->guide.program;
    *search = (struct own_search){.prepared = prepared};
    search->report = arena_new(&search->arena, report_words(program), sizeof(uint64_t));
    search->experience = arena_new(&search->arena, 1, experience_bytes(program));
    search->then = arena_new(&search->arena, 1, experience_bytes(program));
    return search->report && search->experience && search->then &&
           begin_from_start(search->experience, prepared, LEAST_EFFORT, start);
}

void own_search_close(struct own_search *search) {
    arena_free(&search->arena);
    *search = (struct own_search){0};
}

int64_t own_search_due(const struct own_search *search, int64_t used, int64_t opening) {
    int64_t tree_work = used - search->work;
    int64_t earned = min_i64(3 * search->fruitful_work / 2, tree_work + HEAD_START);
    return search->prepared ? opening / FIRST_PART + tree_work / TREE_PARTS + earned - search->work
                            : 0;
}

static void iterate(const struct guide *guide, const struct experience *experience,
                    uint64_t iteration, struct grasp_report *report, struct budget *budget) {
    int64_t before = budget->used;
    struct attempt attempt;
    if (grasp_iterate(guide, experience, SEED, iteration, &attempt, budget))
        report_attempt(report, experience, &attempt, iteration, budget->used - before);
    point_close(&attempt.point);
}

/* `before` is the work used when the reported iterations began. */
static void learn(struct own_search *search, const struct experience *then, int64_t before,
                  struct budget *budget) {
    struct experience *experience = search->experience;
    int64_t best = experience->values[best_elite(experience)];
    experience_learn(experience, &search->prepared->guide, SEED, then, search->report, budget);
    memset(search->report, 0, sizeof *search->report);
    search->work += budget->used - before;
    if (experience->values[best_elite(experience)] > best)
        search->fruitful_work = search->work;
}

void own_search_iterate(struct own_search *search, struct budget *budget) {
    int64_t before = budget->used;
    iterate(&search->prepared->guide, search->experience, ++search->iterations, search->report,
            budget);
    learn(search, search->experience, before, budget);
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
    struct grasp_report *report = calloc(1, report_bytes(change_room(&guide.program)));
    if (!allocated(budget, report))
        return;
    for (uint64_t i = 0; i < count && !is_spent(budget); i++)
        iterate(&guide, (const void *)orders.words, first + piece * count + i, report, budget);
    add_word(findings, (uint64_t)budget->used);
    add_words(findings, report, report_words(&guide.program));
    free(report);
}

bool take_iterations(struct own_search *search, const struct word_cursor *findings, uint64_t pieces,
                     struct budget *budget) {
    int64_t before = budget->used;
    if (pieces == 0)
        return true;
    const struct program *program = program_of(search);
    for (uint64_t piece = 0; piece < pieces; piece++) {
        struct word_cursor cursor = findings[piece];
        spend(budget, min_u64(next_word(&cursor), MOST_PIECE_WORK));
        const struct grasp_report *report =
            (const void *)next_words(&cursor, report_words(program));
        if (!report || report->count > MOST_FINDINGS)
            return false;
        report_merge(search->report, report, change_room(program));
    }
    memcpy(search->then, search->experience, experience_bytes(program));
    learn(search, search->then, before, budget);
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
