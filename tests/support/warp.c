#include "support/warp.h"

#include "support/testing.h"

#include <ucontext.h>

enum { STACK_BYTES = 1 << 16 };

static struct {
    void (*function)(void *context);
    void *context;
    ucontext_t scheduler, lanes[WARP_LANES];
    char stacks[WARP_LANES][STACK_BYTES];
    uint32_t lane, round;
    int sites[WARP_LANES]; /* 0 once the lane has ended */
    int64_t numbers[2][WARP_LANES];
} warp;

uint32_t warp_lane(void) {
    return warp.lane;
}

const int64_t *warp_exchange(int64_t number, int site) {
    int64_t *numbers = warp.numbers[warp.round % 2];
    numbers[warp.lane] = number;
    warp.sites[warp.lane] = site;
    swapcontext(&warp.lanes[warp.lane], &warp.scheduler);
    return numbers;
}

static void run_lane(void) {
    warp.function(warp.context);
    warp.sites[warp.lane] = 0;
}

static void make_lane(uint32_t lane) {
    getcontext(&warp.lanes[lane]);
    warp.lanes[lane].uc_stack = (stack_t){.ss_sp = warp.stacks[lane], .ss_size = STACK_BYTES};
    warp.lanes[lane].uc_link = &warp.scheduler;
    makecontext(&warp.lanes[lane], run_lane, 0);
}

void run_warp(void (*function)(void *context), void *context, bool backwards) {
    warp.function = function;
    warp.context = context;
    for (uint32_t lane = 0; lane < WARP_LANES; lane++)
        make_lane(lane);
    do {
        warp.round++;
        for (uint32_t turn = 0; turn < WARP_LANES; turn++) {
            warp.lane = backwards ? WARP_LANES - 1 - turn : turn;
            swapcontext(&warp.scheduler, &warp.lanes[warp.lane]);
        }
        for (uint32_t lane = 1; lane < WARP_LANES; lane++)
            assert_int_equal(warp.sites[lane], warp.sites[0]);
    } while (warp.sites[0] != 0);
}
