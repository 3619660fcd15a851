#include "methods/tree/turns.h"

#include "methods/tree/count_words.h"
#include "methods/tree/resume.h"
#include "presolve/parts.h"

enum { FIRST_TURN_WORK = 5000000, TURN_GROWTH = 4 };

/* In a long solve, a turn of this part of the opening may go on in rounds. */
enum { LONG_TURN_PART = 8 };

struct part_progress {
    int64_t best, bound;
    uint64_t solved;
};

struct parts_solve {
    struct solver_stage *stage;
    part_solver *solve;
    struct parts parts;
    struct part_progress *progress;
    uint32_t unsolved, part; /* whose turn it is */
    int64_t work;            /* of a turn */
    size_t route_start;
    int64_t *counts, *own_counts; /* of the parts' best solutions, and of the part at hand */
    struct domain domain;         /* in which solved parts are fixed */
};

static void attend_whole(struct exact_solver *part, bool stalled) {
    struct solver_stage *stage = part->context;
    stage->solver->bytes = part->bytes;
    attend_caller(stage, stalled);
}

static void fix_part(struct parts_solve *job, uint32_t part) {
    const struct parts *parts = &job->parts;
    job->unsolved--;
    for (uint32_t i = parts->item_starts[part]; i < parts->item_starts[part + 1]; i++) {
        int64_t count = job->counts[parts->items[i]];
        domain_narrow(&job->domain, parts->items[i], count, count);
    }
}

static void add_turn_words(struct word_list *words, const struct parts_solve *job) {
    add_word(words, job->part);
    add_word(words, (uint64_t)job->work);
    add_words(words, job->progress, job->parts.count * WORDS_IN(*job->progress));
    add_count_words(words, job->stage->program, job->counts);
    add_solver_words(words, job->stage->solver);
}

static bool read_turn_words(struct word_cursor *cursor, struct parts_solve *job) {
    uint64_t part = next_word(cursor), work = next_word(cursor);
    const struct part_progress *saved =
        (const void *)next_words(cursor, job->parts.count * WORDS_IN(*saved));
    if (!saved || part >= job->parts.count || work < (uint64_t)job->work || work > INT64_MAX ||
        !read_count_words(cursor, job->stage->program, job->counts))
        return false;
    job->part = (uint32_t)part;
    job->work = (int64_t)work;
    for (uint32_t each = 0; each < job->parts.count; each++) {
        if (!could_be_best(saved[each].best) || (job->progress[each].solved && !saved[each].solved))
            return false;
        if (saved[each].solved && !job->progress[each].solved)
            fix_part(job, each);
        job->progress[each] = saved[each];
    }
    return !saved[part].solved && job->unsolved > 1 &&
           read_solver_words(cursor, job->stage->solver);
}

/* Adds how the parts stand to the route, if the turn is long. False if it cannot go on. */
static bool begin_turn(struct parts_solve *job) {
    struct solver_stage *stage = job->stage;
    struct long_solve *solve = stage->solver->long_solve;
    if (!solve || job->work < solve->opening / LONG_TURN_PART)
        return true;
    if (!stage->is_long)
        job->route_start = solve->route.count;
    solve->begun = stage->is_long = true;
    if (solve->resuming && !made_sense(stage, read_turn_words(&solve->saved, job)))
        return false;
    solve->route.count = job->route_start;
    add_turn_words(&solve->route, job);
    return true;
}

/* Returns false if the part has no solution. */
static bool give_turn(struct parts_solve *job) {
    struct solver_stage *stage = job->stage;
    struct program program;
    if (!begin_turn(job))
        return true;
    struct part_progress *progress = &job->progress[job->part];
    struct exact_solver solver = {
        &program,        stage->solver->settings,
        stage->budget,   progress->best,
        job->own_counts, stage->solver->attend ? attend_whole : NULL,
        stage,           .long_solve = stage->is_long ? stage->solver->long_solve : NULL};
    if (!part_program(&job->parts, job->part, &program, stage->budget))
        return true;
    int64_t limit = budget_narrow(stage->budget, job->work);
    bool solved = job->solve(&solver, NULL, NULL);
    stage->budget->limit = limit;
    int64_t bound =
        solved ? solver.best : min_i64(progress->bound, max_i64(solver.best, solver.bound));
    *progress = (struct part_progress){solver.best, bound, solved};
    const uint32_t *items = job->parts.items + job->parts.item_starts[job->part];
    for (uint32_t i = 0; solver.found && i < program.size.items; i++)
        job->counts[items[i]] = job->own_counts[i];
    if (solved)
        fix_part(job, job->part);
    program_free(&program);
    return !solved || solver.best != NO_VALUE;
}

/* Returns true if the parts' bounds leave no better solution. */
static bool add_up_parts(struct parts_solve *job) {
    struct solver_stage *stage = job->stage;
    int128 bound = stage->program->constant;
    bool all_found = true, all_bounded = true;
    for (uint32_t part = 0; part < job->parts.count; part++) {
        all_found &= job->progress[part].best != NO_VALUE;
        all_bounded &= job->progress[part].bound != INT64_MAX;
        bound += job->progress[part].bound;
    }
    if (all_found && program_value(stage->program, job->counts) > stage->solver->best &&
        program_allows(stage->program, job->counts))
        take_solution(stage, job->counts);
    return all_bounded && bound > -INT64_MAX && bound < INT64_MAX &&
           tighten_bound(stage, (int64_t)bound);
}

/* Until one is left, which then has the whole's best value to beat. */
static enum stage_end take_turns(struct parts_solve *job) {
    struct budget *budget = job->stage->budget;
    for (uint32_t part = 0; part < job->parts.count; part++)
        job->progress[part] = (struct part_progress){NO_VALUE, INT64_MAX, false};
    job->unsolved = job->parts.count;
    const struct long_solve *solve = job->stage->solver->long_solve;
    for (job->work = solve ? min_i64(FIRST_TURN_WORK, solve->opening) : FIRST_TURN_WORK;
         job->unsolved > 1; job->work = min_i64(job->work, INT64_MAX / TURN_GROWTH) * TURN_GROWTH) {
        for (job->part = 0; job->part < job->parts.count && job->unsolved > 1 && !is_spent(budget);
             job->part++)
            if (!job->progress[job->part].solved && !give_turn(job))
                return STAGE_SOLVED;
        if (add_up_parts(job))
            return STAGE_SOLVED;
        if (is_spent(budget))
            return STAGE_UNFINISHED;
    }
    return shrink_to(job->stage, &job->domain);
}

enum stage_end solve_parts(struct solver_stage *stage, part_solver *solve) {
    struct parts_solve job = {stage, .solve = solve};
    struct arena *arena = &job.parts.arena;
    uint32_t items = stage->program->size.items;
    enum stage_end end =
        parts_find(&job.parts, stage->program, stage->budget) && job.parts.count == 1
            ? STAGE_GOES_ON
            : STAGE_UNFINISHED;
    if (job.parts.count > 1 && domain_open(&job.domain, stage->program, stage->budget) &&
        allocated(stage->budget, NEW_IN(arena, job.progress, job.parts.count) &&
                                     NEW_IN(arena, job.counts, items) &&
                                     NEW_IN(arena, job.own_counts, items)))
        end = take_turns(&job);
    domain_close(&job.domain);
    parts_free(&job.parts);
    return end;
}
