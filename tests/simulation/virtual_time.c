#include "simulation/virtual_time.h"

#include "core/arrays.h"
#include "core/clock.h"
#include "core/heap.h"

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { STACK_SIZE = 1 << 19, LOCKS_PER_PREEMPTION = 64 };

/* Looking at the clock takes time, so that a loop which waits for it ends. */
static const double LOOK_SECONDS = 1e-8, PREEMPTION_SECONDS = 1e-5;

struct fiber {
    ucontext_t context;
    struct process *process;
    void *(*run)(void *), *argument;
    uint64_t sleeps; /* a wake-up call is for one of them */
    bool sleeps_lazily, was_signalled, has_ended;
    struct fiber *joiner, *next; /* the latter in a condition's list, or in that of spare ones */
};

/* A fiber to wake, or else a function to call. */
struct event {
    struct fiber *fiber;
    uint64_t sleep;
    void (*call)(void *), *argument;
    uint32_t next_spare;
};

static struct {
    double now;
    struct dice dice;
    ucontext_t context;
    struct fiber *running, *spare;
    size_t living;
    struct heap_entry *heap;
    size_t heap_size, heap_room;
    struct event *events;
    size_t event_count, event_room;
    uint32_t spare_event; /* plus 1 */
} world;

double virtual_now(void) {
    return world.now;
}

struct process *this_process(void) {
    return world.running->process;
}

static void schedule(double time, struct event event) {
    uint32_t number = world.spare_event ? world.spare_event - 1 : (uint32_t)world.event_count++;
    if (!GROW(world.events, world.event_room, world.event_count) ||
        !GROW(world.heap, world.heap_room, world.heap_size + 1))
        abort();
    world.spare_event = world.spare_event ? world.events[number].next_spare : 0;
    world.events[number] = event;
    heap_push(world.heap, &world.heap_size, (struct heap_entry){time, number});
}

static void wake_at(double time, struct fiber *fiber) {
    schedule(time, (struct event){fiber, fiber->sleeps});
}

void virtual_call_at(double time, void (*call)(void *), void *argument) {
    schedule(time, (struct event){.call = call, .argument = argument});
}

static void block_until(double time) {
    struct fiber *self = world.running;
    if (isfinite(time))
        wake_at(time, self);
    swapcontext(&self->context, &world.context);
}

void virtual_sleep(double seconds) {
    block_until(world.now + seconds);
}

static void doze_until(double time) {
    struct fiber *self = world.running;
    self->sleeps_lazily = self == self->process->first && self->process->laziness > 0;
    block_until(self->sleeps_lazily ? fmax(time, world.now + self->process->laziness) : time);
    self->sleeps_lazily = false;
}

void virtual_wake(struct process *process) {
    if (process->first && process->first->sleeps_lazily) {
        process->first->sleeps_lazily = false;
        wake_at(world.now, process->first);
    }
}

static void recycle(struct fiber *fiber) {
    fiber->next = world.spare;
    world.spare = fiber;
}

static void run_fiber(void) {
    struct fiber *self = world.running;
    self->run(self->argument);
    self->has_ended = true;
    world.living--;
    if (self->joiner)
        wake_at(world.now, self->joiner);
    if (self == self->process->first) {
        self->process->first = NULL;
        recycle(self);
    }
}

/* A fiber lies at the top of its stack. */
static struct fiber *start_fiber(struct process *process, void *(*run)(void *), void *argument) {
    if (!world.spare) {
        char *stack = mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        madvise(stack, STACK_SIZE, MADV_NOHUGEPAGE);
        recycle((struct fiber *)(stack + STACK_SIZE) - 1);
    }
    struct fiber *fiber = world.spare;
    world.spare = fiber->next;
    *fiber = (struct fiber){.process = process, run, argument, fiber->sleeps + 1};
    getcontext(&fiber->context);
    fiber->context.uc_stack =
        (stack_t){(char *)(fiber + 1) - STACK_SIZE, .ss_size = STACK_SIZE - sizeof *fiber};
    fiber->context.uc_link = &world.context;
    makecontext(&fiber->context, run_fiber, 0);
    world.living++;
    wake_at(world.now, fiber);
    return fiber;
}

void virtual_start(struct process *process, void *(*run)(void *), void *argument) {
    process->first = start_fiber(process, run, argument);
}

void virtual_begin(uint64_t seed) {
    world.now = 0;
    world.dice = (struct dice){seed};
    world.heap_size = world.event_count = world.spare_event = 0;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
int __real_clock_gettime(clockid_t clock, struct timespec *time);

static double seconds_of(const struct timespec *time) {
    return (double)time->tv_sec + (double)time->tv_nsec * 1e-9;
}

static double real_seconds(void) {
    struct timespec now;
    __real_clock_gettime(CLOCK_MONOTONIC, &now);
    return seconds_of(&now);
}

static void resume(struct fiber *fiber) {
    struct process *process = fiber->process;
    bool is_timed = process->is_timed && fiber == process->first;
    double start = is_timed ? real_seconds() : 0;
    fiber->sleeps++;
    world.running = fiber;
    swapcontext(&world.context, &fiber->context);
    world.running = NULL;
    process->real_seconds += is_timed ? real_seconds() - start : 0;
}

bool virtual_run(double longest) {
    while (world.heap_size > 0 && world.heap[0].key <= longest) {
        struct heap_entry next = heap_pop(world.heap, &world.heap_size);
        struct event event = world.events[next.number];
        world.events[next.number].next_spare = world.spare_event;
        world.spare_event = next.number + 1;
        if (event.fiber && event.sleep != event.fiber->sleeps)
            continue;
        world.now = fmax(world.now, next.key);
        if (!event.fiber)
            event.call(event.argument);
        else if (event.fiber->process->frozen_until > world.now)
            schedule(event.fiber->process->frozen_until, event);
        else
            resume(event.fiber);
    }
    return world.living == 0;
}

int __wrap_clock_gettime(clockid_t clock, struct timespec *time) {
    world.now += LOOK_SECONDS;
    *time = to_timespec(clock == CLOCK_MONOTONIC ? world.now : 0);
    return 0;
}

int __wrap_nanosleep(const struct timespec *length, struct timespec *left) {
    doze_until(world.now + seconds_of(length));
    return 0;
}

int __wrap_sched_yield(void) {
    doze_until(world.now + 100 * PREEMPTION_SECONDS);
    return 0;
}

pthread_t __wrap_pthread_self(void) {
    return (pthread_t)world.running;
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument) {
    *thread = (pthread_t)start_fiber(this_process(), run, argument);
    return 0;
}

int __wrap_pthread_join(pthread_t thread, void **result) {
    struct fiber *fiber = (struct fiber *)thread; // NOLINT(performance-no-int-to-ptr)
    fiber->joiner = world.running;
    if (!fiber->has_ended)
        block_until(INFINITY);
    recycle(fiber);
    return 0;
}

/* A mutex is its first byte, which pthread_mutex_init clears. */
int __wrap_pthread_mutex_lock(pthread_mutex_t *mutex) {
    if (world.running && roll_word(&world.dice) % LOCKS_PER_PREEMPTION == 0)
        virtual_sleep(PREEMPTION_SECONDS);
    while (world.running && *(bool *)mutex)
        virtual_sleep(PREEMPTION_SECONDS);
    *(bool *)mutex = true;
    return 0;
}

int __wrap_pthread_mutex_unlock(pthread_mutex_t *mutex) {
    *(bool *)mutex = false;
    return 0;
}

/* A condition is the list of those that wait for it. */
static struct fiber **waiters_of(pthread_cond_t *condition) {
    return (struct fiber **)condition;
}

int __wrap_pthread_cond_init(pthread_cond_t *condition, const pthread_condattr_t *attributes) {
    *waiters_of(condition) = NULL;
    return 0;
}

int __wrap_pthread_cond_destroy(pthread_cond_t *condition) {
    return 0;
}

int __wrap_pthread_cond_broadcast(pthread_cond_t *condition) {
    for (struct fiber *waiter; (waiter = *waiters_of(condition));) {
        *waiters_of(condition) = waiter->next;
        waiter->was_signalled = true;
        wake_at(world.now, waiter);
    }
    return 0;
}

int __wrap_pthread_cond_signal(pthread_cond_t *condition) {
    return __wrap_pthread_cond_broadcast(condition);
}

int __wrap_pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                  const struct timespec *until) {
    struct fiber *self = world.running, **place = waiters_of(condition);
    self->was_signalled = false;
    self->next = *place;
    *place = self;
    __wrap_pthread_mutex_unlock(mutex);
    if (until)
        doze_until(seconds_of(until) + LOOK_SECONDS);
    else
        block_until(INFINITY);
    if (!self->was_signalled) {
        while (*place != self)
            place = &(*place)->next;
        *place = self->next;
    }
    __wrap_pthread_mutex_lock(mutex);
    return self->was_signalled ? 0 : ETIMEDOUT;
}

int __wrap_pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex) {
    return __wrap_pthread_cond_timedwait(condition, mutex, NULL);
}
// NOLINTEND(bugprone-reserved-identifier)
