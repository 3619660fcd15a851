/* The iterations of the GRASP that a proof runs itself, as solutions from the search beside it
 * would arrive at other times in each run. They run between its first nodes, and then as pieces. */
#pragma once

#include "core/word_list.h"
#include "methods/grasp/prepared.h"

/** All zeros for none. */
struct own_search {
    const struct prepared_model *prepared;
    struct experience *experience;
    uint64_t iterations;
    int64_t work, fruitful_work; /* all of it, and up to its last improvement */
};

/** `start` may be NULL. False if memory runs out. Call own_search_close either way. */
bool own_search_open(struct own_search *search, const struct prepared_model *prepared,
                     const struct solution *start);
void own_search_close(struct own_search *search);

/** The work that it may still do, once the whole proof has used so much. */
int64_t own_search_due(const struct own_search *search, int64_t used, int64_t opening);

void own_search_iterate(struct own_search *search, struct budget *budget);

/** Orders for about `work`, in pieces of about `piece_work`. Returns how many there are. */
uint64_t add_iteration_orders(struct word_list *orders, struct own_search *search, int64_t work,
                              int64_t piece_work);

/** Each starts from what the last has learnt, which the findings then hold. `block` is the guide's.
 */
void run_iterations(const void *block, struct word_cursor orders, uint64_t piece,
                    struct word_list *findings, struct budget *budget);

/** Goes on from the piece that has got furthest. False if they make no sense. */
bool take_iterations(struct own_search *search, const struct word_cursor *findings, uint64_t pieces,
                     struct budget *budget);

void add_search_words(struct word_list *words, const struct own_search *search);
bool read_search_words(struct word_cursor *cursor, struct own_search *search);
