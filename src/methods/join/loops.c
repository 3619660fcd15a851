/* Both loops read the table at random places. So they work in batches, and ask for each place a
 * whole batch before they use it. */
#include "methods/join/loops.h"

#include "methods/join/subsets.h"

#include <stdatomic.h>
#include <string.h>

enum { BATCH = 256, HELD_QUERIES = 2 * BATCH };

static void link_entry(struct bucket *bucket, uint32_t *entry, uint32_t link, uint32_t bits) {
    _Atomic uint64_t *word = (_Atomic uint64_t *)bucket;
    uint64_t before = atomic_load_explicit(word, memory_order_relaxed), after;
    do {
        struct bucket seen;
        memcpy(&seen, &before, sizeof seen);
        entry[0] = seen.link;
        memcpy(&after, &(struct bucket){link, seen.filter | bits}, sizeof after);
    } while (!atomic_compare_exchange_weak_explicit(word, &before, after, memory_order_relaxed,
                                                    memory_order_relaxed));
}

SHARED_INLINE void insert_entries(uint32_t width, const struct join_plan *plan,
                                  struct join_table table, struct span entries) {
    struct numbering side = numbering_of(plan, &plan->entries);
    struct subset subset = {0};
    int32_t sum[WIDE];
    uint32_t places[WIDE / 4];
    struct cell cells[BATCH];
    find_subset(width, side, plan->entries.empty, entries.first, &subset, sum);
    for (uint64_t first = entries.first; first < entries.end; first += BATCH) {
        uint64_t count = min_u64(entries.end - first, BATCH);
        uint32_t *words = table.entries + first * (width / 4);
        for (uint64_t i = 0; i < count; i++) {
            cells[i] = own_cell(width, plan, sum);
            __builtin_prefetch(bucket_of(table, cells[i]), 1);
            find_places(width, plan, sum, places);
            sign(width, plan, places, cells[i], words + i * (width / 4));
            if (first + i + 1 < entries.end)
                next_subset(width, side, &subset, sum);
        }
        for (uint64_t i = 0; i < count; i++)
            link_entry(bucket_of(table, cells[i]), words + i * (width / 4),
                       (uint32_t)(first + i + 1), filter_bits(plan, cells[i]));
    }
}

struct probe {
    struct cell cell;
    uint32_t query; /* its place among those that are held */
};

/* A probe that is following a chain. Word 0 of its signature has its link. */
struct follower {
    uint32_t query, words[WIDE / 4];
};

struct probe_batch {
    const struct workplace *workplace;
    uint32_t places[HELD_QUERIES][WIDE / 4];
    uint64_t numbers[HELD_QUERIES];
    struct probe probes[BATCH];
    struct follower followers[BATCH];
};

SHARED_INLINE const uint32_t *entry_at(uint32_t width, struct join_table table, uint32_t link) {
    return table.entries + (size_t)(link - (link > 0)) * (width / 4);
}

static bool is_called_off(const struct probe_batch *batch) {
    return batch->workplace->must_stop(batch->workplace->context);
}

SHARED_INLINE void run_probes(uint32_t width, const struct join_plan *plan, struct join_table table,
                              struct probe_batch *batch, uint32_t count, struct matches *matches) {
    uint16_t alive[BATCH];
    uint32_t hits = 0;
    for (uint32_t i = 0; i < count; i++) {
        struct cell cell = batch->probes[i].cell;
        uint32_t link = first_link(plan, *bucket_of(table, cell), cell);
        __builtin_prefetch(entry_at(width, table, link));
        batch->followers[hits].words[0] = link;
        alive[hits] = (uint16_t)i;
        hits += link != 0;
    }
    for (uint32_t hit = 0; hit < hits; hit++) {
        struct probe probe = batch->probes[alive[hit]];
        batch->followers[hit].query = probe.query;
        sign(width, plan, batch->places[probe.query], probe.cell, batch->followers[hit].words);
        alive[hit] = (uint16_t)hit;
    }
    for (uint32_t left = 0; hits > 0 && !is_called_off(batch); hits = left, left = 0)
        for (uint32_t i = 0; i < hits; i++) {
            struct follower *follower = &batch->followers[alive[i]];
            const uint32_t *entry = entry_at(width, table, follower->words[0]);
            if (may_match(width, follower->words, entry))
                matches_offer(matches, batch->numbers[follower->query], follower->words[0] - 1);
            follower->words[0] = entry[0];
            __builtin_prefetch(entry_at(width, table, entry[0]));
            alive[left] = alive[i];
            left += entry[0] != 0;
        }
}

/* It stops early if the value to beat rises, and returns the first query that it has not run. */
SHARED_INLINE uint64_t run_queries(uint32_t width, const struct workplace *workplace,
                                   struct join_table table, struct span queries,
                                   struct matches *matches) {
    const struct join_plan *plan = matches->plan;
    struct numbering side = numbering_of(plan, &plan->queries);
    struct subset subset = {0};
    struct probe_batch batch;
    int32_t empty[WIDE], sum[WIDE];
    uint32_t steps[WIDE], held = 0, count = 0;
    int64_t to_beat = matches->later_to_beat;
    batch.workplace = workplace;
    empty_query(plan, to_beat, empty);
    if (empty[COST_LANE] < 0)
        return queries.end;
    find_subset(width, side, empty, queries.first, &subset, sum);
    for (;; next_subset(width, side, &subset, sum)) {
        if (sum[COST_LANE] >= 0) {
            struct probe probe = {own_cell(width, plan, sum), held++ % HELD_QUERIES};
            uint32_t movable = plan_steps(width, plan, sum, steps, 1);
            find_places(width, plan, sum, batch.places[probe.query]);
            batch.numbers[probe.query] = queries.first;
            do {
                if (count == BATCH) {
                    run_probes(width, plan, table, &batch, count, matches);
                    count = 0;
                    if (is_called_off(&batch))
                        return queries.end;
                }
                __builtin_prefetch(bucket_of(table, probe.cell));
                batch.probes[count++] = probe;
            } while (next_cell(plan, movable, UINT32_MAX, steps, 1, &probe.cell));
        }
        if (++queries.first == queries.end || matches->later_to_beat != to_beat)
            break;
    }
    run_probes(width, plan, table, &batch, count, matches);
    return queries.first;
}

static void insert(const struct join_plan *plan, struct join_table table, struct span entries) {
    if (plan->width == NARROW)
        insert_entries(NARROW, plan, table, entries);
    else
        insert_entries(WIDE, plan, table, entries);
}

static void query(const struct workplace *workplace, struct join_table table, struct span queries,
                  struct matches *matches) {
    while (queries.first < queries.end)
        queries.first = matches->plan->width == NARROW
                            ? run_queries(NARROW, workplace, table, queries, matches)
                            : run_queries(WIDE, workplace, table, queries, matches);
}

const struct join_loops VARIANT = {insert, query};
