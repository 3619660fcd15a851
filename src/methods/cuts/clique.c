/* Clique cuts. Literal 2i says that item i is taken, and 2i + 1 that it is not. Two clash if
 * propagation from one rules out the other. */
#include "methods/cuts/separation.h"

#include "core/bits.h"

enum { MOST_ITEMS = 4096, MOST_SEEDS = 300 };

struct clashes {
    struct separation *separation;
    size_t words;    /* in a set of literals */
    uint64_t **sets; /* for each literal, once it is needed */
    uint64_t *support, *candidates;
    uint32_t *members;
    bool *covered; /* by a cut of this round */
};

static double literal_share(const struct clashes *clashes, uint32_t literal) {
    double share = clashes->separation->shares[literal / 2];
    return literal % 2 ? 1 - share : share;
}

static bool is_open_choice(const struct domain *domain, uint32_t item) {
    return domain->program->upper[item] == 1 && domain_range(domain, item) == 1;
}

static const uint64_t *clashes_of(struct clashes *clashes, uint32_t literal) {
    struct separation *separation = clashes->separation;
    struct domain *domain = separation->domain;
    uint64_t **set = &clashes->sets[literal];
    if (*set || !allocated(separation->budget, NEW_IN(&separation->arena, *set, clashes->words)))
        return *set;
    size_t mark = domain->trail_size;
    uint32_t open_before = domain->open_count;
    domain_try(domain, literal / 2, literal % 2 == 0, literal % 2 == 0);
    for (uint32_t i = domain->open_count; i < open_before; i++) {
        uint32_t item = domain->open[i], ruled_out = 2 * item + (domain->lower[item] == 1);
        if (item != literal / 2 && domain->program->upper[item] == 1)
            (*set)[ruled_out / 64] |= (uint64_t)1 << ruled_out % 64;
    }
    domain_undo(domain, mark);
    return *set;
}

/* The candidate with the largest share, among those in `within` if that is given. */
static uint32_t best_candidate(const struct clashes *clashes, const uint64_t *within) {
    uint32_t best = NO_INDEX;
    double most = -1;
    for (uint32_t word = 0; word < clashes->words; word++)
        for (uint64_t bits = clashes->candidates[word] & (within ? within[word] : UINT64_MAX); bits;
             bits &= bits - 1) {
            uint32_t literal = 64 * word + lowest_bit(bits);
            if (!within)
                return literal;
            if (literal_share(clashes, literal) > most) {
                most = literal_share(clashes, literal);
                best = literal;
            }
        }
    return best;
}

static bool join(struct clashes *clashes, uint32_t literal, size_t *size) {
    const uint64_t *set = literal == NO_INDEX ? NULL : clashes_of(clashes, literal);
    if (!set)
        return false;
    for (size_t word = 0; word < clashes->words; word++)
        clashes->candidates[word] = (*size ? clashes->candidates[word] : UINT64_MAX) & set[word];
    clashes->members[(*size)++] = literal;
    spend(clashes->separation->budget, 3 * clashes->words + 20);
    return true;
}

static void grow_clique(struct clashes *clashes, uint32_t seed) {
    size_t size = 0;
    double total = 0;
    for (uint32_t next = seed; join(clashes, next, &size);
         next = best_candidate(clashes, clashes->support))
        total += literal_share(clashes, next);
    if (total < 1.01)
        return;
    while (join(clashes, best_candidate(clashes, NULL), &size))
        continue;
    struct entry *entries = begin_cut(clashes->separation, size);
    int64_t most = 1;
    for (size_t i = 0; entries && i < size; i++) {
        uint32_t literal = clashes->members[i];
        entries[i] = (struct entry){literal % 2 ? -1 : 1, literal / 2};
        most -= literal % 2;
        clashes->covered[literal] = true;
    }
    if (entries)
        row_list_commit(&clashes->separation->cuts, size, NO_LOW, most);
}

void separate_cliques(struct separation *separation) {
    uint32_t items = separation->program->size.items, seeds = 0;
    struct clashes clashes = {separation, .words = divide_up(2 * (size_t)items, 64)};
    struct arena *arena = &separation->arena;
    if (items > MOST_ITEMS ||
        !allocated(separation->budget, NEW_IN(arena, clashes.sets, 2 * items) &&
                                           NEW_IN(arena, clashes.support, clashes.words) &&
                                           NEW_IN(arena, clashes.candidates, clashes.words) &&
                                           NEW_IN(arena, clashes.members, items) &&
                                           NEW_IN(arena, clashes.covered, 2 * items)))
        return;
    for (uint32_t literal = 0; literal < 2 * items; literal++)
        if (literal_share(&clashes, literal) > 1e-6)
            clashes.support[literal / 64] |= (uint64_t)1 << literal % 64;
    for (uint32_t literal = 0; literal < 2 * items && !is_spent(separation->budget); literal++)
        if (is_open_choice(separation->domain, literal / 2) && !clashes.covered[literal] &&
            is_fractional(separation->shares[literal / 2]) && seeds++ < MOST_SEEDS)
            grow_clique(&clashes, literal);
}
