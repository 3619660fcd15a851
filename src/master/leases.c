#include "master/leases.h"

#include "core/arrays.h"

/* Each further holder of a range gets more patience, as the work may really be that long. */
static const double LATENESS = 4, PATIENCE_GROWTH = 8;

bool leases_open(struct leases *leases, uint32_t lane_count) {
    *leases = (struct leases){.lane_count = lane_count};
    return NEW_ARRAY(leases->lanes, lane_count) && NEW_ARRAY(leases->late_lanes, lane_count);
}

void leases_close(struct leases *leases) {
    free(leases->lanes);
    free(leases->late_lanes);
    free(leases->returned);
    *leases = (struct leases){0};
}

struct lease leases_grant(struct leases *leases, uint32_t lane, struct span span, double now) {
    struct lane_leases *holder = &leases->lanes[lane];
    struct lease lease = {++leases->granted, span};
    if (holder->count == 0)
        holder->last_progress = now;
    holder->held[holder->count++] = (struct held_lease){lease, .patience = 1};
    leases->live++;
    return lease;
}

static void put_back(struct leases *leases, struct span span) {
    if (span_size(span) == 0 ||
        (leases->out_of_memory |=
         !GROW(leases->returned, leases->returned_room, leases->returned_count + 1)))
        return;
    size_t place = leases->returned_count++;
    for (; place > 0 && leases->returned[place - 1].first < span.first; place--)
        leases->returned[place] = leases->returned[place - 1];
    leases->returned[place] = span;
}

/* True if it was not relieved already. */
static bool relieve(struct leases *leases, struct held_lease *held) {
    bool was_live = !held->is_relieved;
    leases->live -= was_live;
    held->is_relieved = true;
    return was_live;
}

static bool is_untouched(const struct span_set *done, struct span span) {
    return span_size(span_set_gap(done, span)) == span_size(span);
}

/* What a range has found cannot be split, so a report counts wholly or not at all. */
enum verdict leases_end(struct leases *leases, uint32_t lane, struct lease finished,
                        const struct span_set *done, double now) {
    struct lane_leases *holder = &leases->lanes[lane];
    struct held_lease *held = holder->held, *end = held + holder->count;
    while (held < end && held->lease.number != finished.number)
        held++;
    if (held == end)
        return UNKNOWN_LEASE;
    enum verdict verdict = held->is_void                       ? VOID_LEASE
                           : is_untouched(done, finished.span) ? ACCEPTED
                                                               : SUPERSEDED;
    struct span rest = held->lease.span;
    rest.first = verdict == ACCEPTED ? finished.span.end : rest.first;
    if (relieve(leases, held))
        put_back(leases, rest);
    *held = holder->held[--holder->count];
    holder->last_progress = now;
    return verdict;
}

void leases_relieve(struct leases *leases, uint32_t lane) {
    struct lane_leases *holder = &leases->lanes[lane];
    for (struct held_lease *held = holder->held; held < holder->held + holder->count; held++)
        if (relieve(leases, held))
            put_back(leases, held->lease.span);
}

static void make_void(struct leases *leases, uint32_t lane) {
    struct lane_leases *holder = &leases->lanes[lane];
    for (struct held_lease *held = holder->held; held < holder->held + holder->count; held++) {
        relieve(leases, held);
        held->is_void = true;
    }
}

void leases_revoke(struct leases *leases, uint32_t lane) {
    leases_relieve(leases, lane);
    make_void(leases, lane);
}

void leases_void_all(struct leases *leases) {
    for (uint32_t lane = 0; lane < leases->lane_count; lane++)
        make_void(leases, lane);
    leases->returned_count = leases->late_count = 0;
}

struct span *leases_returned(struct leases *leases, const struct span_set *done) {
    for (; leases->returned_count > 0; leases->returned_count--) {
        struct span *lowest = &leases->returned[leases->returned_count - 1];
        if (span_size(span_set_gap(done, *lowest)) > 0)
            return lowest;
    }
    return NULL;
}

bool is_late(const struct lane_leases *holder, const struct held_lease *held, struct lane_pace pace,
             double slack, double now) {
    if (held->is_relieved || pace.latency == 0)
        return false;
    double needed = fmax((double)span_size(held->lease.span) / pace.rate, pace.latency);
    return now - holder->last_progress > held->patience * (slack + LATENESS * needed);
}

/* It goes whole, or a part of it could supersede the first holder's report of all. */
struct lease leases_take_over(struct leases *leases, uint32_t lane, struct lane_pace pace,
                              const struct span_set *done, double slack, double now) {
    for (uint32_t place = 0; place < leases->late_count; place++) {
        struct lane_leases *holder = &leases->lanes[leases->late_lanes[place]];
        for (struct held_lease *held = holder->held; held < holder->held + holder->count; held++) {
            if (leases->late_lanes[place] == lane || !is_late(holder, held, pace, slack, now))
                continue;
            relieve(leases, held);
            if (is_untouched(done, held->lease.span)) {
                struct lane_leases *heir = &leases->lanes[lane];
                struct lease lease = leases_grant(leases, lane, held->lease.span, now);
                heir->held[heir->count - 1].patience = held->patience * PATIENCE_GROWTH;
                return lease;
            }
            put_back(leases, held->lease.span);
        }
    }
    return (struct lease){0};
}

bool holds_outdated(const struct leases *leases, uint32_t rank, uint64_t first) {
    for (uint32_t kind = 0; kind < LANES_PER_RANK; kind++) {
        const struct lane_leases *holder = &leases->lanes[rank * LANES_PER_RANK + kind];
        for (uint32_t slot = 0; slot < holder->count; slot++)
            if (holder->held[slot].is_void || holder->held[slot].lease.span.first < first)
                return true;
    }
    return false;
}
