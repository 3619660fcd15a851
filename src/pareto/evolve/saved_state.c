#include "core/arrays.h"
#include "pareto/costly/evaluator.h"
#include "pareto/evolve/evolution.h"

/* What each 32 bits of an array must be, so that no file can lead a generation astray. */
enum content { ANY_BITS, ROW_NUMBERS, OBJECTIVES, COSTS_SO_FAR, FRACTIONS };

struct saved_array {
    void *at;
    size_t count; /* of 32 bits */
    enum content content;
};

enum { SAVED_ARRAYS = 8 };

struct saved_head {
    uint64_t finished;                     /* generations, with the first population as one */
    uint64_t members, newcomers, children; /* the last are all or none, and come as their costs */
};

static void list_arrays(const struct population *p, struct saved_array arrays[SAVED_ARRAYS]) {
    size_t held = p->method == PARETO_MOEAD ? p->size : 0;
    size_t adapted = p->method == PARETO_RVEA ? p->size : 0;
    const struct saved_array list[SAVED_ARRAYS] = {
        {p->order, p->rows, ROW_NUMBERS},
        {p->row_points, (size_t)p->rows * p->objectives, OBJECTIVES},
        {p->fitness, p->rows, ANY_BITS},
        {p->closeness, p->rows, ANY_BITS},
        {p->state->ideal.lows, 2 * (size_t)p->objectives, ANY_BITS},
        {p->holder, held, ROW_NUMBERS},
        {p->directions, adapted * p->objectives, FRACTIONS},
        {p->gaps, 2 * adapted, ANY_BITS},
    };
    memcpy(arrays, list, sizeof list);
}

static size_t words_for(size_t count) {
    return divide_up(count, 2);
}

static bool add_array(struct machine *machine, struct saved_array array, struct word_list *words,
                      struct error *error) {
    uint64_t *copy;
    bool ok = (NEW_ARRAY(copy, words_for(array.count)) || out_of_memory(error)) &&
              machine->copy(machine, copy, array.at, array.count * sizeof(uint32_t), error);
    if (ok)
        add_words(words, copy, words_for(array.count));
    free(copy);
    return ok;
}

bool save_evolution(void *state, struct word_list *words, struct error *error) {
    struct evolution *run = state;
    const struct population *p = &run->population;
    struct saved_head head = {.newcomers = run->newcomers.count};
    if (!run->machine->copy(run->machine, &head.finished, &p->state->generation, sizeof(uint32_t),
                            error))
        return false;
    head.members = head.finished ? run->members : 0;
    head.children = run->costs && count_known(run->costs, p->size, p->objectives) ? p->size : 0;
    if (head.finished == 0 && head.children == 0)
        return true;
    add_words(words, &head, WORDS_IN(head));
    add_words(words, run->newcomers.words, words_for(head.newcomers * p->row_words));
    size_t costs = head.children * p->objectives;
    add_words(words, run->costs, words_for(costs));
    if (head.finished == 0)
        return true;
    struct saved_array arrays[SAVED_ARRAYS];
    struct front members = empty_member_list(p);
    bool ok = true;
    list_arrays(p, arrays);
    for (size_t i = 0; ok && i < SAVED_ARRAYS; i++)
        ok = add_array(run->machine, arrays[i], words, error);
    ok = ok && list_members(run->machine, p, run->members, &members, error) &&
         add_rows(run->machine, p, &members, words, error);
    front_free(&members);
    return ok;
}

static bool fits(const struct population *p, uint32_t bits, enum content content) {
    float number = float_of_bits(bits);
    return content == ROW_NUMBERS    ? bits < p->rows
           : content == OBJECTIVES   ? fabsf(number) <= LARGEST_OBJECTIVE
           : content == COSTS_SO_FAR ? !(fabsf(number) > LARGEST_OBJECTIVE)
           : content == FRACTIONS    ? number >= 0 && number <= 1
                                     : true;
}

/* NULL if there are too few, or one is amiss. */
static const uint32_t *next_array(const struct population *p, struct word_cursor *cursor,
                                  size_t count, enum content content) {
    const uint32_t *array = (const void *)next_words(cursor, words_for(count));
    for (size_t i = 0; array && i < count; i++)
        if (!fits(p, array[i], content))
            return NULL;
    return array;
}

static const uint32_t *next_genes(const struct population *p, struct word_cursor *cursor,
                                  size_t count) {
    bool packs = p->kind == PROBLEM_KNAPSACK;
    const uint32_t *genes =
        next_array(p, cursor, count * p->row_words, packs ? ANY_BITS : FRACTIONS);
    for (size_t row = 1; packs && genes && row <= count; row++)
        if (genes[row * p->row_words - 1] >= repair_order_count(p->objectives))
            return NULL;
    return genes;
}

/* The members' rows rise, and so do the others', with none in both. */
static bool is_order(const uint32_t *order, uint32_t members, uint32_t rows) {
    uint32_t member = 0, other = members;
    for (uint32_t row = 0; row < rows; row++) {
        if (member < members && order[member] == row)
            member++;
        else if (other == rows || order[other++] != row)
            return false;
    }
    return true;
}

static bool restore_members(struct evolution *run, struct saved_head head,
                            struct word_cursor *cursor, struct error *error) {
    struct machine *machine = run->machine;
    const struct population *p = &run->population;
    struct saved_array arrays[SAVED_ARRAYS];
    const uint32_t *order = (const void *)cursor->words, *array;
    uint32_t finished = (uint32_t)head.finished;
    struct index_range members = {0, (uint32_t)head.members};
    list_arrays(p, arrays);
    for (size_t i = 0; i < SAVED_ARRAYS; i++) {
        if (!(array = next_array(p, cursor, arrays[i].count, arrays[i].content)))
            return state_is_damaged(error);
        if (!machine->copy(machine, arrays[i].at, array, arrays[i].count * sizeof *array, error))
            return false;
    }
    bool is_full = p->method == PARETO_MOEAD || p->method == PARETO_RVEA || members.end == p->size;
    if (members.end == 0 || !is_full || !is_order(order, members.end, p->rows) ||
        !(array = next_genes(p, cursor, members.end)))
        return state_is_damaged(error);
    for (size_t first = 0, end; first < members.end; first = end) {
        for (end = first + 1; end < members.end && order[end] == order[end - 1] + 1;)
            end++;
        if (!machine->copy(machine, genes_of(p, order[first]), array + first * p->row_words,
                           (end - first) * row_size(p), error))
            return false;
    }
    return machine->copy(machine, &p->state->generation, &finished, sizeof finished, error) &&
           machine->copy(machine, &p->state->members, &members, sizeof members, error);
}

bool restore_evolution(struct evolution *run, const struct word_list *words, struct error *error) {
    const struct population *p = &run->population;
    struct word_cursor cursor = cursor_at_start(words);
    const struct saved_head *head = (const void *)next_words(&cursor, WORDS_IN(*head));
    if (!head || head->finished > UNLIMITED_GENERATIONS || head->members > p->size ||
        head->newcomers > p->size || head->children > (run->costs ? p->size : 0))
        return state_is_damaged(error);
    const uint32_t *newcomers = next_genes(p, &cursor, head->newcomers);
    const uint32_t *costs = next_array(p, &cursor, head->children * p->objectives, COSTS_SO_FAR);
    if (!newcomers || !costs)
        return state_is_damaged(error);
    if (!gene_rows_create(&run->newcomers, p, (uint32_t)head->newcomers, error))
        return false;
    memcpy(run->newcomers.words, newcomers, head->newcomers * row_size(p));
    if (run->costs)
        memcpy(run->costs, costs, head->children * p->objectives * sizeof *costs);
    return (head->finished == 0 || restore_members(run, *head, &cursor, error)) &&
           (cursor.left == 0 || state_is_damaged(error));
}
