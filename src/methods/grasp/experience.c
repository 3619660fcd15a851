#include "methods/grasp/experience.h"

#include <string.h>

/* A neighbourhood begins with so many items, and a part of all. */
enum { FIRST_SIZE = 50, FIRST_PART = 500 };

void experience_begin(struct experience *experience, const struct program *program, uint64_t effort,
                      const int64_t *start) {
    memset(experience, 0, experience_bytes(program));
    experience->effort = effort;
    for (uint32_t elite = 0; elite < MOST_ELITES; elite++)
        experience->values[elite] = NO_VALUE;
    for (enum tactic tactic = TACTIC_MOVES; tactic < TACTICS; tactic++) {
        experience->sizes[tactic] =
            SIZE_UNIT * (FIRST_SIZE + (uint64_t)program->size.items / FIRST_PART);
        experience->weights[tactic] = ALL_WEIGHT / (TACTICS - 1);
    }
    if (start)
        experience_offer(experience, program, start);
}

bool experience_is_sound(const struct experience *experience, const struct program *program) {
    for (uint32_t elite = 0; elite < MOST_ELITES; elite++) {
        const int64_t *counts =
            elite < elite_count(program) ? elite_counts(experience, program, elite) : NULL;
        if (experience->values[elite] != NO_VALUE &&
            !(counts && program_allows(program, counts) &&
              program_value(program, counts) == experience->values[elite]))
            return false;
    }
    for (enum tactic tactic = 0; tactic < TACTICS; tactic++)
        if (experience->weights[tactic] > (tactic == TACTIC_CONSTRUCT ? 0 : ALL_WEIGHT) ||
            experience->sizes[tactic] > SIZE_UNIT * (uint64_t)MAX_ITEMS)
            return false;
    return experience->effort <= FULL_EFFORT;
}

void experience_store(struct experience *experience, const struct program *program, uint32_t elite,
                      const int64_t *counts, int64_t value) {
    experience->stalled = elite == 0 && value > experience->values[0] ? 0 : experience->stalled;
    experience->values[elite] = value;
    memcpy(elite_counts(experience, program, elite), counts, program->size.items * sizeof *counts);
}

void experience_retire(struct experience *experience, const struct program *program) {
    uint32_t worst = 0;
    for (uint32_t elite = 1; elite < elite_count(program); elite++)
        worst = experience->values[elite] < experience->values[worst] ? elite : worst;
    for (uint32_t elite = 1; elite < elite_count(program); elite++)
        worst = experience->values[elite] == experience->values[0] ? elite : worst;
    if (worst > 0)
        experience_store(experience, program, worst, elite_counts(experience, program, 0),
                         experience->values[0]);
    experience->values[0] = NO_VALUE;
    experience->generation++;
    experience->stalled = 0;
}

void experience_offer(struct experience *experience, const struct program *program,
                      const int64_t *counts) {
    int64_t value = program_value(program, counts);
    if (value <= experience->values[best_elite(experience)])
        return;
    experience_retire(experience, program);
    experience_store(experience, program, 0, counts, value);
}
