/* GRASP on weighted sums, then Pareto local search (Paquete, Chiarandini and Stuetzle, 2004).
 *
 * A generation visits some of the members that have been searched least, all against the archive as
 * it stood, and then admits what they found. So threads cannot change the result. */
#include "pareto/grasp/neighbourhood.h"
#include "pareto/grasp/seeds.h"

enum {
    MOST_VISITS = 2048,
    FEWEST_VISITS = 64,
    SETS_PER_GENERATION = 1 << 17,
    TURNS_PER_GENERATION = 4,
    /* An island searches its own share of the directions this many levels ahead of the rest. */
    OWN_SHARE_LEAD = 3,
    /* By then a small archive is nearly whole, and a visit that covers everything is quick. */
    COVERING_LEVEL = 1,
};

struct grasp {
    const struct island *island;
    struct archive archive;
    struct front seeds;
    size_t turns; /* of seed_archive that are done */
    uint64_t generations;
    bool is_complete;
    struct explorer **explorers;
    struct visit visits[MOST_VISITS];
    uint32_t visit_count;
    struct front moves, newcomers;
    atomic_bool lacks_memory;
};

static void close_grasp(void *state) {
    struct grasp *grasp = state;
    for (uint32_t i = 0; grasp->explorers && i < team_size(grasp->island->team); i++)
        free(grasp->explorers[i]);
    free(grasp->explorers);
    front_free(&grasp->seeds);
    front_free(&grasp->moves);
    front_free(&grasp->newcomers);
    archive_free(&grasp->archive);
}

static bool save(void *state, struct word_list *words, struct error *error) {
    struct grasp *grasp = state;
    (void)error;
    if (must_stop(grasp->island->brake))
        return true;
    add_words(words, (uint64_t[]){grasp->generations, grasp->turns, grasp->is_complete}, 3);
    add_front_words(words, &grasp->seeds);
    archive_save(&grasp->archive, words);
    return true;
}

static bool restore(struct grasp *grasp, struct error *error) {
    struct word_cursor cursor = cursor_at_start(&grasp->island->saved);
    grasp->generations = next_word(&cursor);
    grasp->turns = next_word(&cursor);
    grasp->is_complete = next_word(&cursor);
    return read_front_words(&cursor, &grasp->seeds, error) &&
           archive_restore(&grasp->archive, &cursor, error) &&
           (cursor.left == 0 || state_is_damaged(error));
}

static bool open_grasp(void *state, const struct island *island, struct error *error) {
    struct grasp *grasp = state;
    grasp->island = island;
    const struct pareto_problem *problem = island->problem;
    uint32_t threads = team_size(island->team);
    if (!archive_create(&grasp->archive, problem, directions_for(problem),
                        island->settings.population, error))
        return false;
    grasp->seeds = grasp->newcomers = grasp->archive.members;
    grasp->moves = empty_front(problem->objectives, sizeof(struct move));
    double entry = (double)grasp->seeds.solution_size + 32.0 * problem->objectives;
    if (!check_memory(island, 4 * entry * island->settings.population, island->memory,
                      "this process", error))
        return false;
    bool ok = (grasp->explorers = calloc(threads, sizeof(struct explorer *))) != NULL;
    for (uint32_t i = 0; ok && i < threads; i++)
        ok = (grasp->explorers[i] = explorer_create(&grasp->archive)) != NULL;
    return (ok || out_of_memory(error)) && (island->saved.count == 0 || restore(grasp, error));
}

static bool is_seeding(const struct grasp *grasp) {
    return grasp->turns < grasp->archive.scalarisations.weights.count;
}

static bool admit_seeds(struct grasp *grasp, struct error *error) {
    struct front *seeds = &grasp->seeds;
    if (!front_prune(seeds, NO_BRAKE, error))
        return false;
    bool *flags = calloc(seeds->count + 1, sizeof *flags);
    if (!flags)
        return out_of_memory(error);
    for (size_t i = 0; i < seeds->count; i++) {
        archive_assign_direction(&grasp->archive, front_solution(seeds, i), front_point(seeds, i));
        flags[i] = grasp->archive.members.count == 0 ||
                   !find_cover(&grasp->archive.tree, front_point(seeds, i));
    }
    front_keep(seeds, flags);
    free(flags);
    return archive_admit(&grasp->archive, seeds, NO_BRAKE, error);
}

static bool seed_next_directions(struct grasp *grasp, struct error *error) {
    size_t first = grasp->turns;
    grasp->turns = min_u64(first + 4 * team_size(grasp->island->team),
                           grasp->archive.scalarisations.weights.count);
    return seed_archive(&grasp->archive, grasp->island, first, grasp->turns, &grasp->seeds,
                        error) &&
           (is_seeding(grasp) || admit_seeds(grasp, error));
}

/* With many constraints few neighbours are feasible, and more trajectories are worth their time. */
static bool seed_again(struct grasp *grasp, struct error *error) {
    if (grasp->archive.scalarisations.matrix.rows <= grasp->seeds.objectives ||
        must_stop(grasp->island->brake))
        return true;
    size_t first = grasp->turns;
    grasp->turns += TURNS_PER_GENERATION;
    grasp->seeds.count = 0;
    return seed_archive(&grasp->archive, grasp->island, first, grasp->turns, &grasp->seeds,
                        error) &&
           admit_seeds(grasp, error);
}

static struct archive_member *member_at(const struct grasp *grasp, size_t i) {
    return front_solution(&grasp->archive.members, i);
}

/* Members are visited in rising order of this. */
static uint32_t precedence(const struct grasp *grasp, size_t i) {
    const struct archive_member *member = member_at(grasp, i);
    uint64_t home = (uint64_t)member->direction * grasp->island->count /
                    grasp->archive.scalarisations.weights.count;
    return member->level >= LEVELS
               ? UINT32_MAX
               : member->level + (home == grasp->island->number ? 0 : OWN_SHARE_LEAD);
}

static void add_visit(struct grasp *grasp, size_t member, uint32_t level) {
    grasp->visits[grasp->visit_count++] = (struct visit){(uint32_t)member, .level = level};
}

/* Takes the members that come first in precedence. If they are few it adds the next ones, since
 * every generation pays for rebuilding the archive's tree. */
static void plan_visits(struct grasp *grasp) {
    const struct archive *archive = &grasp->archive;
    size_t count = archive->members.count, sets = 0;
    uint32_t least = UINT32_MAX;
    for (size_t i = 0; i < count; i++)
        least = min_u32(least, precedence(grasp, i));
    grasp->visit_count = 0;
    for (size_t i = 0; least >= COVERING_LEVEL && archive->cell == 0 && i < count; i++) {
        if (can_cover_all(archive, i)) {
            add_visit(grasp, i, LEVELS - 1);
            return;
        }
    }
    for (uint32_t turn = least; turn < LEVELS + OWN_SHARE_LEAD; turn++) {
        if (grasp->visit_count > 0 && sets >= 4 * count)
            return;
        for (size_t i = 0; i < count; i++) {
            if (precedence(grasp, i) != turn)
                continue;
            add_visit(grasp, i, member_at(grasp, i)->level);
            sets += (size_t)FIRST_LEVEL_SETS << member_at(grasp, i)->level;
            if (grasp->visit_count == MOST_VISITS ||
                (grasp->visit_count >= FEWEST_VISITS && sets >= SETS_PER_GENERATION))
                return;
        }
    }
}

static void visit_some(void *context, size_t begin, size_t end, uint32_t thread) {
    struct grasp *grasp = context;
    for (size_t i = begin; i < end && !must_stop(grasp->island->brake); i++)
        if (!explore(grasp->explorers[thread], &grasp->visits[i], grasp->island->brake))
            grasp->lacks_memory = true;
}

static bool pool_moves(struct grasp *grasp, struct error *error) {
    bool ok = !grasp->lacks_memory || out_of_memory(error);
    grasp->moves.count = 0;
    for (uint32_t i = 0; i < grasp->visit_count; i++) {
        struct visit *visit = &grasp->visits[i];
        for (size_t j = 0; j < visit->moves.count; j++)
            ((struct move *)front_solution(&visit->moves, j))->visit = i;
        if (grasp->moves.count >= 4 * grasp->archive.most) /* more would only be thinned away */
            visit->finished = false;
        else
            ok = ok && front_append(&grasp->moves, &visit->moves, error);
        front_free(&visit->moves);
        /* In a thinned archive the same moves could be found, and dropped, for ever. */
        if (visit->finished || grasp->archive.cell > 0)
            member_at(grasp, visit->member)->level = visit->level + 1;
    }
    return ok && front_prune(&grasp->moves, grasp->island->brake, error);
}

static void make_some(void *context, size_t begin, size_t end, uint32_t thread) {
    (void)thread;
    const struct grasp *grasp = context;
    for (size_t i = begin; i < end && !must_stop(grasp->island->brake); i++) {
        const struct move *move = front_solution(&grasp->moves, i);
        const int64_t *point = front_point(&grasp->moves, i);
        struct archive_member *newcomer = front_solution(&grasp->newcomers, i);
        make_move(&grasp->archive, &grasp->visits[move->visit], move, newcomer);
        archive_assign_direction(&grasp->archive, newcomer, point);
        memcpy(front_point(&grasp->newcomers, i), point, grasp->moves.objectives * sizeof *point);
    }
}

static bool run_generation(struct grasp *grasp, struct error *error) {
    struct team *team = grasp->island->team;
    team_for(team, grasp->visit_count, 1 + grasp->visit_count / 256, visit_some, grasp);
    grasp->newcomers.count = 0;
    if (!pool_moves(grasp, error) || !front_extend(&grasp->newcomers, grasp->moves.count, error))
        return false;
    team_for(team, grasp->moves.count, 64, make_some, grasp);
    return must_stop(grasp->island->brake) ||
           (archive_admit(&grasp->archive, &grasp->newcomers, grasp->island->brake, error) &&
            seed_again(grasp, error));
}

static enum pareto_stop natural_stop(const struct grasp *grasp) {
    return grasp->is_complete                                          ? PARETO_PROOF
           : grasp->generations >= grasp->island->settings.generations ? PARETO_GENERATIONS
                                                                       : PARETO_RUNNING;
}

static bool advance(void *state, struct front_progress *progress, struct error *error) {
    struct grasp *grasp = state;
    if (is_seeding(grasp)) {
        progress->points = grasp->seeds.count;
        return seed_next_directions(grasp, error);
    }
    bool goes_further = !natural_stop(grasp); /* a checkpoint may be of a run that has ended */
    if (goes_further)
        plan_visits(grasp);
    bool is_exhausted = goes_further && grasp->visit_count == 0;
    if (goes_further && !is_exhausted) {
        if (!run_generation(grasp, error))
            return false;
        if (!must_stop(grasp->island->brake)) { /* or the generation may be unfinished */
            grasp->generations++;
            grasp->is_complete = grasp->visits[0].covered_all && grasp->archive.cell == 0;
        }
    }
    progress->generations = grasp->generations;
    progress->points = grasp->archive.members.count;
    progress->thinned = grasp->archive.cell > 0;
    progress->stop = is_exhausted ? PARETO_EXHAUSTED : natural_stop(grasp);
    return true;
}

static bool collect(void *state, struct front *front, struct error *error) {
    struct grasp *grasp = state;
    const struct front *members = &grasp->archive.members;
    if ((is_seeding(grasp) && !admit_seeds(grasp, error)) ||
        !front_extend(front, members->count, error))
        return false;
    memcpy(front->points, members->points, members->count * members->objectives * sizeof(int64_t));
    for (size_t i = 0; i < members->count; i++)
        memcpy(front_solution(front, i), items_of(&grasp->archive, member_at(grasp, i)),
               front->solution_size);
    return true;
}

const struct front_search grasp_search = {sizeof(struct grasp), open_grasp,  advance, collect,
                                          close_grasp,          .save = save};
