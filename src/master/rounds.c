#include "master/rounds.h"

#include "core/arrays.h"

#include <zlib.h>

bool rounds_open(struct dealt_rounds *rounds, struct error *error) {
    size_t ranks = rounds->comm->size;
    rounds_survey(rounds);
    return (NEW_ARRAY(rounds->sent, ranks) && NEW_ARRAY(rounds->paces, ranks * LANES_PER_RANK)) ||
           out_of_memory(error);
}

void rounds_close(struct dealt_rounds *rounds) {
    dealer_close(&rounds->dealer);
    free(rounds->sent);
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

void rounds_survey(struct dealt_rounds *rounds) {
    struct proof_hardware all = {.node_threads = UINT32_MAX, .node_memory = SIZE_MAX};
    for (uint32_t rank = 0; rank < rounds->comm->size; rank++) {
        const struct proof_offer *offer = &rounds->ranks[rank].offer;
        all.threads += offer->threads;
        all.cards_may_come |= offer->card_may_come;
        all.node_threads = min_u32(all.node_threads, offer->node_threads);
        all.node_memory = min_u64(all.node_memory, offer->node_memory);
        if (offer->has_card && (all.cards++ == 0 || offer->card_memory < all.card_memory))
            all.card_memory = offer->card_memory;
    }
    rounds->hardware = all;
    set_paces(rounds);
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
    memset(rounds->paces, 0, (size_t)rounds->comm->size * LANES_PER_RANK * sizeof *rounds->paces);
}

void rounds_begin(struct dealt_rounds *rounds, const struct round *round) {
    struct dealer *dealer = &rounds->dealer;
    if (round->plan_number != rounds->round.plan_number)
        begin_plan(rounds, round);
    rounds->number++;
    rounds->round = *round;
    memset(rounds->measured, 0, sizeof rounds->measured);
    if (!rounds->is_saved)
        proof_log_free(rounds->proof_log);
    uint64_t checksum =
        (uint64_t)rounds->plan_checksum << 32 | checksum_of(rounds, 0, round->orders);
    struct round_record *record = proof_log_next_round(rounds->proof_log, checksum, round->pieces);
    dealer_close(dealer);
    rounds->out_of_memory =
        !record || !dealer_open(dealer, SCHEDULE_DYNAMIC, NULL, rounds->comm->size * LANES_PER_RANK,
                                round->pieces.end, &record->done, &(struct error){0});
    if (rounds->out_of_memory)
        return;
    rounds->record = record;
    set_paces(rounds);
    dealer_open_round(dealer, round->pieces);
}

void rounds_supply(struct dealt_rounds *rounds, uint32_t lane) {
    const struct round *round = &rounds->round;
    struct span span = dealer_deal(&rounds->dealer, lane, clock_seconds() - rounds->plan_start);
    if (span_size(span) == 0)
        return;
    uint32_t rank = lane / LANES_PER_RANK;
    struct sent_to_rank *sent = &rounds->sent[rank];
    if (sent->plan != round->plan_number)
        comm_send(rounds->comm, rank, TAG_PLAN, round->plan.start, round->plan.size);
    if (sent->round != rounds->number)
        comm_send(rounds->comm, rank, TAG_ORDERS, round->orders.start, round->orders.size);
    *sent = (struct sent_to_rank){round->plan_number, rounds->number};
    struct piece_order order = {lane % LANES_PER_RANK, lane_threads(rounds, lane), *round};
    order.round.pieces = span;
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

void rounds_hear(struct dealt_rounds *rounds, const struct message *message) {
    const struct piece_report *report = (const void *)message->body;
    uint32_t lane = message->from * LANES_PER_RANK + report->lane;
    dealer_take_back(&rounds->dealer, lane);
    if (!rounds->record)
        return;
    size_t words = (message->size - sizeof *report) / sizeof(uint64_t);
    rounds->out_of_memory |=
        report->out_of_memory ||
        !record_findings(rounds->record, report->finished, (const void *)(report + 1), words);
    rounds->measured[report->lane].pieces += (double)span_size(report->finished);
    rounds->measured[report->lane].seconds += report->seconds;
    rounds->paces[lane] = report->pace;
    dealer_set_pace(&rounds->dealer, lane, pace_of(rounds, lane));
    if (report->lane == GPU_LANE)
        rounds->ranks[message->from].backend = BACKEND_CUDA;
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
    return (double)span_size(rounds->round.pieces) / rate_of_all(rounds);
}

void rounds_end(struct dealt_rounds *rounds) {
    if (rounds->number > 0 && !rounds->ended)
        tell_all(rounds, TAG_PROOF_OVER);
    rounds->ended = true;
}
