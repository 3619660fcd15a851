#include "methods/population/learning.h"

#include "methods/epochs.h"
#include "methods/population/findings.h"
#include "methods/population/search.h"

/* Epochs begin small, so that one core learns quickly. They then fill a card, and later several. */
static const struct epoch_stage SHORT_STAGES[] = {
    {8, 16},  {16, 40},  {32, 40},    {64, 32},      {128, 16},
    {512, 8}, {2048, 8}, {8192, 512}, {32768, 1024}, {131072, UINT64_MAX}};
static const struct epoch_stage LONG_STAGES[] = {
    {4, 8}, {8, 24}, {16, 16}, {64, 4}, {512, 2}, {4096, 128}, {16384, 256}, {65536, UINT64_MAX}};

/* An elite that has not gained for so many epochs makes way for a fresh start. Those of the best
 * quarter have longer, and the very best stays. */
enum { PATIENCE = 12, LONGER = 3 };

static uint32_t decisions_of(const struct search *search) {
    return ((const struct population_plan *)search->job.plan)->decisions;
}

static void empty(struct elite *elite, uint32_t decisions) {
    memset(elite, 0, elite_size(decisions));
    elite->value = NO_SOLUTION;
}

static bool begin(const struct search *search, void *learnt) {
    const struct solution *starts[] = {search->incumbent, &search->start};
    uint32_t decisions = decisions_of(search), filled = 0;
    for (uint32_t place = 0; place < MOST_ELITES_KEPT; place++)
        empty(nth_elite(learnt, decisions, place), decisions);
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        struct elite *elite = nth_elite(learnt, decisions, filled);
        if (starts[i] && starts[i]->found &&
            !(choices_of_solution(search, starts[i], choices_of(elite)) &&
              value_of_choices(search, choices_of(elite), &elite->value)))
            return false;
        elite->settings = 0x8080808080808080; /* each in the middle of its range */
        filled += elite->value != NO_SOLUTION;
    }
    return true;
}

static struct epoch *plan(const struct search *search, const void *learnt, uint64_t number) {
    struct span span = search->method->learning->span(number);
    uint32_t count = (uint32_t)min_u64(span_size(span), MOST_ELITES_KEPT);
    size_t bytes = count * elite_size(decisions_of(search));
    struct population_epoch *epoch = malloc(sizeof *epoch + bytes);
    if (!epoch)
        return NULL;
    *epoch =
        (struct population_epoch){{sizeof *epoch + bytes, number, span, bytes / sizeof(uint64_t)},
                                  count,
                                  decisions_of(search)};
    memcpy(epoch + 1, learnt, bytes);
    return &epoch->head;
}

static void clear(const struct epoch *head, struct outcome *outcome) {
    const struct population_epoch *epoch = (const void *)head;
    for (uint32_t place = 0; place < epoch->count; place++)
        empty(outcome_finding(outcome, epoch, place), epoch->decisions);
}

static void merge(const struct epoch *head, struct outcome *into, const struct outcome *from) {
    const struct population_epoch *epoch = (const void *)head;
    for (uint32_t place = 0; place < epoch->count; place++) {
        struct elite *kept = outcome_finding(into, epoch, place);
        const struct elite *finding = outcome_finding(from, epoch, place);
        if (outranks(finding->value, finding->iteration, kept))
            memcpy(kept, finding, elite_size(epoch->decisions));
    }
}

/* The others in its niche are worse, and go. */
static void admit(void *elites, const struct population_epoch *epoch, uint32_t place,
                  const struct elite *finding) {
    uint32_t decisions = epoch->decisions, niche = niche_of(choices_of(finding), decisions);
    struct elite *elite = nth_elite(elites, decisions, place);
    uint64_t gained = finding->value > elite->value ? epoch->head.number : elite->epoch;
    for (uint32_t other = 0; other < MOST_ELITES_KEPT; other++) {
        struct elite *rival = nth_elite(elites, decisions, other);
        if (distance(choices_of(rival), choices_of(finding), decisions) <= niche)
            empty(rival, decisions);
    }
    memcpy(elite, finding, elite_size(decisions));
    elite->epoch = gained;
}

static void retire_stalled(void *elites, const struct population_epoch *epoch) {
    for (uint32_t place = 0; place < epoch->count; place++) {
        struct elite *elite = nth_elite(elites, epoch->decisions, place);
        uint32_t ahead = 0;
        for (uint32_t other = 0; other < epoch->count; other++)
            ahead +=
                other != place && nth_elite(elites, epoch->decisions, other)->value >= elite->value;
        uint64_t patience = ahead < epoch->count / 4 ? LONGER * PATIENCE : PATIENCE;
        if (ahead > 0 && epoch->head.number - elite->epoch > patience)
            empty(elite, epoch->decisions);
    }
}

/* A finding may come from a checkpoint, so it is checked before any search starts from it. */
static bool learn(const struct search *search, void *learnt, const struct epoch *head,
                  const struct outcome *outcome) {
    const struct population_state *population = search->state;
    const struct population_epoch *epoch = (const void *)head;
    for (uint32_t place = 0; place < epoch->count; place++) {
        const struct elite *finding = outcome_finding(outcome, epoch, place);
        if (deserves_place(finding, place, learnt, MOST_ELITES_KEPT, epoch->decisions) &&
            are_choices(&population->decisions, choices_of(finding)))
            admit(learnt, epoch, place, finding);
    }
    retire_stalled(learnt, epoch);
    return true;
}

static bool is_sound(const struct search *search, const void *learnt) {
    const struct population_state *population = search->state;
    for (uint32_t place = 0; place < MOST_ELITES_KEPT; place++) {
        const struct elite *elite = nth_elite(learnt, decisions_of(search), place);
        int64_t value;
        if (!are_choices(&population->decisions, choices_of(elite)))
            return false;
        if (holds_solution(elite->value) &&
            !(value_of_choices(search, choices_of(elite), &value) && value == elite->value))
            return false;
    }
    return true;
}

static struct span short_span(uint64_t number) {
    return staged_span(SHORT_STAGES, number);
}

static struct span long_span(uint64_t number) {
    return staged_span(LONG_STAGES, number);
}

const struct learning learning_from_short_trials = {begin, short_span, plan,    clear,
                                                    merge, learn,      is_sound};
const struct learning learning_from_long_trials = {begin, long_span, plan,    clear,
                                                   merge, learn,     is_sound};
