#include "methods/join/timing.h"

#include "methods/join/planner.h"
#include "methods/join/table.h"

/* First guesses, for one core and for one large card. Those for a core also make the nominal
 * seconds by which a prover is chosen, so a change to them needs a new revision. */
static const double THREAD_PROBE_SECONDS = 1.5e-8, THREAD_ENTRY_SECONDS = 5e-8;
static const double CARD_PROBE_SECONDS = 5e-11, CARD_ENTRY_SECONDS = 1.3e-10;
static const double PASS_SECONDS[POOLS] = {2e-4, 2e-3, 3e-3};

/* Threads that would add less than this to the cards' speed are of more use to the search. */
static const double WORTHWHILE_HELP = 0.2;

static const double WEIGHT_OF_GUESS = 0.02; /* in seconds of measurement */
static const double MEMORY_OF_RECORD = 0.9;

static double speed_by(struct track_record record) {
    return (record.foretold + WEIGHT_OF_GUESS) / (record.measured + WEIGHT_OF_GUESS);
}

static double probes_per_second(const struct timing *timing, enum hardware_pool pool) {
    double threads = timing->hardware.threads / THREAD_PROBE_SECONDS * speed_by(timing->threads);
    double cards = timing->hardware.cards / CARD_PROBE_SECONDS * speed_by(timing->cards);
    return (pool != ON_CARDS ? threads : 0) + (pool != ON_THREADS ? cards : 0);
}

double seconds_for(const struct timing *timing, enum hardware_pool pool, double work) {
    return work / probes_per_second(timing, pool);
}

static void add_to_record(struct track_record *record, double expected, double seconds) {
    *record =
        (struct track_record){record->measured * MEMORY_OF_RECORD + seconds,
                              record->foretold * MEMORY_OF_RECORD + expected * speed_by(*record)};
}

void record_time(struct timing *timing, enum hardware_pool pool, double work, double seconds) {
    double expected = seconds_for(timing, pool, work);
    if (pool != ON_CARDS)
        add_to_record(&timing->threads, expected, seconds);
    if (pool != ON_THREADS)
        add_to_record(&timing->cards, expected, seconds);
}

void set_guesses(struct round *round, enum hardware_pool pool, double query_work) {
    round->thread_seconds = pool != ON_CARDS ? query_work * THREAD_PROBE_SECONDS : 0;
    round->card_seconds = pool != ON_THREADS ? query_work * CARD_PROBE_SECONDS : 0;
}

/* Every node and every card builds a table of its own. INFINITY if the pool cannot. */
static double build_seconds(struct proof_hardware hardware, enum hardware_pool pool, double entries,
                            uint32_t width) {
    if (entries > MOST_ENTRIES)
        return INFINITY;
    uint64_t bytes = table_bytes((uint64_t)entries, width);
    if ((pool != ON_CARDS && (hardware.threads == 0 || bytes > hardware.node_memory)) ||
        (pool != ON_THREADS && (hardware.cards == 0 || bytes > hardware.card_memory)))
        return INFINITY;
    return entries * (pool == ON_CARDS ? CARD_ENTRY_SECONDS
                                       : THREAD_ENTRY_SECONDS / max_u32(hardware.node_threads, 1));
}

struct pass_estimate estimate_split(const struct timing *timing, const struct census *census,
                                    uint32_t tabled, double query_work, uint32_t width) {
    struct split_sizes split = census->splits[tabled];
    struct pass_estimate best = {tabled, ON_THREADS, INFINITY, INFINITY};
    bool threads_help = probes_per_second(timing, ON_THREADS) >=
                        WORTHWHILE_HELP * probes_per_second(timing, ON_CARDS);
    for (enum hardware_pool pool = ON_THREADS; pool < (threads_help ? POOLS : ON_BOTH); pool++) {
        double build = build_seconds(timing->hardware, pool, split.entries, width);
        if (isinf(build) || build > timing->longest_build)
            continue;
        double seconds =
            PASS_SECONDS[pool] + build + seconds_for(timing, pool, split.queries * query_work);
        if (seconds < best.seconds)
            best = (struct pass_estimate){tabled, pool, build, seconds};
    }
    return best;
}

struct pass_estimate estimate_pass(const struct timing *timing, const struct census *census,
                                   double query_work, uint32_t width) {
    struct pass_estimate best = {0, ON_THREADS, INFINITY, INFINITY};
    for (uint32_t tabled = 0; census->count <= MOST_FLIPS && tabled <= census->count; tabled++) {
        if (!is_split(census, tabled))
            continue;
        struct pass_estimate estimate = estimate_split(timing, census, tabled, query_work, width);
        best = estimate.seconds < best.seconds ? estimate : best;
    }
    return best;
}
