/* A population's rows, between the machine and the host. */
#pragma once

#include "core/word_list.h"
#include "pareto/evolve/setup.h"

/** Whole rows of genes on the host. The owner frees `words`. */
struct gene_rows {
    uint32_t count;
    uint32_t *words;
};

static inline size_t row_size(const struct population *p) {
    return p->row_words * sizeof(uint32_t);
}

/** Filled with zeros. */
bool gene_rows_create(struct gene_rows *rows, const struct population *p, uint32_t count,
                      struct error *error);

/** Fills an empty front with the first `count` members' points. In place of a solution each has the
 * number of its row, and those rise. */
bool list_members(struct machine *machine, const struct population *p, uint32_t count,
                  struct front *members, struct error *error);

static inline struct front empty_member_list(const struct population *p) {
    return empty_front(p->objectives, sizeof(uint32_t));
}

static inline uint32_t *row_in(const struct front *members, size_t i) {
    return front_solution(members, i);
}

typedef void row_taker(void *context, size_t i, const void *genes);

/** Hands over the genes of each listed member. It is quickest if their rows rise. */
bool fetch_rows(struct machine *machine, const struct population *p, const struct front *members,
                row_taker *take, void *context, struct error *error);

/** Appends those genes to the list. */
bool add_rows(struct machine *machine, const struct population *p, const struct front *members,
              struct word_list *list, struct error *error);
