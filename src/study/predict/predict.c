#include "study/predict/predict.h"

#include "san/language/read.h"
#include "san/solve.h"
#include "study/report/numbers.h"

/* The search for the best interval ends with it known to about one per cent. */
static const double INTERVAL_PRECISION = 0.02, NEVER = 1e30;

/* The factor by which the model may miss a measured efficiency, and still be believed. */
static const double TOLERATED_MISS = 1.2;

enum { MOST_FAMILIES = 256 };

struct model_solver {
    struct source source;
    struct error *error;
    uint32_t ranks;
};

static bool solve_at(const struct model_solver *solver, double interval, double mtbf,
                     double results[RESULT_COUNT]) {
    char texts[3][NUMBER_SIZE];
    snprintf(texts[0], NUMBER_SIZE, "%u", solver->ranks);
    snprintf(texts[1], NUMBER_SIZE, "%.8g", interval);
    snprintf(texts[2], NUMBER_SIZE, "%.8g", fmin(mtbf, NEVER));
    struct san_setting settings[] = {
        {"ranks", texts[0]}, {"interval", texts[1]}, {"mtbf", texts[2]}};
    struct san_options options = {.method = SAN_DIRECT, .memory = 1e8};
    struct san_model model;
    struct san_solution solution = {0};
    bool ok =
        san_read(&model, &solver->source, settings, COUNT_OF(settings), NULL, solver->error) &&
        san_solve(&model, &options, NULL, NULL, &solution, solver->error);
    if (ok)
        memcpy(results, solution.results, RESULT_COUNT * sizeof *results);
    san_solution_free(&solution);
    san_model_free(&model);
    return ok;
}

/* A golden-section search over the interval's logarithm. Checkpoints that come faster than ranges
 * end save nothing more, and ones rarer than the job's launches are seldom reached. */
static bool find_best_interval(const struct model_solver *solver, double shortest, double longest,
                               double mtbf, struct predicted_point *point) {
    double ratio = (3 - sqrt(5)) / 2, near = log(shortest), far = log(longest);
    double best = near + ratio * (far - near);
    double at_best[RESULT_COUNT], at_trial[RESULT_COUNT];
    if (!solve_at(solver, exp(best), mtbf, at_best))
        return false;
    while (fabs(far - near) > INTERVAL_PRECISION) {
        double trial = best + ratio * (far - best);
        if (!solve_at(solver, exp(trial), mtbf, at_trial))
            return false;
        if (at_trial[RESULT_THROUGHPUT] > at_best[RESULT_THROUGHPUT]) {
            near = best;
            best = trial;
            at_best[RESULT_THROUGHPUT] = at_trial[RESULT_THROUGHPUT];
        } else {
            far = near;
            near = trial;
        }
    }
    if (at_best[RESULT_THROUGHPUT] > point->best_throughput) {
        point->best_interval = exp(best);
        point->best_throughput = at_best[RESULT_THROUGHPUT];
    }
    return true;
}

/* About how long the job runs before it is launched again. */
static double launch_seconds(const struct prediction_request *request, uint32_t ranks) {
    if (request->survive > 0)
        return fmin(request->mtbf, request->survive);
    return request->mtbf / fmax((double)ranks / request->ranks_per_node, 1);
}

static bool predict_point(const struct model_solver *solver, const struct predictions *predictions,
                          const struct calibration *calibration, struct predicted_point *point) {
    const struct prediction_request *request = &predictions->request;
    double undisturbed[RESULT_COUNT], usual[RESULT_COUNT];
    double interval = calibration->interval;
    if (!solve_at(solver, 1e9, NEVER, undisturbed) ||
        !solve_at(solver, interval, request->mtbf, usual))
        return false;
    *point = (struct predicted_point){
        .ranks = solver->ranks,
        .undisturbed = undisturbed[RESULT_THROUGHPUT],
        .measured =
            measured_throughput(predictions->study, calibration->setting, solver->ranks, false),
        .throughput = usual[RESULT_THROUGHPUT],
        .efficiency = usual[RESULT_EFFICIENCY],
        .master_busy = usual[RESULT_MASTER_BUSY],
        .best_interval = isinf(request->mtbf) ? (double)NAN : interval,
        .best_throughput = isinf(request->mtbf) ? (double)NAN : usual[RESULT_THROUGHPUT]};
    return isinf(request->mtbf) ||
           find_best_interval(solver, fmin(usual[RESULT_RANGE_SECONDS], interval),
                              fmax(launch_seconds(request, solver->ranks), interval), request->mtbf,
                              point);
}

/* Finds the fewest ranks on which the model misses the study's own efficiency, or UINT32_MAX. */
static bool find_contradiction(struct model_solver solver, const struct study *study,
                               struct prediction *prediction, uint32_t *first_miss) {
    const struct calibration *calibration = &prediction->calibration;
    uint32_t family = calibration->setting;
    double undisturbed[RESULT_COUNT], measured_base = NAN, modelled_base = NAN;
    *first_miss = UINT32_MAX;
    for (uint32_t i = family; i < study->settings[family].family_end; i++) {
        uint32_t ranks = solver.ranks = study->settings[i].ranks;
        if (!solve_at(&solver, 1e9, NEVER, undisturbed))
            return false;
        double measured = measured_throughput(study, family, ranks, calibration->crowded) / ranks;
        double modelled = undisturbed[RESULT_THROUGHPUT] / ranks;
        if (ranks == calibration->fewest_ranks) {
            measured_base = measured;
            modelled_base = modelled;
        }
        measured /= measured_base;
        modelled /= modelled_base;
        if (modelled > TOLERATED_MISS * measured || measured > TOLERATED_MISS * modelled) {
            *first_miss = ranks;
            snprintf(
                prediction->contradiction, REASON_SIZE,
                "on %u ranks the search's efficiency was measured at %.0f%%, but the model "
                "gives %.0f%%; the runs may be too short, or the ranks may slow each other down",
                ranks, 100 * measured, 100 * modelled);
            break;
        }
    }
    return true;
}

/* If the model misses the runs that calibrated it, all predictions are withheld. If it misses only
 * larger runs, those for still more ranks are. One that is shown beside its measurement stays. */
static bool withhold_contradicted(const struct model_solver *solver,
                                  const struct predictions *predictions,
                                  struct prediction *prediction) {
    uint32_t first_miss;
    if (!find_contradiction(*solver, predictions->study, prediction, &first_miss))
        return false;
    bool spoilt = first_miss <= prediction->calibration.most_ranks;
    for (uint32_t i = 0; i < predictions->request.count; i++) {
        struct predicted_point *point = &prediction->points[i];
        if ((spoilt || point->ranks > first_miss) && isnan(point->measured))
            *point =
                (struct predicted_point){point->ranks, true, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    }
    if (first_miss == UINT32_MAX)
        return true;
    char *marked;
    if (asprintf(&marked, "// The study contradicts this model: %s.\n%s", prediction->contradiction,
                 prediction->model) < 0)
        return out_of_memory(solver->error);
    free(prediction->model);
    prediction->model = marked;
    return true;
}

static bool add_prediction(struct predictions *predictions, const struct calibration *calibration,
                           struct error *error) {
    const struct prediction_request *request = &predictions->request;
    if (!GROW(predictions->list, predictions->room, predictions->count + 1))
        return out_of_memory(error);
    struct prediction *prediction = &predictions->list[predictions->count++];
    *prediction = (struct prediction){
        *calibration, .model = scheduler_model(predictions->study, calibration, request)};
    if (!prediction->model)
        return out_of_memory(error);
    struct model_solver solver = {
        {"the scheduler's model", prediction->model, .size = strlen(prediction->model)}, error, 0};
    for (uint32_t i = 0; i < request->count; i++) {
        solver.ranks = request->ranks[i];
        if (!predict_point(&solver, predictions, calibration, &prediction->points[i]))
            return false;
    }
    return withhold_contradicted(&solver, predictions, prediction);
}

bool predict(const struct study *study, const struct prediction_request *request,
             const struct warnings *warnings, struct predictions *predictions,
             struct error *error) {
    *predictions = (struct predictions){.study = study, .request = *request};
    bool ok = true;
    for (uint32_t i = 0; ok && i < study->setting_count; i = study->settings[i].family_end) {
        struct calibration calibration;
        if (predictions->count == MOST_FAMILIES) {
            warn_user(warnings, "only the first %d settings are predicted", MOST_FAMILIES);
            break;
        }
        if (calibrate(study, i, *request->ranks, warnings, &calibration))
            ok = add_prediction(predictions, &calibration, error);
    }
    return ok && (predictions->count > 0 ||
                  FAIL(error, ERROR_INPUT,
                       "--predict needs runs that dealt out iterations, and this study has none; "
                       "run it with a search as its --method"));
}

void predictions_free(struct predictions *predictions) {
    for (size_t i = 0; i < predictions->count; i++)
        free(predictions->list[i].model);
    free(predictions->list);
    *predictions = (struct predictions){0};
}
