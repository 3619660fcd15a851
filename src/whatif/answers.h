/* What is known of each question. One question's solution or bound often serves others too. */
#pragma once

#include "whatif/question.h"

/** Its values are maximised, as the model's are. */
struct question_state {
    uint32_t solution; /* among the answers' solutions, or NO_INDEX */
    bool is_final;
    int64_t bound; /* INT64_MAX while none is known */
};

/** There may be one for each item, so it keeps only how it differs from the base. */
struct known_solution {
    int64_t value;
    struct selection changes;
    bool keeps_rules; /* as the user stated them */
};

/** All zeros has none. It borrows nothing. */
struct answers {
    struct sweep sweep; /* without its rows */
    uint32_t explained;
    struct question_state *at;
    struct known_solution *solutions;
    size_t solution_count, solution_room;
    struct solution base; /* the best that keeps the stated rules, or none */
    int64_t base_bound;
    bool base_improved;
    bool was_interrupted;
    double seconds;
};

/** Starts from what the solve itself gave. Call answers_free either way. */
bool answers_open(struct answers *answers, const struct questions *questions,
                  const struct solution *base, int64_t bound, struct error *error);
void answers_free(struct answers *answers);

/** Whether it is worth asking. */
bool is_open_question(const struct answers *answers, uint32_t number);

bool base_takes(const struct answers *answers, const struct questions *questions, uint32_t item);

/** The best solution that is known for a question, or none. */
bool best_known(const struct answers *answers, uint32_t number, struct solution *solution,
                struct error *error);

/** For that question alone, so that the order in which replies come does not matter. */
bool answers_record(struct answers *answers, const struct questions *questions,
                    const struct reply *reply, struct error *error);

/** Passes the solution and the bound of a question on to the others that they suit. */
void answers_share(struct answers *answers, const struct questions *questions, uint32_t number);

/** If a solution keeps the stated rules and beats the base, it becomes the base. */
bool answers_improve_base(struct answers *answers, const struct questions *questions,
                          struct error *error);

/** NULL if it has none. */
static inline const struct known_solution *solution_of(const struct answers *answers,
                                                       uint32_t number) {
    uint32_t solution = answers->at[number].solution;
    return solution == NO_INDEX ? NULL : &answers->solutions[solution];
}

static inline enum status status_of(const struct answers *answers, uint32_t number) {
    const struct known_solution *solution = solution_of(answers, number);
    int64_t bound = answers->at[number].bound;
    if (solution)
        return solution->value == bound ? STATUS_OPTIMAL : STATUS_FEASIBLE;
    return bound == INFEASIBLE_BOUND ? STATUS_INFEASIBLE : STATUS_UNKNOWN;
}
