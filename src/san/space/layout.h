/* How a global state is stored. Replicas form a group, of which only the number of members in each
 * local state is kept; without lumping every automaton is a group of one. A state's key is a number
 * in mixed radix, in one or more words, the most significant first. */
#pragma once

#include "san/language/model.h"
#include "san/space/count.h"

struct san_digit {
    uint32_t word, radix;
    uint64_t stride;
};

struct san_group {
    const struct san_body *body;
    const uint32_t *members; /* rising */
    uint32_t size;
    uint32_t offset; /* of its members among all, and of its occupancies in a view */
    /* If counted, each local state but the first has a digit for its number of members. Otherwise
     * each member has a digit for its state, in rising order. The shorter form is used. */
    bool counted;
    const struct san_digit *digits;
};

struct san_layout {
    const struct san_model *model;
    struct san_group *groups;
    struct san_digit *digits;
    uint32_t *members;
    uint32_t *group_of; /* each automaton */
    uint32_t group_count, digit_count, words;
    uint64_t key_limit;         /* above every key, if they are one word; or else 0 */
    struct san_count product;   /* combinations of the groups' states */
    long double *log_factorial; /* up to the largest group's size */
};

/** The members of one group that are in one local state. */
struct san_occupancy {
    uint32_t state, count;
};

/** A state unpacked: each group's occupancies, by rising local state. Where a formula names one
 * member, the first members count as being in the first of those states, and so on. */
struct san_view {
    struct san_occupancy *occupancies;
    uint32_t *lengths;
};

/** The combinations of all automata's local states. */
struct san_count san_product_states(const struct san_model *model);

/** A NULL partition lumps nothing. */
bool san_layout_open(struct san_layout *layout, const struct san_model *model,
                     const uint32_t *partition, struct arena *arena, struct error *error);

static inline bool san_is_lumped(const struct san_layout *layout) {
    return layout->group_count < layout->model->automaton_count;
}

/** The ways to put `members` replicas in `states` states. */
static inline struct san_count san_arrangements(uint32_t members, uint32_t states) {
    return san_count_binomial(members + states - 1, members);
}

static inline long double san_log_binomial(const struct san_layout *layout, uint32_t all,
                                           uint32_t chosen) {
    const long double *table = layout->log_factorial;
    return table[all] - table[chosen] - table[all - chosen];
}

bool san_view_open(struct san_view *view, const struct san_layout *layout, struct arena *arena);

void san_unpack(const struct san_layout *layout, const uint64_t *key, struct san_view *view);
void san_pack(const struct san_layout *layout, const struct san_view *view, uint64_t *key);

/** Adds a group's digits to the key, or with a `sign` of -1 takes them out. The occupancies may
 * come in any order, and repeat a state. */
void san_pack_group(const struct san_group *group, const struct san_occupancy *occupancies,
                    uint32_t length, int sign, uint64_t *key);

/** How many states of the unlumped chain this one stands for. */
struct san_count san_orbit(const struct san_layout *layout, const struct san_view *view);

enum { SAN_STATE_TEXT_SIZE = 240 };

/** Such as "master=send worker[0]..worker[7]={busy:6, down:2}", cut short to fit. */
const char *san_state_text(const struct san_layout *layout, const struct san_view *view,
                           char text[SAN_STATE_TEXT_SIZE]);
