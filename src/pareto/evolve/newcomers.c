#include "pareto/evolve/newcomers.h"

#include "core/arrays.h"
#include "pareto/evolve/generation.h"
#include "pareto/problem_kinds.h"

enum { MOST_EMIGRANTS = 64, MEMBERS_PER_EMIGRANT = 10 };

/* Of `count` places that lie evenly among `all`. A child of MOEA/D meets only the directions near
 * its own, so newcomers that are sorted along the front land where they belong. */
static size_t even_place(size_t i, size_t count, size_t all) {
    return count > 1 ? i * (all - 1) / (count - 1) : 0;
}

bool encode_given(const struct population *p, const struct pareto_problem *problem,
                  struct gene_rows *newcomers, struct error *error) {
    struct vectors given = problem->given;
    if (!gene_rows_create(newcomers, p, min_u32(given.count, p->size), error))
        return false;
    for (size_t i = 0; i < newcomers->count; i++) {
        const float *vector =
            given.at + even_place(i, newcomers->count, given.count) * p->variables;
        for (uint32_t at = 0; at < p->variables; at++) {
            struct variable_bounds bounds = bounds_of(problem, at);
            double width = (double)bounds.upper - bounds.lower;
            float gene = width > 0 ? (float)(((double)vector[at] - bounds.lower) / width) : 0;
            newcomers->words[i * p->row_words + at] = bits_of_float(gene);
        }
    }
    return true;
}

/* MOEA/D's best are the holders of its directions, and the others' are their fronts. */
static bool list_best(struct machine *machine, const struct population *p, uint32_t members,
                      struct front *best, struct error *error) {
    if (p->method != PARETO_MOEAD)
        return list_members(machine, p, members, best, error) &&
               front_prune(best, NO_BRAKE, error) && front_sort(best, error);
    uint32_t *holders;
    bool ok = (NEW_ARRAY(holders, p->size) || out_of_memory(error)) &&
              machine->copy(machine, holders, p->holder, p->size * sizeof *holders, error) &&
              front_extend(best, p->size, error);
    for (uint32_t i = 0; ok && i < p->size; i++)
        *row_in(best, i) = holders[i];
    free(holders);
    return ok;
}

bool pick_emigrants(struct machine *machine, const struct population *p, uint32_t members,
                    uint32_t turn, struct word_list *emigrants, struct error *error) {
    struct front best = empty_member_list(p);
    bool ok = list_best(machine, p, members, &best, error);
    size_t count =
        min_u64(min_u64(divide_up(p->size, MEMBERS_PER_EMIGRANT), MOST_EMIGRANTS), best.count);
    for (size_t i = 0; ok && i < count; i++) { /* one of each stretch, none of which is empty */
        size_t first = i * best.count / count, end = (i + 1) * best.count / count;
        *row_in(&best, i) = *row_in(&best, first + hash_mix(turn, i) % (end - first));
    }
    best.count = count;
    ok = ok && add_rows(machine, p, &best, emigrants, error);
    front_free(&best);
    return ok;
}

bool make_children_with(struct machine *machine, const struct population *p,
                        struct gene_rows newcomers, struct error *error) {
    make_children(machine, p);
    if (newcomers.count == 0)
        return true;
    struct index_range members;
    uint32_t *rows;
    bool ok = (NEW_ARRAY(rows, p->size) || out_of_memory(error)) &&
              machine->copy(machine, &members, &p->state->members, sizeof members, error) &&
              machine->copy(machine, rows, p->order + members.end, p->size * sizeof *rows, error);
    for (size_t i = 0; ok && i < newcomers.count; i++)
        ok = machine->copy(machine, genes_of(p, rows[even_place(i, newcomers.count, p->size)]),
                           newcomers.words + i * p->row_words, row_size(p), error);
    free(rows);
    remeasure_children(machine, p);
    return ok;
}
