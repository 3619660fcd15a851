#include "master/master.h"

#include "core/clock.h"

bool master_open(struct master *master, struct comm *comm, const struct request *request,
                 uint64_t iterations, const struct lane_pace *paces, struct error *error) {
    *master = (struct master){.comm = comm,
                              .request = request,
                              .wanted = iterations,
                              .best = no_best(),
                              .stop = STOP_ITERATIONS};
    return dealer_open(&master->dealer, request->schedule, paces, comm->size * LANES_PER_RANK,
                       iterations, error);
}

static void tell_all(struct master *master, enum tag tag, const void *body, size_t size) {
    for (uint32_t rank = 0; rank < master->comm->size; rank++)
        comm_send(master->comm, rank, (int)tag, body, size);
}

static void cut_off(struct master *master, uint64_t cutoff, enum stop why) {
    if (cutoff >= master->dealer.cutoff || master->finishing)
        return;
    master->dealer.cutoff = cutoff;
    master->stop = why;
    tell_all(master, TAG_CUTOFF, &cutoff, sizeof cutoff);
}

static bool deal_one(struct master *master, uint32_t lane) {
    struct range_order order = {.lane = lane % LANES_PER_RANK};
    order.task.span = dealer_deal(&master->dealer, lane, clock_seconds() - master->start);
    if (span_size(order.task.span) == 0)
        return false;
    comm_send(master->comm, lane / LANES_PER_RANK, TAG_RANGE, &order, sizeof order);
    return true;
}

static void supply(struct master *master, uint32_t lane, struct lane_pace pace) {
    dealer_set_pace(&master->dealer, lane, pace);
    while (!master->finishing && deal_one(master, lane))
        continue;
}

static void watch_clock(struct master *master) {
    if (clock_seconds() >= master->request->deadline)
        cut_off(master, 0, STOP_TIME);
}

void master_begin(struct master *master) {
    master->start = clock_seconds();
    watch_clock(master);
    for (int round = 0; round < RANGES_AHEAD; round++)
        for (uint32_t lane = 0; lane < master->dealer.lane_count; lane++)
            deal_one(master, lane);
}

static void hear_report(struct master *master, uint32_t lane, const struct range_report *report) {
    dealer_take_back(&master->dealer, lane);
    master->finished += report->finished;
    master->best = better_of(master->best, report->outcome.best);
    if (master->best.score >= master->request->target)
        cut_off(master, master->best.iteration, STOP_TARGET);
    supply(master, lane, report->pace);
}

void master_handle(struct master *master, const struct message *message) {
    uint32_t first_lane = message->from * LANES_PER_RANK;
    const void *body = message->body;
    if (message->tag == TAG_REPORT)
        hear_report(master, first_lane + ((const struct range_report *)body)->lane, body);
    else if (message->tag == TAG_JOIN)
        supply(master, first_lane + GPU_LANE, *(const struct lane_pace *)body);
    else if (message->tag == TAG_HALT)
        cut_off(master, 0, STOP_SIGNAL);
    else
        master->byes++;
}

void master_poll(struct master *master) {
    if (master->dealer.ranges_out > 0) {
        watch_clock(master);
    } else if (!master->finishing) {
        master->finishing = true;
        if (master->finished == master->wanted && master->stop != STOP_TARGET)
            master->stop = STOP_ITERATIONS;
        tell_all(master, TAG_FINISH, NULL, 0);
    }
}

void master_close(struct master *master) {
    dealer_close(&master->dealer);
}
