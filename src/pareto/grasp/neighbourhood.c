#include "pareto/grasp/neighbourhood.h"

#include "pareto/solution.h"

#include <math.h>

enum {
    MOST_SETS = FIRST_LEVEL_SETS << (LEVELS - 1),
    MOST_MOVES = 128,
    RECENT_COVERS = 4,
    MOST_ITEMS_TO_COVER = 24,
    SETS_BETWEEN_BRAKES = 64,
};

/* In units of the usual gap: what each item adds to a set's regret, so that small sets come first,
 * and how far under the bound a neighbour may be. */
static const double ITEM_PENALTY = 0.25, FIRST_REACH = 1.75, REACH_PER_LEVEL = 0.15;

struct item_set {
    double regret;
    uint64_t items;
};

/* Its sets come by falling weighted value. Their sums are values, then weights. */
struct move_side {
    uint32_t item_count, set_count;
    double regrets[MOST_SIDE_ITEMS];
    struct item_set sets[MOST_SETS];
    struct keyed order[MOST_SETS];
    double scores[MOST_SETS], most_profit;
    int64_t *sums;
};

struct explorer {
    const struct archive *archive;
    uint32_t objectives, rows;
    struct move_side sides[2];
    struct item_set merged[MOST_SETS];
    /* During a visit. */
    struct visit *visit;
    struct archive_member *member;
    const int64_t *origin, *recent[RECENT_COVERS];
    const double *prices; /* of the member's direction */
    uint32_t next_recent;
    int64_t item_sums[]; /* and then the sides' sums */
};

struct explorer *explorer_create(const struct archive *archive) {
    size_t width = archive->members.objectives + archive->scalarisations.matrix.rows;
    struct explorer *explorer =
        calloc(1, sizeof *explorer + (2 * MOST_SETS + MOST_SIDE_ITEMS) * width * sizeof(int64_t));
    if (!explorer)
        return NULL;
    explorer->archive = archive;
    explorer->objectives = archive->members.objectives;
    explorer->rows = archive->scalarisations.matrix.rows;
    explorer->sides[OUTGOING].sums = explorer->item_sums + MOST_SIDE_ITEMS * width;
    explorer->sides[INCOMING].sums = explorer->sides[OUTGOING].sums + MOST_SETS * width;
    return explorer;
}

bool can_cover_all(const struct archive *archive, size_t member) {
    if (archive->usable_count > MOST_ITEMS_TO_COVER)
        return false;
    const void *items = items_of(archive, front_solution(&archive->members, member));
    uint32_t held = 0;
    for (uint32_t i = 0; i < archive->core_size; i++)
        held += holds_item(items, archive->cores[i].item);
    return 1U << max_u32(held, archive->usable_count - held) <= MOST_SETS;
}

static void choose_items(struct explorer *explorer, enum side_name name, double penalty) {
    const struct archive *archive = explorer->archive;
    const struct core_item *core =
        archive->cores + (size_t)explorer->member->direction * archive->core_size;
    const void *held = items_of(archive, explorer->member);
    struct move_side *side = &explorer->sides[name];
    side->item_count = 0;
    for (uint32_t i = 0; i < archive->core_size && side->item_count < MOST_SIDE_ITEMS; i++) {
        struct core_item next = core[name == OUTGOING ? i : archive->core_size - 1 - i];
        if (holds_item(held, next.item) != (name == OUTGOING))
            continue;
        side->regrets[side->item_count] =
            penalty + fmax(name == OUTGOING ? next.profit : -next.profit, 0);
        explorer->visit->items[name][side->item_count++] = next.item;
    }
}

/* Keeps the `most` sets of least regret. For each item it merges two sorted lists: the sets so far,
 * and the same sets with the item added. */
static void choose_sets(struct move_side *side, uint32_t most, struct item_set *merged) {
    struct item_set *sets = side->sets;
    uint32_t count = 1;
    sets[0] = (struct item_set){0, 0};
    for (uint32_t item = 0; item < side->item_count; item++) {
        double regret = side->regrets[item];
        if (count == most && regret >= sets[count - 1].regret)
            break;
        uint32_t total = min_u32(2 * count, most);
        for (uint32_t at = 0, without = 0, with = 0; at < total; at++) {
            struct item_set grown = {sets[with].regret + regret, sets[with].items | 1ULL << item};
            bool grows = without == count || grown.regret < sets[without].regret;
            merged[at] = grows ? grown : sets[without];
            with += grows;
            without += !grows;
        }
        memcpy(sets, merged, (count = total) * sizeof *sets);
    }
    side->set_count = count;
}

static void sum_sets(struct explorer *explorer, enum side_name name) {
    const struct scalarisations *scalarisations = &explorer->archive->scalarisations;
    struct move_side *side = &explorer->sides[name];
    size_t objectives = explorer->objectives, width = objectives + explorer->rows;
    double scores[MOST_SIDE_ITEMS];
    for (uint32_t i = 0; i < side->item_count; i++) {
        uint32_t item = explorer->visit->items[name][i];
        int64_t *sums = explorer->item_sums + i * width;
        for (size_t k = 0; k < objectives; k++)
            sums[k] = scalarisations->knapsack->model.objectives[k].values[item];
        memcpy(sums + objectives, weights_of(&scalarisations->matrix, item),
               explorer->rows * sizeof *sums);
        scores[i] = weighted_sum(scalarisations, explorer->member->direction, sums);
    }
    for (uint32_t i = 0; i < side->set_count; i++) {
        double score = 0;
        for (uint64_t rest = side->sets[i].items; rest; rest &= rest - 1)
            score += scores[__builtin_ctzll(rest)];
        side->order[i] = (struct keyed){~rising_real_key(score), i};
    }
    keyed_sort(side->order, side->set_count);
    memset(side->sums, 0, side->set_count * width * sizeof *side->sums);
    side->most_profit = 0;
    for (uint32_t i = 0; i < side->set_count; i++) {
        int64_t *sums = side->sums + i * width;
        for (uint64_t rest = side->sets[side->order[i].index].items; rest; rest &= rest - 1)
            for (size_t k = 0, item = (size_t)__builtin_ctzll(rest); k < width; k++)
                sums[k] += explorer->item_sums[item * width + k];
        double profit = side->scores[i] = real_of_key(~side->order[i].key);
        for (uint32_t row = 0; row < explorer->rows; row++)
            profit -= explorer->prices[row] * (double)sums[objectives + row];
        side->most_profit = fmax(side->most_profit, profit);
    }
}

/* Neighbours in a row are mostly covered by the same few members. */
SHARED_INLINE bool is_covered(struct explorer *explorer, uint32_t objectives,
                              const int64_t *point) {
    const struct archive *archive = explorer->archive;
    int64_t lowered[MAX_OBJECTIVES];
    if (archive->cell > 0 && !covers(point, explorer->origin, objectives)) {
        for (uint32_t k = 0; k < objectives; k++)
            lowered[k] = point[k] - archive->margins[k];
        point = lowered;
    }
    bool covered = false;
    for (uint32_t i = 0; i < RECENT_COVERS; i++)
        covered |= covers(explorer->recent[i], point, objectives);
    if (covered)
        return true;
    const int64_t *cover = find_cover(&archive->tree, point);
    if (cover)
        explorer->recent[explorer->next_recent++ % RECENT_COVERS] = cover;
    return cover != NULL;
}

/* The visit's moves have room for the most that it may find. */
static void note_move(struct explorer *explorer, const int64_t *point, uint32_t going,
                      uint32_t coming) {
    struct front *moves = &explorer->visit->moves;
    const struct move_side *sides = explorer->sides;
    bool flags[MOST_MOVES];
    for (size_t i = 0; i < moves->count; i++) {
        if (covers(front_point(moves, i), point, moves->objectives))
            return;
        flags[i] = !covers(point, front_point(moves, i), moves->objectives);
    }
    front_keep(moves, flags);
    memcpy(front_point(moves, moves->count), point, moves->objectives * sizeof *point);
    *(struct move *)front_solution(moves, moves->count++) =
        (struct move){.sets = {sides[OUTGOING].sets[sides[OUTGOING].order[going].index].items,
                               sides[INCOMING].sets[sides[INCOMING].order[coming].index].items}};
}

/* Pairs one outgoing set with every incoming set that is worth at least `least`, and no more than
 * the free room could hold. */
SHARED_INLINE void try_outgoing(struct explorer *explorer, uint32_t objectives, uint32_t rows,
                                uint32_t going, double least) {
    const struct move_side *side = &explorer->sides[INCOMING];
    size_t width = objectives + rows;
    const int64_t *gone = explorer->sides[OUTGOING].sums + going * width;
    int64_t room[MAX_CONSTRAINTS], rest[MAX_OBJECTIVES], point[MAX_OBJECTIVES];
    double most = side->most_profit + 1e-9 * WEIGHTED_SCALE; /* well over any rounding */
    for (uint32_t row = 0; row < rows; row++) {
        room[row] = room_of(explorer->member)[row] + gone[objectives + row];
        most += explorer->prices[row] * (double)room[row];
    }
    for (uint32_t k = 0; k < objectives; k++)
        rest[k] = explorer->origin[k] - gone[k];
    uint32_t coming = 0;
    for (uint32_t step = MOST_SETS; step > 0; step /= 2)
        if (coming + step <= side->set_count)
            coming += side->scores[coming + step - 1] > most ? step : 0;
    for (; coming < side->set_count && side->scores[coming] >= least; coming++) {
        const int64_t *come = side->sums + coming * width;
        if (!covers(room, come + objectives, rows))
            continue;
        for (uint32_t k = 0; k < objectives; k++)
            point[k] = rest[k] + come[k];
        if (is_covered(explorer, objectives, point))
            continue;
        note_move(explorer, point, going, coming);
        if (explorer->visit->moves.count == MOST_MOVES)
            return;
    }
}

/* The common shapes get loops of a fixed length. */
static void try_outgoing_by_shape(struct explorer *explorer, uint32_t going, double least) {
    uint32_t objectives = explorer->objectives, rows = explorer->rows;
    if (objectives == 2 && rows == 1)
        try_outgoing(explorer, 2, 1, going, least);
    else if (objectives == 2 && rows == 2)
        try_outgoing(explorer, 2, 2, going, least);
    else if (objectives == 3 && rows == 1)
        try_outgoing(explorer, 3, 1, going, least);
    else
        try_outgoing(explorer, objectives, rows, going, least);
}

bool explore(struct explorer *explorer, struct visit *visit, struct brake brake) {
    const struct archive *archive = explorer->archive;
    struct move_side *sides = explorer->sides;
    visit->moves = empty_front(explorer->objectives, sizeof(struct move));
    if (!front_extend(&visit->moves, MOST_MOVES, &(struct error){0}))
        return false;
    visit->moves.count = 0;
    explorer->visit = visit;
    explorer->member = front_solution(&archive->members, visit->member);
    explorer->prices = archive->prices + (size_t)explorer->member->direction * explorer->rows;
    explorer->origin = front_point(&archive->members, visit->member);
    for (uint32_t i = 0; i < RECENT_COVERS; i++)
        explorer->recent[i] = explorer->origin;
    double usual_gap = fmax(explorer->member->gap, archive->mean_gap);
    bool whole = true;
    for (enum side_name name = OUTGOING; name <= INCOMING; name++) {
        choose_items(explorer, name, ITEM_PENALTY * fmax(usual_gap, 1));
        choose_sets(&sides[name], (uint32_t)FIRST_LEVEL_SETS << visit->level, explorer->merged);
        sum_sets(explorer, name);
        whole = whole && sides[name].item_count < 32 &&
                sides[name].set_count == 1U << sides[name].item_count;
    }
    whole =
        whole && sides[OUTGOING].item_count + sides[INCOMING].item_count == archive->usable_count;
    double reach = FIRST_REACH + REACH_PER_LEVEL * visit->level;
    double least_gain = whole ? -(double)INFINITY : explorer->member->gap - reach * usual_gap;
    for (uint32_t going = sides[OUTGOING].set_count; going-- > 0;) {
        if (visit->moves.count == MOST_MOVES ||
            (going % SETS_BETWEEN_BRAKES == 1 && must_stop(brake)))
            return true;
        try_outgoing_by_shape(explorer, going, sides[OUTGOING].scores[going] + least_gain);
    }
    visit->finished = visit->moves.count < MOST_MOVES;
    visit->covered_all = visit->finished && whole;
    return true;
}

void make_move(const struct archive *archive, const struct visit *visit, const struct move *move,
               struct archive_member *neighbour) {
    memcpy(neighbour, front_solution(&archive->members, visit->member),
           archive->members.solution_size);
    neighbour->level = 0;
    for (enum side_name name = OUTGOING; name <= INCOMING; name++) {
        for (uint64_t rest = move->sets[name]; rest; rest &= rest - 1) {
            uint32_t item = visit->items[name][__builtin_ctzll(rest)];
            flip_item(items_of(archive, neighbour), item);
            take_room(&archive->scalarisations.matrix, item, name == OUTGOING ? -1 : 1,
                      room_of(neighbour));
        }
    }
}
