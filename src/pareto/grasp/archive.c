#include "pareto/grasp/archive.h"

#include "core/arrays.h"
#include "pareto/search.h"

#include <math.h>

enum { MOST_CORE_ITEMS = 384 };

/* A full archive is thinned to this share, so that it does not overflow again at once. */
static const double THINNED_SHARE = 0.85, CELL_GROWTH = 1.08, MARGIN_IN_CELLS = 0.25;

bool archive_create(struct archive *archive, const struct pareto_problem *problem,
                    uint32_t directions, size_t most, struct error *error) {
    size_t rows = problem->knapsack->model.row_count;
    size_t size = sizeof(struct archive_member) + rows * sizeof(int64_t) + solution_size(problem);
    *archive = (struct archive){.members = empty_front(problem->objectives, size), .most = most};
    if (!scalarisations_create(&archive->scalarisations, problem->knapsack, directions, error))
        return false;
    for (uint32_t item = 0; item < problem->variables; item++)
        archive->usable_count += archive->scalarisations.usable[item];
    archive->core_size = min_u32(archive->usable_count, MOST_CORE_ITEMS);
    size_t count = archive->scalarisations.weights.count;
    if (!NEW_ARRAY(archive->bounds, count) || !NEW_ARRAY(archive->prices, count * rows) ||
        !NEW_ARRAY(archive->cores, count * archive->core_size))
        return out_of_memory(error);
    for (size_t i = 0; i < count; i++)
        archive->bounds[i] = INFINITY;
    return true;
}

void archive_free(struct archive *archive) {
    free(archive->bounds);
    free(archive->prices);
    free(archive->cores);
    scalarisations_free(&archive->scalarisations);
    front_free(&archive->members);
    cover_tree_free(&archive->tree);
}

static double profit_of(const struct weighted_problem *weighted, uint32_t item) {
    return (double)weighted->values[item] - weighted->costs[item];
}

void archive_record_relaxation(struct archive *archive, size_t direction,
                               struct weighted_problem *weighted) {
    const struct matrix *matrix = &archive->scalarisations.matrix;
    struct core_item *core = archive->cores + direction * archive->core_size;
    struct keyed *order = weighted->order;
    archive->bounds[direction] = weighted->bound;
    memcpy(archive->prices + direction * matrix->rows, weighted->prices.rows,
           matrix->rows * sizeof(double));
    for (uint32_t item = 0, count = 0; item < matrix->items; item++)
        if (archive->scalarisations.usable[item])
            order[count++] = (struct keyed){rising_real_key(fabs(profit_of(weighted, item))), item};
    if (archive->core_size < archive->usable_count)
        keyed_select(order, archive->usable_count, archive->core_size);
    for (uint32_t i = 0; i < archive->core_size; i++)
        order[i].key = rising_real_key(profit_of(weighted, order[i].index));
    keyed_sort(order, archive->core_size);
    for (uint32_t i = 0; i < archive->core_size; i++)
        core[i] = (struct core_item){order[i].index, (float)real_of_key(order[i].key)};
}

void archive_assign_direction(const struct archive *archive, struct archive_member *member,
                              const int64_t *point) {
    member->gap = INFINITY;
    for (uint32_t i = 0; i < archive->scalarisations.weights.count; i++) {
        double gap = archive->bounds[i] - weighted_sum(&archive->scalarisations, i, point);
        if (gap < member->gap) {
            member->gap = gap;
            member->direction = i;
        }
    }
}

static uint64_t cell_hash(const struct archive *archive, const int64_t *point) {
    uint64_t hash = 0;
    for (uint32_t k = 0; k < archive->members.objectives; k++) {
        double cell = floor((double)point[k] / (archive->cell * archive->scalarisations.totals[k]));
        hash = (hash ^ hash >> 29 ^ (uint64_t)(int64_t)cell) * 0x9E3779B97F4A7C15U;
    }
    return hash;
}

static double gap_of(const struct archive *archive, size_t i) {
    return ((const struct archive_member *)front_solution(&archive->members, i))->gap;
}

/* Flags the member of each cell that is closest to its bound, and returns how many there are. */
static size_t flag_by_cell(const struct archive *archive, struct keyed *order, bool *flags) {
    size_t count = archive->members.count, cells = 0;
    for (size_t i = 0; i < count; i++)
        order[i] =
            (struct keyed){cell_hash(archive, front_point(&archive->members, i)), (uint32_t)i};
    keyed_sort(order, count);
    memset(flags, 0, count);
    for (size_t begin = 0, end = 0; begin < count; begin = end, cells++) {
        uint32_t best = order[begin].index;
        for (; end < count && order[end].key == order[begin].key; end++)
            if (gap_of(archive, order[end].index) < gap_of(archive, best))
                best = order[end].index;
        flags[best] = true;
    }
    return cells;
}

/* The grid only grows coarser. Otherwise the search could find and drop the same points for ever.
 */
static bool thin(struct archive *archive, bool *flags, struct brake brake, struct error *error) {
    struct keyed *order = calloc(archive->members.count, sizeof *order);
    if (!order)
        return out_of_memory(error);
    size_t wanted = (size_t)ceil(THINNED_SHARE * (double)archive->most);
    if (archive->cell == 0) {
        for (archive->cell = 1; archive->cell > 1e-15 && !must_stop(brake); archive->cell /= 2)
            if (flag_by_cell(archive, order, flags) > wanted)
                break;
    }
    while (!must_stop(brake) && flag_by_cell(archive, order, flags) > wanted && archive->cell < 1)
        archive->cell *= CELL_GROWTH;
    if (must_stop(brake)) /* no grid was found, so the newest members are dropped */
        memset(flags, true, archive->members.count);
    /* Even the coarsest grid has a cell for each sign of an objective, and so may keep too many. */
    for (size_t i = 0, kept = 0; i < archive->members.count; i++)
        kept += flags[i] = flags[i] && kept < archive->most;
    front_keep(&archive->members, flags);
    for (uint32_t k = 0; k < archive->members.objectives; k++)
        archive->margins[k] =
            (int64_t)(MARGIN_IN_CELLS * archive->cell * archive->scalarisations.totals[k]);
    free(order);
    return true;
}

static bool take_in(struct archive *archive, const struct front *newcomers, bool *flags,
                    struct brake brake, struct error *error) {
    struct front *members = &archive->members;
    cover_tree_free(&archive->tree);
    if (!cover_tree_build(&archive->tree, newcomers->points, newcomers->count, members->objectives,
                          error))
        return false;
    for (size_t i = 0; i < members->count; i++) {
        if (i % QUERIES_BETWEEN_BRAKES == 0 && must_stop(brake))
            return true;
        flags[i] = !find_cover(&archive->tree, front_point(members, i));
    }
    cover_tree_free(&archive->tree);
    front_keep(members, flags);
    return front_append(members, newcomers, error) &&
           (members->count <= archive->most || thin(archive, flags, brake, error)) &&
           cover_tree_build(&archive->tree, members->points, members->count, members->objectives,
                            error);
}

static void average_gaps(struct archive *archive) {
    archive->mean_gap = 0;
    for (size_t i = 0; i < archive->members.count; i++)
        archive->mean_gap += gap_of(archive, i) / (double)archive->members.count;
}

bool archive_admit(struct archive *archive, const struct front *newcomers, struct brake brake,
                   struct error *error) {
    if (newcomers->count == 0)
        return true;
    bool *flags = calloc(archive->members.count + newcomers->count, sizeof *flags);
    bool ok = flags ? take_in(archive, newcomers, flags, brake, error) : out_of_memory(error);
    free(flags);
    average_gaps(archive);
    return ok;
}

struct archive_array {
    void *at;
    size_t words;
};

enum { ARCHIVE_ARRAYS = 5 };

static void list_arrays(struct archive *archive, struct archive_array arrays[ARCHIVE_ARRAYS]) {
    size_t directions = archive->scalarisations.weights.count;
    const struct archive_array list[ARCHIVE_ARRAYS] = {
        {&archive->cell, 1},
        {archive->margins, archive->members.objectives},
        {archive->bounds, directions},
        {archive->prices, directions * archive->scalarisations.matrix.rows},
        {archive->cores, directions * archive->core_size}};
    memcpy(arrays, list, sizeof list);
}

void archive_save(struct archive *archive, struct word_list *words) {
    struct archive_array arrays[ARCHIVE_ARRAYS];
    list_arrays(archive, arrays);
    for (size_t i = 0; i < ARCHIVE_ARRAYS; i++)
        add_words(words, arrays[i].at, arrays[i].words);
    add_front_words(words, &archive->members);
}

bool archive_restore(struct archive *archive, struct word_cursor *cursor, struct error *error) {
    struct front *members = &archive->members;
    struct archive_array arrays[ARCHIVE_ARRAYS];
    size_t directions = archive->scalarisations.weights.count;
    list_arrays(archive, arrays);
    for (size_t i = 0; i < ARCHIVE_ARRAYS; i++) {
        const uint64_t *stored = next_words(cursor, arrays[i].words);
        if (stored)
            memcpy(arrays[i].at, stored, arrays[i].words * sizeof *stored);
    }
    if (!read_front_words(cursor, members, error))
        return false;
    bool is_sound = !cursor->overrun && archive->cell >= 0;
    for (size_t i = 0; i < directions * archive->core_size; i++)
        is_sound &= archive->cores[i].item < archive->scalarisations.matrix.items;
    for (size_t i = 0; i < members->count; i++)
        is_sound &= ((struct archive_member *)front_solution(members, i))->direction < directions;
    average_gaps(archive);
    return (is_sound || state_is_damaged(error)) &&
           (members->count == 0 || cover_tree_build(&archive->tree, members->points, members->count,
                                                    members->objectives, error));
}
