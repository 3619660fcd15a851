#include "methods/grasp/memory.h"

#include <string.h>

/* A neighbourhood begins with so many items, and a part of all. */
enum { FIRST_SIZE = 50, FIRST_PART = 500 };

void memory_begin(struct grasp_memory *memory, const struct program *program, uint64_t effort,
                  const int64_t *start) {
    memset(memory, 0, memory_bytes(program));
    memory->effort = effort;
    for (uint32_t elite = 0; elite < MOST_ELITES; elite++)
        memory->values[elite] = NO_VALUE;
    for (enum tactic tactic = TACTIC_MOVES; tactic < TACTICS; tactic++) {
        memory->sizes[tactic] =
            SIZE_UNIT * (FIRST_SIZE + (uint64_t)program->size.items / FIRST_PART);
        memory->weights[tactic] = ALL_WEIGHT / (TACTICS - 1);
    }
    if (start)
        memory_offer(memory, program, start);
}

bool memory_is_sound(const struct grasp_memory *memory, const struct program *program) {
    for (uint32_t elite = 0; elite < MOST_ELITES; elite++) {
        const int64_t *counts =
            elite < elite_count(program) ? elite_counts(memory, program, elite) : NULL;
        if (memory->values[elite] != NO_VALUE &&
            !(counts && program_allows(program, counts) &&
              program_value(program, counts) == memory->values[elite]))
            return false;
    }
    for (enum tactic tactic = 0; tactic < TACTICS; tactic++)
        if (memory->weights[tactic] > (tactic == TACTIC_CONSTRUCT ? 0 : ALL_WEIGHT) ||
            memory->sizes[tactic] > SIZE_UNIT * (uint64_t)MAX_ITEMS)
            return false;
    return memory->effort <= MOST_EFFORT;
}

void memory_store(struct grasp_memory *memory, const struct program *program, uint32_t elite,
                  const int64_t *counts, int64_t value) {
    memory->stalled = elite == 0 && value > memory->values[0] ? 0 : memory->stalled;
    memory->values[elite] = value;
    memcpy(elite_counts(memory, program, elite), counts, program->size.items * sizeof *counts);
}

void memory_retire(struct grasp_memory *memory, const struct program *program) {
    uint32_t worst = 0;
    for (uint32_t elite = 1; elite < elite_count(program); elite++)
        worst = memory->values[elite] < memory->values[worst] ? elite : worst;
    for (uint32_t elite = 1; elite < elite_count(program); elite++)
        worst = memory->values[elite] == memory->values[0] ? elite : worst;
    if (worst > 0)
        memory_store(memory, program, worst, elite_counts(memory, program, 0), memory->values[0]);
    memory->values[0] = NO_VALUE;
    memory->generation++;
    memory->stalled = 0;
}

void memory_offer(struct grasp_memory *memory, const struct program *program,
                  const int64_t *counts) {
    int64_t value = program_value(program, counts);
    if (value <= memory->values[best_elite(memory)])
        return;
    memory_retire(memory, program);
    memory_store(memory, program, 0, counts, value);
}
