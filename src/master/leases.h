/* Who holds which range. A range is dealt again when its lane gives it back, falls silent, or is
 * much slower than another would be. Whichever report comes first then counts. */
#pragma once

#include "master/span_set.h"
#include "worker/protocol.h"

struct held_lease {
    struct lease lease;
    double patience;  /* times the usual */
    bool is_relieved; /* another lane has the range too, or will get it */
    bool is_void;     /* its report no longer counts */
};

struct lane_leases {
    uint32_t count;
    struct held_lease held[RANGES_AHEAD];
    double last_progress;
};

struct leases {
    uint32_t lane_count;
    struct lane_leases *lanes;
    uint64_t granted, live; /* the latter are out, and not relieved */
    struct span *returned;  /* to be dealt again; the lowest is last */
    size_t returned_count, returned_room;
    uint32_t *late_lanes, late_count; /* the candidates for a second holder */
    bool out_of_memory;
};

/** Call leases_close either way. */
bool leases_open(struct leases *leases, uint32_t lane_count);
void leases_close(struct leases *leases);

struct lease leases_grant(struct leases *leases, uint32_t lane, struct span span, double now);

enum verdict {
    UNKNOWN_LEASE, /* the report has come before */
    VOID_LEASE,
    SUPERSEDED, /* others have done some of it */
    ACCEPTED
};

/** Ends the lease. If its finished part is accepted, the caller adds that to `done`. What is then
 * left of it is dealt again. */
enum verdict leases_end(struct leases *leases, uint32_t lane, struct lease finished,
                        const struct span_set *done, double now);

/** Has the lane's ranges dealt again. Its reports may still count. */
void leases_relieve(struct leases *leases, uint32_t lane);

/** Likewise, but they do not. */
void leases_revoke(struct leases *leases, uint32_t lane);

/** No range that is out, or has come back, matters any more. */
void leases_void_all(struct leases *leases);

/** The lowest range that has come back, for the caller to cut from; or NULL. */
struct span *leases_returned(struct leases *leases, const struct span_set *done);

/** Whether a lane of that pace would have ended the range several times over by now. */
bool is_late(const struct lane_leases *holder, const struct held_lease *held, struct lane_pace pace,
             double slack, double now);

/** Grants `lane` a late lane's range that it would end much sooner, or else an empty one. */
struct lease leases_take_over(struct leases *leases, uint32_t lane, struct lane_pace pace,
                              const struct span_set *done, double slack, double now);

/** Whether a lane of the rank holds a range that is void, or begins before `first`. */
bool holds_outdated(const struct leases *leases, uint32_t rank, uint64_t first);
