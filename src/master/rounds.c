#include "master/rounds.h"

#include "core/arrays.h"

#include <zlib.h>

/* How long a new plan waits for a node's memory, before the node takes fresh memory. */
static const double LONGEST_WAIT_FOR_MEMORY = 2;

bool rounds_open(struct dealt_rounds *rounds, struct error *error) {
    uint32_t ranks = rounds->comm->size, nodes = 0;
    for (uint32_t rank = 0; rank < ranks; rank++)
        nodes = max_u32(nodes, comm_node_of(rounds->comm, rank) + 1);
    if (!(NEW_ARRAY(rounds->states, ranks) && NEW_ARRAY(rounds->is_node_busy, nodes) &&
          NEW_ARRAY(rounds->paces, (size_t)ranks * LANES_PER_RANK)))
        return out_of_memory(error);
    if (!dealer_open(&rounds->dealer, SCHEDULE_DYNAMIC, NULL, ranks * LANES_PER_RANK, 0, NULL,
                     error))
        return false;
    rounds_survey(rounds);
    return true;
}

void rounds_close(struct dealt_rounds *rounds) {
    dealer_close(&rounds->dealer);
    free(rounds->states);
    free(rounds->is_node_busy);
    free(rounds->paces);
}

static void tell_all(const struct dealt_rounds *rounds, enum tag tag) {
    for (uint32_t rank = 0; rank < rounds->comm->size; rank++)
        comm_send(rounds->comm, rank, (int)tag, NULL, 0);
}

/* Those of the lane that take part in the round. A card counts as one. */
static uint32_t lane_threads(const struct dealt_rounds *rounds, uint32_t lane) {
    const struct proof_offer *offer = &rounds->ranks[lane / LANES_PER_RANK].offer;
    bool uses_card = offer->has_card && rounds->round.card_seconds > 0;
    if (lane % LANES_PER_RANK == GPU_LANE)
        return uses_card;
    if (rounds->round.thread_seconds == 0)
        return 0;
    return uses_card ? offer->threads_beside_card : offer->threads;
}

static struct lane_pace pace_of(const struct dealt_rounds *rounds, uint32_t lane) {
    uint32_t threads = lane_threads(rounds, lane);
    if (threads == 0)
        return (struct lane_pace){0};
    double guess = guessed_seconds(&rounds->round, lane % LANES_PER_RANK);
    return rounds->paces[lane].width ? rounds->paces[lane]
                                     : (struct lane_pace){threads / guess, .width = threads};
}

static void set_paces(struct dealt_rounds *rounds) {
    for (uint32_t lane = 0; rounds->record && lane < rounds->dealer.lane_count; lane++)
        dealer_set_pace(&rounds->dealer, lane, pace_of(rounds, lane));
}

static bool cores_hold_pieces(const struct dealt_rounds *rounds, uint32_t rank) {
    return rounds->dealer.leases.lanes[rank * LANES_PER_RANK + CPU_LANE].count > 0;
}

static bool uses_node_memory(const struct dealt_rounds *rounds, uint32_t rank) {
    return cores_hold_pieces(rounds, rank) && !rounds->states[rank].uses_old_memory;
}

static bool keeps_node_busy(const struct dealt_rounds *rounds, uint32_t rank) {
    return uses_node_memory(rounds, rank) && rounds->states[rank].plan != rounds->round.plan_number;
}

static void find_busy_nodes(struct dealt_rounds *rounds) {
    const struct comm *comm = rounds->comm;
    for (uint32_t rank = 0; rank < comm->size; rank++)
        rounds->is_node_busy[comm_node_of(comm, rank)] = false;
    for (uint32_t rank = 0; rank < comm->size; rank++)
        rounds->is_node_busy[comm_node_of(comm, rank)] |= keeps_node_busy(rounds, rank);
}

/* A silent rank may have left a table half built, or may wake and write into a later one. */
static void renew_memory(struct dealt_rounds *rounds, uint32_t node) {
    for (uint32_t rank = 0; rank < rounds->comm->size; rank++)
        if (comm_node_of(rounds->comm, rank) == node) {
            rounds->states[rank].uses_old_memory = true;
            comm_send(rounds->comm, rank, TAG_RENEW_MEMORY, NULL, 0);
        }
}

void rounds_survey(struct dealt_rounds *rounds) {
    struct proof_hardware all = {.node_threads = UINT32_MAX, .node_memory = SIZE_MAX};
    for (uint32_t rank = 0; rank < rounds->comm->size; rank++) {
        const struct proof_offer *offer = &rounds->ranks[rank].offer;
        bool is_absent = comm_presence(rounds->comm, rank) != PRESENT;
        dealer_set_absent(&rounds->dealer, rank, is_absent);
        if (is_absent && uses_node_memory(rounds, rank) && !rounds->ended)
            renew_memory(rounds, comm_node_of(rounds->comm, rank));
        if (is_absent)
            continue;
        all.threads += offer->threads;
        all.cards_may_come |= offer->card_may_come;
        all.node_threads = min_u32(all.node_threads, offer->node_threads);
        all.node_memory = min_u64(all.node_memory, offer->node_memory);
        if (offer->has_card && (all.cards++ == 0 || offer->card_memory < all.card_memory))
            all.card_memory = offer->card_memory;
    }
    rounds->hardware = all;
    find_busy_nodes(rounds);
    set_paces(rounds);
}

void rounds_review(struct dealt_rounds *rounds) {
    dealer_review(&rounds->dealer, rounds_age(rounds));
    if (rounds->has_reviewed_nodes || rounds_age(rounds) < LONGEST_WAIT_FOR_MEMORY)
        return;
    rounds->has_reviewed_nodes = true;
    for (uint32_t rank = 0; rank < rounds->comm->size; rank++)
        if (keeps_node_busy(rounds, rank))
            renew_memory(rounds, comm_node_of(rounds->comm, rank));
    find_busy_nodes(rounds);
}

void rounds_call_for_cards(struct dealt_rounds *rounds) {
    if (!rounds->wants_cards)
        tell_all(rounds, TAG_START_CARD);
    rounds->wants_cards = true;
}

static uint32_t checksum_of(const struct dealt_rounds *rounds, uint32_t seed, struct bytes bytes) {
    return rounds->is_saved ? (uint32_t)crc32_z(seed, bytes.start, bytes.size) : 0;
}

static void begin_plan(struct dealt_rounds *rounds, const struct round *round) {
    rounds->plan_checksum = checksum_of(rounds, round->kind, round->plan);
    rounds->plan_start = clock_seconds();
    rounds->dealer.next_review = 0;
    rounds->has_reviewed_nodes = false;
    find_busy_nodes(rounds);
    memset(rounds->paces, 0, (size_t)rounds->comm->size * LANES_PER_RANK * sizeof *rounds->paces);
}

void rounds_begin(struct dealt_rounds *rounds, const struct round *round) {
    bool has_new_plan = round->plan_number != rounds->round.plan_number;
    rounds->number++;
    rounds->round = *round;
    if (has_new_plan)
        begin_plan(rounds, round);
    memset(rounds->measured, 0, sizeof rounds->measured);
    if (!rounds->is_saved)
        proof_log_free(rounds->proof_log);
    uint64_t checksum =
        (uint64_t)rounds->plan_checksum << 32 | checksum_of(rounds, 0, round->orders);
    struct round_record *record = proof_log_next_round(rounds->proof_log, checksum, round->pieces);
    if ((rounds->out_of_memory = !record))
        return;
    rounds->record = record;
    set_paces(rounds);
    dealer_open_round(&rounds->dealer, round->pieces, &record->done);
}

/* A rank that still holds pieces in old memory gets no more, so that this stays true of all. */
static bool must_wait(struct dealt_rounds *rounds, uint32_t rank) {
    rounds->states[rank].uses_old_memory &= cores_hold_pieces(rounds, rank);
    return rounds->states[rank].uses_old_memory ||
           rounds->is_node_busy[comm_node_of(rounds->comm, rank)];
}

void rounds_supply(struct dealt_rounds *rounds, uint32_t lane) {
    const struct round *round = &rounds->round;
    uint32_t rank = lane / LANES_PER_RANK;
    if (lane % LANES_PER_RANK == CPU_LANE && must_wait(rounds, rank))
        return;
    struct lease lease = dealer_deal(&rounds->dealer, lane, rounds_age(rounds));
    if (span_size(lease.span) == 0)
        return;
    struct rank_in_rounds *state = &rounds->states[rank];
    if (state->plan != round->plan_number)
        comm_send(rounds->comm, rank, TAG_PLAN, round->plan.start, round->plan.size);
    if (state->round != rounds->number)
        comm_send(rounds->comm, rank, TAG_ORDERS, round->orders.start, round->orders.size);
    state->plan = round->plan_number;
    state->round = rounds->number;
    struct piece_order order = {lane % LANES_PER_RANK, lease.number, lane_threads(rounds, lane),
                                *round};
    order.round.pieces = lease.span;
    comm_send(rounds->comm, rank, TAG_PIECES, &order, sizeof order);
}

/* Findings without their span, or a span without its findings, must never reach a checkpoint. */
static bool record_findings(struct round_record *record, struct span finished,
                            const uint64_t *words, size_t count) {
    size_t before = record->findings.count;
    add_words(&record->findings, words, count);
    if (!record->findings.out_of_memory && span_set_add(&record->done, finished))
        return true;
    record->findings.count = before;
    return false;
}

bool rounds_hear(struct dealt_rounds *rounds, const struct message *message) {
    const struct piece_report *report = (const void *)message->body;
    const struct span finished = report->finished.span;
    uint32_t rank = message->from, lane = rank * LANES_PER_RANK + report->lane;
    enum verdict verdict = dealer_hear(&rounds->dealer, lane, report->finished, rounds_age(rounds));
    if (rounds->is_node_busy[comm_node_of(rounds->comm, rank)])
        find_busy_nodes(rounds);
    if (verdict == UNKNOWN_LEASE)
        return false;
    rounds->out_of_memory |= report->out_of_memory || rounds->dealer.leases.out_of_memory;
    if (verdict == VOID_LEASE || span_size(finished) == 0)
        return true;
    rounds->paces[lane] = report->pace;
    dealer_set_pace(&rounds->dealer, lane, pace_of(rounds, lane));
    if (verdict != ACCEPTED)
        return true;
    size_t words = (message->size - sizeof *report) / sizeof(uint64_t);
    rounds->out_of_memory |=
        !record_findings(rounds->record, finished, (const void *)(report + 1), words);
    rounds->measured[report->lane].pieces += (double)span_size(finished);
    rounds->measured[report->lane].seconds += report->seconds;
    if (report->lane == GPU_LANE) {
        rounds->states[rank].card_has_served = true;
        rounds->ranks[rank].backend = BACKEND_CUDA;
    }
    return true;
}

static double rate_of_all(const struct dealt_rounds *rounds) {
    double rate = 0;
    for (uint32_t lane = 0; lane < rounds->dealer.lane_count; lane++) {
        double pieces = rounds->measured[lane % LANES_PER_RANK].pieces,
               seconds = rounds->measured[lane % LANES_PER_RANK].seconds;
        rate += pieces > 0 && seconds > 0 ? lane_threads(rounds, lane) * pieces / seconds
                                          : pace_of(rounds, lane).rate;
    }
    return rate;
}

double rounds_finish(struct dealt_rounds *rounds, struct word_list *findings) {
    if (!rounds->record)
        return 0;
    add_words(findings, rounds->record->findings.words, rounds->record->findings.count);
    rounds->out_of_memory |= findings->out_of_memory;
    rounds->record = NULL;
    dealer_restart(&rounds->dealer);
    return (double)span_size(rounds->round.pieces) / rate_of_all(rounds);
}

void rounds_end(struct dealt_rounds *rounds) {
    if (rounds->number > 0 && !rounds->ended)
        tell_all(rounds, TAG_PROOF_OVER);
    rounds->ended = true;
}
