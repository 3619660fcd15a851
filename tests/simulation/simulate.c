/* Runs seeded histories of faults, and checks each against the same work on one sound rank.
 *
 *   simulate FIRST COUNT    those seeds; one that fails repeats exactly
 *   simulate cost RANKS     what a report costs the real master, among so many ranks */
#include "core/hash.h"
#include "simulation/history.h"

#include <inttypes.h>
#include <stdio.h>

/* The limits that docs/failures.md keeps to. */
static const double LONGEST_DELAY = 10, LONGEST_WITHOUT_MASTER = 60;

static const double LAST_MOMENTS = 0.5; /* before the answer, when a rank has said all it had to */

enum { MOST_RANKS = 1000 };

static bool one_in(struct dice *dice, int odds) {
    return roll(dice, 1, odds) == 1;
}

static struct work draw_work(struct dice *dice, uint64_t seed, uint32_t ranks) {
    struct work work = {one_in(dice, 8) ? roll(dice, SWEEP, FRONT)
                                        : roll(dice, 0, SEARCH_AND_PROOF),
                        seed, .target = NO_TARGET};
    work.iteration_seconds = one_in(dice, 8) ? 0.02 : 0.002;
    work.epoch_size = roll(dice, 1, 12 * (int64_t)ranks);
    work.iterations = roll(dice, 1, 10 * (int64_t)work.epoch_size + 40 * (int64_t)ranks);
    work.iterations = work.kind == LEARNING_SEARCH ? min_u64(work.iterations, 30 * work.epoch_size)
                                                   : work.iterations;
    work.plan_size = 8 * roll(dice, 1, ranks <= 16 && one_in(dice, 32) ? 300000 : 1500);
    if (work.kind < PROOF && one_in(dice, 4)) /* which about two iterations reach */
        work.target = (int64_t)(0x1p39 * (1 - 2.0 / ((double)work.iterations + 2)));
    work.schedule = one_in(dice, 6) ? SCHEDULE_STATIC : SCHEDULE_DYNAMIC;
    work.hardware = (struct hardware_options){BACKEND_THREADS, .threads = roll(dice, 1, 2)};
    return work;
}

static void draw_cards(struct dice *dice, struct history *drawn) {
    bool is_asked_for = one_in(dice, 2);
    drawn->work.hardware.backend = is_asked_for ? BACKEND_CUDA : BACKEND_AUTO;
    if (one_in(dice, 3))
        drawn->work.hardware.threads = 0;
    for (struct simulated_rank *rank = drawn->ranks; rank < drawn->ranks + drawn->rank_count;
         rank++) {
        rank->has_card = is_asked_for || one_in(dice, 2);
        rank->card_fault =
            one_in(dice, (int)drawn->rank_count) ? roll(dice, CARD_BREAKS, CARD_LIES) : SOUND_CARD;
        rank->failing_launch = roll(dice, 1, 8);
    }
}

/* Work for cards alone waits for ever if the last one hangs. */
static bool keeps_a_card_if_any(const struct history *drawn) {
    return drawn->work.hardware.backend == BACKEND_THREADS ||
           (drawn->work.hardware.backend == BACKEND_CUDA &&
            drawn->ranks[MASTER].card_fault == SOUND_CARD);
}

/* A fault comes at any of the steps that the rank takes when nothing goes wrong. With no thread for
 * heartbeats, only those from the search on can be survived. */
static void draw_faults(struct dice *dice, struct history *drawn, const struct history *calm) {
    drawn->faults = one_in(dice, 3) ? roll(dice, 2, 4) : 1;
    for (uint32_t fault = 0; fault < drawn->faults; fault++) {
        bool hits_master = drawn->allows_threads && one_in(dice, 16);
        uint32_t number = hits_master ? MASTER : roll(dice, 1, drawn->rank_count - 1);
        struct simulated_rank *rank = &drawn->ranks[number];
        rank->fault = roll(dice, DIES, CRAWLS);
        if (rank->fault == HANGS && !keeps_a_card_if_any(drawn))
            rank->fault = FREEZES;
        rank->fault_step = roll(dice, 0, (int64_t)calm->ranks[number].steps);
        rank->stall_seconds = (double)roll(dice, 1, 800) / 100;
        rank->holds_mail = one_in(dice, 2);
        rank->takes_node = one_in(dice, 4);
    }
    drawn->delay_odds = one_in(dice, 4) ? 20 * drawn->rank_count : 0;
    drawn->duplicate_odds = one_in(dice, 2) ? 8 : 0;
}

static bool is_gone(const struct simulated_rank *rank) {
    return rank->was_hit && (rank->fault == DIES || rank->fault == FREEZES);
}

static bool is_in_trouble(const struct simulated_rank *rank) {
    return is_gone(rank) || (rank->was_hit && (rank->fault == STALLS || rank->fault == HANGS));
}

static const char *judge_survivors(const struct history *run) {
    const struct simulated_rank *master = run->ranks;
    bool has_losses = false, lists_any = memchr(run->listed_as_lost, true, run->rank_count);
    for (const struct simulated_rank *rank = master; rank < master + run->rank_count; rank++) {
        has_losses |= is_in_trouble(rank);
        if (!is_gone(master) && run->listed_as_lost[rank->number] && !is_in_trouble(rank))
            return "a sound rank was listed as lost";
        if (is_gone(rank) && !is_gone(master) && run->work.kind <= SEARCH_AND_PROOF &&
            rank->hit_at < run->answer.given_at - LAST_MOMENTS &&
            !run->listed_as_lost[rank->number] && !run->delay_odds && run->faults == 1 &&
            !lists_any)
            return "a lost rank was not listed";
        if (is_gone(master) && !is_in_trouble(rank) &&
            rank->ended_at > master->hit_at + LONGEST_WITHOUT_MASTER)
            return "a rank waited too long for a lost master";
        if (!is_gone(master) && !is_in_trouble(rank) && !rank->ok)
            return rank->error.message;
    }
    if (!is_gone(master) && master->ended_at > FROZEN_SECONDS)
        return "the master waited for a rank to wake";
    if (!has_losses &&
        (master->ending != ENDED_UNDISTURBED || (run->unread > 0 && !run->duplicate_odds)))
        return "a job with no loss did not end cleanly";
    return NULL;
}

/* A card's error that no replay has caught may change the answer, and nothing can tell. */
static const char *judge_answer(const struct history *run, struct answer expected) {
    bool has_card_left = false, searches_on_cards = run->work.hardware.backend == BACKEND_CUDA;
    if (!run->ranks[MASTER].ok || !run->answer.was_given)
        return "there is no answer";
    for (const struct simulated_rank *rank = run->ranks; rank < run->ranks + run->rank_count;
         rank++) {
        if (rank->has_erred &&
            (!run->listed_as_lying[rank->number] || run->answer.stop == STOP_GPU))
            return NULL;
        has_card_left |= rank->card_fault == SOUND_CARD && !is_in_trouble(rank);
    }
    if (run->answer.stop == STOP_GPU)
        return searches_on_cards && !has_card_left ? NULL : "it stopped with hardware left";
    bool is_same = run->answer.value == expected.value && run->answer.stop == expected.stop &&
                   run->answer.digest == expected.digest;
    return is_same ? NULL : "the answer has changed";
}

/* For one rank or node that dies or freezes. Its work falls to the others. */
static const char *judge_time(const struct history *run, const struct history *calm) {
    uint32_t gone = 0;
    double hit_at = -1;
    for (const struct simulated_rank *rank = run->ranks; rank < run->ranks + run->rank_count;
         rank++) {
        if (rank->card_fault ||
            (rank->was_hit && (!is_gone(rank) || (gone > 0 && rank->hit_at != hit_at))))
            return NULL;
        gone += rank->was_hit;
        hit_at = rank->was_hit ? rank->hit_at : hit_at;
    }
    double stretch = (double)run->rank_count / (run->rank_count - gone);
    bool is_timely = run->delay_odds || run->work.hardware.backend != BACKEND_THREADS ||
                     run->ranks->ended_at < stretch * calm->ranks->ended_at + LONGEST_DELAY;
    return is_timely ? NULL : "a loss delayed the end too long";
}

static const char *run_and_judge(struct history *run, const struct history *calm,
                                 struct answer expected) {
    if (!history_run(run))
        return "it hangs";
    const char *flaw = run->flaw ? run->flaw : judge_survivors(run);
    if (flaw || is_gone(run->ranks))
        return flaw;
    return (flaw = judge_answer(run, expected)) ? flaw : judge_time(run, calm);
}

struct tally {
    uint64_t by_fault[CRAWLS + 1], masters, lies, most_ranks;
};

static void add_to_tally(struct tally *tally, const struct history *run) {
    for (uint32_t rank = 0; rank < run->rank_count; rank++) {
        tally->by_fault[run->ranks[rank].fault] += run->ranks[rank].was_hit;
        tally->lies += run->listed_as_lying[rank];
    }
    tally->masters += is_gone(run->ranks);
    tally->most_ranks = max_u64(tally->most_ranks, run->rank_count);
}

static void describe(const struct history *run, uint64_t seed, const char *flaw) {
    static const char *const faults[] = {"is sound", "dies",   "freezes",
                                         "hangs",    "stalls", "crawls"};
    printf("Seed %" PRIu64
           ": %s\nWork %d, schedule %d, backend %d, %u ranks, %u to a node; stop %d at %.2f s\n",
           seed, flaw, run->work.kind, run->work.schedule, run->work.hardware.backend,
           run->rank_count, run->ranks_per_node, run->answer.stop, run->answer.given_at);
    for (const struct simulated_rank *rank = run->ranks; rank < run->ranks + run->rank_count;
         rank++)
        if (rank->was_hit || rank->card_fault || rank->number == MASTER)
            printf("Rank %u %s at %.3f s, has card fault %d, and ends at %.2f s\n", rank->number,
                   faults[rank->was_hit ? rank->fault : NO_FAULT], rank->hit_at, rank->card_fault,
                   rank->ended_at);
}

static bool try_seed(uint64_t seed, struct tally *tally) {
    struct dice dice = {hash_mix(seed, 0)};
    uint32_t ranks = seed % 500 == 0 ? MOST_RANKS : roll(&dice, 2, one_in(&dice, 20) ? 64 : 8);
    uint32_t ranks_per_node = roll(&dice, 1, 8);
    struct work work = draw_work(&dice, seed, ranks);
    struct history alone, calm, run;
    history_create(&alone, work, 1, 1);
    alone.work.iteration_seconds /= ranks; /* or it would seem to hang */
    history_create(&calm, work, ranks, ranks_per_node);
    history_create(&run, work, ranks, ranks_per_node);
    const char *flaw = history_run(&alone) && alone.answer.was_given ? NULL : "one rank fails";
    if (work.kind <= SEARCH_AND_PROOF && one_in(&dice, 3))
        draw_cards(&dice, &run);
    run.allows_threads = calm.allows_threads = work.kind >= PROOF || !one_in(&dice, 8);
    flaw = flaw ? flaw : run_and_judge(&calm, &calm, alone.answer);
    draw_faults(&dice, &run, &calm);
    flaw = flaw ? flaw : run_and_judge(&run, &calm, alone.answer);
    if (flaw)
        describe(run.ranks->steps ? &run : &calm, seed, flaw);
    add_to_tally(tally, &run);
    history_destroy(&alone);
    history_destroy(&calm);
    history_destroy(&run);
    return !flaw;
}

static int try_seeds(uint64_t first, uint64_t count) {
    struct tally tally = {{0}};
    for (uint64_t seed = first; seed < first + count; seed++)
        if (!try_seed(seed, &tally))
            return EXIT_FAILURE;
    printf("%" PRIu64 " histories on up to %" PRIu64 " ranks. Ranks: %" PRIu64 " died, %" PRIu64
           " froze, %" PRIu64 " hung, %" PRIu64 " stalled, %" PRIu64
           " crawled. Masters lost: %" PRIu64 ". Wrong answers of cards caught: %" PRIu64 ".\n",
           count, tally.most_ranks, tally.by_fault[DIES], tally.by_fault[FREEZES],
           tally.by_fault[HANGS], tally.by_fault[STALLS], tally.by_fault[CRAWLS], tally.masters,
           tally.lies);
    return EXIT_SUCCESS;
}

/* Two runs of unlike length, so that the start and the end cancel out. */
static int measure_master(uint32_t ranks) {
    const double iteration_seconds = 0.02, lengths[] = {2, 8};
    double used[2], reports[2], ends[2];
    for (int i = 0; i < 2; i++) {
        struct work work = {PLAIN_SEARCH,
                            1,
                            (uint64_t)(ranks * lengths[i] / iteration_seconds),
                            iteration_seconds,
                            .plan_size = 8,
                            NO_TARGET,
                            .hardware = {BACKEND_SERIAL}};
        struct history run;
        history_create(&run, work, ranks, 8);
        run.ranks[MASTER].process = (struct process){.is_timed = true};
        if (!history_run(&run) || !run.ranks[MASTER].ok)
            return EXIT_FAILURE;
        used[i] = run.ranks[MASTER].process.real_seconds;
        reports[i] = (double)run.answer.reports;
        ends[i] = run.answer.given_at;
        history_destroy(&run);
    }
    double seconds = ends[1] - ends[0], busy = (used[1] - used[0]) / seconds;
    double rate = (reports[1] - reports[0]) / seconds;
    printf("%u ranks: %.0f reports a second, %.2f microseconds each, %.1f%% of a core; %.3f s more "
           "to start and end\n",
           ranks, rate, 1e6 * busy / rate, 100 * busy, used[0] - busy * ends[0]);
    return EXIT_SUCCESS;
}

int main(int count, char **words) {
    if (count != 3)
        return EXIT_FAILURE;
    uint64_t number = strtoull(words[2], NULL, 10);
    return strcmp(words[1], "cost") == 0 ? measure_master((uint32_t)number)
                                         : try_seeds(strtoull(words[1], NULL, 10), number);
}
