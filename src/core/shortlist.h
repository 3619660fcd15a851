/* The best few distinct solutions of a model. Which ones stay does not depend on the order in which
 * they were offered. */
#pragma once

#include "core/solution.h"
#include "core/word_list.h"

enum { MOST_SHORTLISTED = 100000 };

/** Of two solutions with one value, the lower precedence comes first, and then their items decide.
 */
struct listed_solution {
    struct solution solution;
    uint64_t precedence;
};

/** Begins as {wanted}. The first `settled` entries are in order, and the rest wait to be sorted in.
 */
struct shortlist {
    uint32_t wanted;
    size_t settled, count, room;
    struct listed_solution *entries;
};

/** Takes over the solution, whose selection must have counts. False if memory runs out. */
bool shortlist_offer(struct shortlist *list, struct solution solution, uint64_t precedence);

/** Afterwards all entries are in order and distinct, and there are no more than are wanted. */
void shortlist_settle(struct shortlist *list);

/** The last settled entry of a full list, which a newcomer must come before; otherwise NULL. */
static inline const struct listed_solution *shortlist_last(const struct shortlist *list) {
    return list->settled == list->wanted ? &list->entries[list->wanted - 1] : NULL;
}

void shortlist_free(struct shortlist *list);

void add_solution_words(struct word_list *words, const struct solution *solution);

/** False if memory runs out, or unless the words hold a solution of the model with that value. */
bool read_solution_words(struct word_cursor *cursor, const struct model *model,
                         struct solution *solution);

void add_shortlist_words(struct word_list *words, const struct shortlist *list);

/** Offers the solutions that those words hold, and settles the list. False as for
 * read_solution_words. */
bool read_shortlist_words(struct word_cursor *cursor, const struct model *model,
                          struct shortlist *list);
