/* The join's queries on a CPU. All threads of a node's ranks build one table together, in the
 * memory that they share, by taking numbered tasks: first to clear pages, and then to insert
 * entries. */
#include "methods/join/pieces.h"

#include "core/clock.h"
#include "core/cpu.h"
#include "core/pages.h"
#include "methods/join/loops.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { INSERTED_ENTRIES = 1 << 13, LEAST_QUERIES = 64 };
static const double LONGEST_PAUSE = 2e-4;

/* It heads the shared memory. Each counter has the plan's number in its upper half. */
struct build {
    _Atomic uint64_t taken, done;
};

struct join_thread {
    const struct workplace *workplace;
    const struct join_loops *loops;
    const struct join_plan *plan;
    struct join_table table;
    uint32_t huge_pages; /* that earlier tables have made */
};

/* Returns the count before. The first to come for a new plan starts it from 0. */
static uint32_t count_up(_Atomic uint64_t *counter, uint64_t plan_number, uint32_t more) {
    uint64_t seen = atomic_load(counter), before;
    do
        before = seen >> 32 == plan_number ? seen : plan_number << 32;
    while (!atomic_compare_exchange_weak(counter, &seen, before + more));
    return (uint32_t)before;
}

/* False if the round has been called off. */
static bool await_tasks(const struct workplace *workplace, uint64_t plan_number, uint32_t count) {
    struct build *build = workplace->shared;
    for (double start = clock_seconds(); !workplace->must_stop(workplace->context);) {
        if (count_up(&build->done, plan_number, 0) >= count)
            return true;
        sleep_for(polling_pause(clock_seconds() - start, LONGEST_PAUSE));
    }
    return false;
}

static struct span task_span(uint32_t task, uint64_t size, uint64_t end) {
    return (struct span){task * size, min_u64((task + 1) * size, end)};
}

/* Only the buckets need clearing. The first page has the counters, and stays as small as it is. */
static void clear_page(const struct join_thread *thread, uint32_t page) {
    char *shared = thread->workplace->shared;
    struct span bytes = task_span(page, HUGE_PAGE, thread->workplace->shared_size);
    if (page >= max_u32(thread->huge_pages, 1) && span_size(bytes) == HUGE_PAGE)
        make_huge_page(shared + bytes.first);
    bytes.first = max_u64(bytes.first, TABLE_ALIGNMENT);
    bytes.end = min_u64(bytes.end, TABLE_ALIGNMENT + bucket_bytes(thread->table.size));
    if (bytes.first < bytes.end)
        memset(shared + bytes.first, 0, span_size(bytes));
}

static void help_to_build(struct join_thread *thread, uint64_t plan_number) {
    struct build *build = thread->workplace->shared;
    struct join_table table = thread->table;
    uint32_t clearing =
        (uint32_t)divide_up(table_bytes(table.size, thread->plan->width), HUGE_PAGE);
    uint32_t all = clearing + (uint32_t)divide_up(table.size, INSERTED_ENTRIES);
    for (uint32_t task; (task = count_up(&build->taken, plan_number, 1)) < all;) {
        if (!await_tasks(thread->workplace, plan_number, task < clearing ? 0 : clearing))
            return;
        if (task < clearing) {
            clear_page(thread, task);
        } else {
            thread->loops->insert(thread->plan, table,
                                  task_span(task - clearing, INSERTED_ENTRIES, table.size));
        }
        count_up(&build->done, plan_number, 1);
    }
    await_tasks(thread->workplace, plan_number, all);
    thread->huge_pages = max_u32(thread->huge_pages, clearing);
}

static bool load(void *state, uint64_t number, struct bytes plan, uint64_t *width,
                 struct error *error) {
    struct join_thread *thread = state;
    thread->plan = plan.start;
    if (table_bytes(thread->plan->entries.subsets, thread->plan->width) >
        thread->workplace->shared_size)
        return out_of_memory(error);
    thread->table = table_at((char *)thread->workplace->shared + TABLE_ALIGNMENT, thread->plan);
    help_to_build(thread, number);
    *width = LEAST_QUERIES;
    return true;
}

static bool run(void *state, struct bytes orders, struct span pieces, struct word_list *findings,
                struct error *error) {
    const struct join_thread *thread = state;
    struct matches matches = matches_begin(thread->plan, orders.start);
    thread->loops->query(thread->workplace, thread->table, pieces, &matches);
    matches_end(&matches, findings);
    return !findings->out_of_memory || out_of_memory(error);
}

static void *open_thread(const struct workplace *workplace, struct error *error) {
    struct join_thread *thread = malloc(sizeof *thread);
    if (!thread) {
        out_of_memory(error);
        return NULL;
    }
    *thread = (struct join_thread){.workplace = workplace, .loops = FASTEST(&join_loops)};
    return thread;
}

const struct piece_backend join_on_cpu = {open_thread, load, run, free};
