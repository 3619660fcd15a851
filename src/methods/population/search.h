/* The host's side of a method with elites. Such a method only makes its plan and its decisions,
 * and runs a trial. */
#pragma once

#include "methods/grasp/guide.h"
#include "methods/method.h"
#include "methods/population/trial.h"
#include "presolve/decisions.h"
#include "presolve/reduction.h"

/** What a planner reads, and what it makes. */
struct population_draft {
    const struct program *program;
    const struct guide *guide; /* of that programme; NULL if it has pairs */
    struct pairs pairs;        /* of different items of the programme */
    struct budget *budget;
    struct decisions decisions;
    struct population_plan *plan; /* all but its seed */
    double iteration_seconds;
};

/** False if the programme does not suit the method, or the budget says that memory ran out. */
typedef bool plan_function(struct population_draft *draft);

struct population_method {
    const struct method *method;
    plan_function *make_plan;
    trial_function *trial;
};

struct population_state {
    struct prepared_model *prepared;
    struct reduction unpaired;         /* the source of a linear form, if the model is one */
    const struct reduction *reduction; /* that one, or the prepared model's */
    struct decisions decisions;
    struct population_plan *plan;
    trial_function *trial;
};

/** A zeroed plan of that size, which begins with a copy of `head`. */
void *new_plan(struct population_draft *draft, const void *head, size_t head_size, size_t size);

/** The `prepare` of such a method. */
bool population_take_over(struct search *search, const struct population_method *method,
                          struct brake brake, struct error *error);

bool population_replay(const struct search *search, const struct epoch *epoch, uint64_t iteration,
                       struct solution *solution, struct error *error);
void population_close(void *state);

/** The value of some choices, or NO_SOLUTION if they break a rule. They must be written
 * as choices_of_counts would. False if memory runs out. */
bool value_of_choices(const struct search *search, const uint16_t *choices, int64_t *value);

/** The choices that are nearest to a solution of the search's model. */
bool choices_of_solution(const struct search *search, const struct solution *solution,
                         uint16_t *choices);
