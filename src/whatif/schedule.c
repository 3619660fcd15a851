#include "whatif/schedule.h"

#include "core/arrays.h"

enum { SAMPLE_STRIDE = 8 };

static const double SHARE_OF_SOLVE = 1.0 / 3;

/* With no limit given: for all questions together, and for one. */
static const double DEFAULT_SECONDS = 60, DEFAULT_LONGEST = 10;

/* A first try leaves time for a second, and a hard question soon gets more than one thread. */
static const double FIRST_SHARE = 0.5, LONGEST_FIRST_TRY = 2;

/* In less, little gets done; and all of the hardware takes a while to start. */
static const double SHORTEST_TRY = 0.1, SHORTEST_TURN = 0.5;

double limit_before_questions(double time_limit, double spent) {
    return fmin(time_limit, spent + (time_limit - spent) * SHARE_OF_SOLVE);
}

static uint32_t count_open(const struct question_schedule *schedule, bool in_wave_of_rest) {
    uint32_t open = 0;
    for (uint32_t number = 0; number < question_count(schedule->questions); number++)
        open += is_open_question(schedule->answers, number) &&
                !(in_wave_of_rest && number % SAMPLE_STRIDE == 0);
    return open;
}

bool schedule_open(struct question_schedule *schedule, const struct questions *questions,
                   struct answers *answers, const struct request *request, struct error *error) {
    bool proves_alone = method_proof_role(request->method) == PROOF_ALONE;
    bool has_default = !isfinite(request->time_limit) && !request->iterations && !proves_alone;
    *schedule =
        (struct question_schedule){questions,
                                   answers,
                                   {.method = proves_alone ? method_id(PROOF_NAME) : DEFAULT_METHOD,
                                    .seed = request->seed,
                                    .iterations = request->iterations,
                                    .target = NO_TARGET,
                                    .stops_at_gap = request->stops_at_gap,
                                    .gap = request->gap,
                                    .skips_conflict = true},
                                   .deadline = has_default ? clock_seconds() + DEFAULT_SECONDS
                                                           : request->start + request->time_limit,
                                   .longest = has_default ? DEFAULT_LONGEST : (double)INFINITY};
    schedule->request.expects_proof = reaches(&answers->base, answers->base_bound);
    schedule->open = count_open(schedule, false);
    schedule->done = question_count(questions) - schedule->open;
    return NEW_ARRAY(schedule->asked, question_count(questions)) || out_of_memory(error);
}

void schedule_close(struct question_schedule *schedule) {
    free(schedule->asked);
}

static double seconds_for_next(const struct question_schedule *schedule, double left) {
    if (schedule->request.iterations && !isfinite(left))
        return INFINITY; /* so that it repeats */
    double at_once = schedule->wave == WAVE_IN_TURN ? 1 : schedule->threads;
    double seconds = fmin(left * at_once / fmax(schedule->open, at_once), schedule->longest);
    if (schedule->wave <= WAVE_REST)
        seconds = fmin(FIRST_SHARE * seconds, LONGEST_FIRST_TRY);
    return fmin(fmax(seconds, SHORTEST_TRY), left);
}

static bool is_in_wave(const struct question_schedule *schedule, uint32_t number) {
    return is_open_question(schedule->answers, number) &&
           (schedule->wave > WAVE_REST ||
            (number % SAMPLE_STRIDE == 0) == (schedule->wave == WAVE_SAMPLE));
}

bool next_question(struct question_schedule *schedule, struct question *question) {
    const struct questions *questions = schedule->questions;
    double left = schedule->deadline - clock_seconds();
    while (schedule->next < question_count(questions) && !is_in_wave(schedule, schedule->next))
        schedule->next++;
    if (schedule->next == question_count(questions) || left <= 0)
        return false;
    uint32_t number = schedule->next++;
    *question = (struct question){
        number,
        number >= questions->sweep.count &&
            !base_takes(schedule->answers, questions, number - questions->sweep.count),
        schedule->request};
    question->request.time_limit = seconds_for_next(schedule, left);
    question->request.seed +=
        schedule->wave > WAVE_REST; /* or the search would do the same again */
    question->request.expects_proof &= schedule->wave <= WAVE_REST;
    schedule->asked[number] = true;
    schedule->open -= schedule->open > 0;
    return true;
}

bool end_wave(struct question_schedule *schedule, struct error *error) {
    const struct questions *questions = schedule->questions;
    for (uint32_t number = 0; number < question_count(questions); number++) {
        if (schedule->asked[number])
            answers_share(schedule->answers, questions, number);
        schedule->asked[number] = false;
    }
    if (!answers_improve_base(schedule->answers, questions, error))
        return false;
    schedule->next = 0;
    schedule->open = count_open(schedule, schedule->wave == WAVE_SAMPLE);
    schedule->done = question_count(questions) - schedule->open;
    double left = schedule->deadline - clock_seconds();
    if (schedule->wave == WAVE_SAMPLE)
        schedule->wave = WAVE_REST;
    else if (schedule->wave > WAVE_REST || schedule->open == 0 || left <= 0)
        schedule->wave = WAVES_OVER;
    else
        schedule->wave = left / schedule->open >= SHORTEST_TURN ? WAVE_IN_TURN : WAVE_AGAIN;
    return true;
}
