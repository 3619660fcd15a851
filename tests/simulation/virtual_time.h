/* The linker puts these in place of the clock, sleeps, threads, mutexes and conditions. Threads
 * then take turns on one real thread, in an order that depends on a seed alone, and a wait costs
 * nothing.
 */
#pragma once

#include "support/testing.h"

struct fiber;

/** The threads of one rank. */
struct process {
    double frozen_until;
    /** Its first thread oversleeps up to so long, unless it is woken. That saves most turns. */
    double laziness;
    double real_seconds; /* that its first thread has run, if `is_timed` */
    bool is_timed;
    struct fiber *first;
};

double virtual_now(void);

/** That of the calling thread. */
struct process *this_process(void);

/** Exactly so long, unless the process is frozen. */
void virtual_sleep(double seconds);

/** Sets the clock to 0. */
void virtual_begin(uint64_t seed);

void virtual_start(struct process *process, void *(*run)(void *), void *argument);

/** Ends the sleep of a lazy process. */
void virtual_wake(struct process *process);

/** Has the function called at that time, outside any thread. */
void virtual_call_at(double time, void (*call)(void *), void *argument);

/** False if any thread has not ended by then. */
bool virtual_run(double longest);
