#include "pareto/grasp/seeds.h"

#include "core/random.h"
#include "methods/local.h"
#include "methods/lp/relaxed.h"
#include "methods/table.h"
#include "pareto/selections.h"
#include "presolve/knapsack.h"

/* A lap is one turn for each direction. Tabu trajectories cost a few linear programmes, so most
 * turns of the first lap make do with a greedy packing. In later laps the trajectories grow longer.
 */
enum {
    TABU_TURNS = 32,
    FIRST_EPOCHS = 2,
    MOST_EPOCHS = 16,
    TURNS_PER_EPOCH = 8,
    FEWEST_DIRECTIONS = 128
};

uint32_t directions_for(const struct pareto_problem *problem) {
    uint32_t visits = problem->knapsack->model.row_count > 1 ? 200000 : 4000000;
    uint32_t most = problem->objectives == 2 ? 512 : 1000;
    uint32_t affordable = max_u32(visits / (problem->variables + 1), FEWEST_DIRECTIONS);
    return min_u32(min_u32(most, affordable), 8 * problem->variables);
}

struct seeding {
    struct archive *archive;
    const struct island *island;
    size_t first_turn, first_seed;
    struct front *seeds;
    struct error *error; /* of the first thread to fail */
    atomic_bool failed;
};

/* A step of 0.618 of the count, and coprime to it, reaches every direction and spreads them evenly.
 */
static size_t direction_at(size_t turn, size_t count) {
    int64_t step = (int64_t)(0.618 * (double)count);
    while (common_divisor(step, (int64_t)count) != 1)
        step++;
    return turn * (size_t)step % count;
}

/* Runs a few of solve's GRASP trajectories on the knapsack with `values` for its only objective:
 * classic ones for one constraint, and `epochs` of tabu ones for several. Writes the best into a
 * `solution` of zeros. */
static bool run_trajectories(const struct island *island, int64_t *values, uint64_t seed,
                             uint64_t epochs, void *solution, struct error *error) {
    struct model model = island->problem->knapsack->model;
    model.objective_count = 1;
    model.objectives[0] = (struct objective){.values = values};
    const struct method *method =
        method_search(method_id(model.row_count == 1 ? "classic" : "tabu"));
    struct knapsack knapsack;
    struct relaxed relaxed = {0};
    struct search search = {method, &knapsack.instance, &relaxed, &model, .seed = seed};
    method_default_settings(method, search.settings);
    /* On one thread no rank can be kept waiting, so each epoch learns from the one just before. */
    struct local_run run = {method->learning ? epochs : method->default_iterations, 1,
                            island->device, island->brake, .best = &search.start};
    bool ok = knapsack_open(&knapsack, &model, error) &&
              method->prepare(&search, island->brake, error) &&
              (!search.job.plan || reaches(&search.start, search.bound) ||
               run_locally(&search, &run, error));
    for (uint32_t i = 0; ok && i < search.start.selection.count; i++)
        flip_item(solution, search.start.selection.items[i]);
    search_close(&search);
    relaxed_free(&relaxed);
    knapsack_close(&knapsack);
    return ok;
}

/* Adds what helps and still fits, best first. */
static void top_up(const struct archive *archive, const struct weighted_problem *weighted,
                   struct archive_member *member) {
    const struct matrix *matrix = &archive->scalarisations.matrix;
    void *items = items_of(archive, member);
    for (uint32_t item = 0; item < matrix->items; item++)
        if (holds_item(items, item))
            take_room(matrix, item, 1, room_of(member));
    for (uint32_t i = 0; i < matrix->items; i++) {
        uint32_t item = weighted->order[i].index;
        if (weighted->values[item] > 0 && !holds_item(items, item) &&
            fits_in(matrix, item, room_of(member))) {
            flip_item(items, item);
            take_room(matrix, item, 1, room_of(member));
        }
    }
}

/* A turn that is skipped leaves the empty knapsack, which is a solution too. */
static void make_seed(void *context, size_t i, size_t end, uint32_t thread) {
    (void)thread;
    struct seeding *seeding = context;
    struct archive *archive = seeding->archive;
    const struct island *island = seeding->island;
    const struct input *knapsack = island->problem->knapsack;
    struct archive_member *member = front_solution(seeding->seeds, seeding->first_seed + i);
    size_t turn = seeding->first_turn + i;
    size_t lap = archive->scalarisations.weights.count,
           direction = direction_at(turn + TABU_TURNS * (turn / lap), lap);
    (void)end;
    for (uint32_t row = 0; row < knapsack->model.row_count; row++)
        room_of(member)[row] = knapsack->model.rows[row].high;
    if (turn > 0 && must_stop(island->brake))
        return;
    struct weighted_problem weighted;
    struct error error;
    philox4x32_ctr_t seed = random_block(island->settings.seed, turn, 0, 0);
    size_t late_turns = turn < lap ? 0 : turn - lap;
    uint64_t epochs = min_u64(FIRST_EPOCHS + late_turns / TURNS_PER_EPOCH, MOST_EPOCHS);
    bool searches = knapsack->model.row_count == 1 || turn < TABU_TURNS || turn >= lap;
    if ((weighted_problem_create(&archive->scalarisations, direction, island->brake, &weighted) ||
         out_of_memory(&error)) &&
        (!searches || must_stop(island->brake) ||
         run_trajectories(island, weighted.values, (uint64_t)seed.v[0] << 32 | seed.v[1], epochs,
                          items_of(archive, member), &error))) {
        top_up(archive, &weighted, member);
        evaluate_solution(island->problem, items_of(archive, member),
                          front_point(seeding->seeds, seeding->first_seed + i));
        if (turn < lap && !must_stop(island->brake))
            archive_record_relaxation(archive, direction, &weighted);
    } else if (!atomic_exchange(&seeding->failed, true)) {
        *seeding->error = error;
    }
    weighted_problem_free(&weighted);
}

bool seed_archive(struct archive *archive, const struct island *island, size_t first, size_t end,
                  struct front *seeds, struct error *error) {
    struct seeding seeding = {archive, island, first, seeds->count, seeds, .error = error};
    if (!front_extend(seeds, end - first, error))
        return false;
    team_for(island->team, end - first, 1, make_seed, &seeding);
    return !seeding.failed;
}
