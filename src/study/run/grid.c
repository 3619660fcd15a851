#include "study/run/grid.h"

#include "core/sort.h"
#include "study/complete.h"

#include <stdlib.h>

bool list_has(const struct number_list *list, uint64_t number) {
    for (uint32_t i = 0; i < list->count; i++)
        if (list->at[i] == number)
            return true;
    return false;
}

bool list_add(struct number_list *list, uint64_t number) {
    if (list_has(list, number))
        return true;
    if (list->count == LONGEST_LIST)
        return false;
    list->at[list->count++] = number;
    return true;
}

void list_sort(struct number_list *list) {
    qsort(list->at, list->count, sizeof *list->at, compare_u64);
}

struct number_list *grid_option(const struct grid *grid, const struct option_spec *option) {
    size_t number = 0;
    while (method_option(number) != option)
        number++;
    return (struct number_list *)&grid->options[number];
}

bool grid_check(const struct grid *grid, struct error *error) {
    const struct number_list *backends = &grid->backends;
    bool automatic = list_has(backends, BACKEND_AUTO);
    if (grid->shapes.count > 0 && !automatic && !list_has(backends, BACKEND_CUDA))
        return FAIL(error, ERROR_INPUT, "launch shapes are for a GPU; add cuda to --backend");
    bool uses_threads = automatic || backends->count == 0 || list_has(backends, BACKEND_THREADS);
    return uses_threads || grid->threads.count <= (uint32_t)list_has(&grid->threads, 1) ||
           FAIL(error, ERROR_INPUT,
                "--threads is for the back ends threads and auto; add one to --backend");
}

static void fill_in_defaults(struct grid *grid, uint32_t launched_ranks, uint32_t rank_cores) {
    if (grid->ranks.count == 0) {
        for (uint64_t ranks = 1; ranks < launched_ranks; ranks *= 2)
            list_add(&grid->ranks, ranks);
        list_add(&grid->ranks, launched_ranks);
    }
    if (grid->backends.count == 0)
        list_add(&grid->backends, BACKEND_THREADS);
    if (grid->threads.count == 0)
        list_add(&grid->threads, rank_cores);
    if (grid->shapes.count == 0)
        list_add(&grid->shapes, shape_of(0, 0));
    list_sort(&grid->ranks);
    list_sort(&grid->threads);
}

/* Weak scaling gives each rank the stated iterations, and more where it has more threads. */
static bool add_setting(const struct grid *grid, struct study *study, struct setting setting,
                        struct error *error) {
    uint128 iterations = study->protocol.iterations;
    bool threaded = takes_threads(&setting);
    if (study->protocol.weak)
        iterations = iterations * setting.ranks * (threaded ? setting.threads : 1) /
                     (threaded ? grid->threads.at[0] : 1);
    if (iterations > UNLIMITED_ITERATIONS)
        return FAIL(error, ERROR_INPUT, "--weak: the iterations of %u ranks pass 63 bits",
                    setting.ranks);
    if (++study->instances[setting.instance].setting_count > MAX_SETTINGS_PER_INSTANCE ||
        study->setting_count == MAX_SETTINGS)
        return FAIL(error, ERROR_INPUT,
                    "the grid is too large: the most is %d settings for an instance and %d in all",
                    MAX_SETTINGS_PER_INSTANCE, MAX_SETTINGS);
    setting.iterations = (uint64_t)iterations;
    study->settings[study->setting_count++] = setting;
    return true;
}

static bool add_backend(const struct grid *grid, struct study *study, struct setting setting,
                        struct error *error) {
    bool gpu = setting.backend == BACKEND_CUDA || setting.backend == BACKEND_AUTO;
    bool threaded = takes_threads(&setting);
    for (uint32_t shape = 0; shape < (gpu ? grid->shapes.count : 1); shape++) {
        setting.blocks = gpu ? (uint32_t)(grid->shapes.at[shape] >> 32) : 0;
        setting.block_size = gpu ? (uint32_t)grid->shapes.at[shape] : 0;
        for (uint32_t threads = 0; threads < (threaded ? grid->threads.count : 1); threads++) {
            setting.threads = threaded ? (uint32_t)grid->threads.at[threads] : !gpu;
            for (uint32_t ranks = 0; ranks < grid->ranks.count; ranks++) {
                setting.ranks = (uint32_t)grid->ranks.at[ranks];
                if (!add_setting(grid, study, setting, error))
                    return false;
            }
        }
    }
    return true;
}

_Static_assert(METHOD_OPTIONS == 2, "add_search combines two lists");

/* Every pair of the search's two options, or each value alone if they are alternatives. */
static bool add_search(const struct grid *grid, struct study *study, struct setting setting,
                       struct error *error) {
    static const struct number_list none;
    const struct method *search = method_search(setting.search);
    const struct number_list *lists[METHOD_OPTIONS];
    for (size_t i = 0; i < METHOD_OPTIONS; i++)
        lists[i] = search->options[i].name ? grid_option(grid, &search->options[i]) : &none;
    uint32_t firsts = lists[0]->count, seconds = lists[1]->count;
    uint32_t count = search->either_option ? max_u32(firsts + seconds, 1)
                                           : max_u32(firsts, 1) * max_u32(seconds, 1);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t first = search->either_option ? i : i / max_u32(seconds, 1);
        method_default_settings(search, setting.options);
        if (first < firsts)
            setting_set_option(&setting, 0, lists[0]->at[first]);
        if (seconds > 0 && !(search->either_option && i < firsts))
            setting_set_option(&setting, 1,
                               lists[1]->at[search->either_option ? i - firsts : i % seconds]);
        for (uint32_t backend = 0; backend < grid->backends.count; backend++) {
            setting.backend = (enum backend_kind)grid->backends.at[backend];
            if (!add_backend(grid, study, setting, error))
                return false;
        }
    }
    return true;
}

/* Where the method is left open, an option of some method asks for that one. */
static enum form form_for(const struct grid *grid, const struct study_instance *instance) {
    for (size_t i = 0; instance->form == ANY_FORM && method_option(i); i++)
        if (grid->options[i].count > 0)
            return method_option_form(i);
    return instance->form;
}

static bool add_instance(const struct grid *grid, struct study *study, uint32_t index,
                         struct error *error) {
    bool given = grid->methods.count > 0;
    for (uint32_t i = 0; i < max_u32(grid->methods.count, 1); i++) {
        uint32_t method = given ? (uint32_t)grid->methods.at[i] : DEFAULT_METHOD;
        enum form form =
            method == DEFAULT_METHOD ? form_for(grid, &study->instances[index]) : ANY_FORM;
        struct recipe recipe;
        struct error refusal;
        if (!method_recipe(method, &study->instances[index].data, form, &recipe, &refusal))
            return FAIL(error, refusal.kind, "%s: %.800s", study->instances[index].file,
                        refusal.message);
        struct setting setting = {index, given ? method : recipe.search_id,
                                  .search = recipe.search_id};
        if (!add_search(grid, study, setting, error))
            return false;
    }
    return true;
}

bool grid_expand(struct grid *grid, uint32_t launched_ranks, uint32_t rank_cores,
                 struct study *study, struct error *error) {
    fill_in_defaults(grid, launched_ranks, rank_cores);
    uint64_t most_ranks = grid->ranks.at[grid->ranks.count - 1];
    if (most_ranks > launched_ranks)
        return FAIL(error, ERROR_INPUT,
                    "--ranks asks for %u ranks, and only %u %s launched; use mpirun -np %u",
                    (uint32_t)most_ranks, launched_ranks, launched_ranks > 1 ? "were" : "was",
                    (uint32_t)most_ranks);
    size_t room = min_u64(MAX_SETTINGS, (size_t)study->instance_count * MAX_SETTINGS_PER_INSTANCE);
    if (!(study->settings = calloc(room, sizeof *study->settings)))
        return out_of_memory(error);
    for (uint32_t instance = 0; instance < study->instance_count; instance++)
        if (!add_instance(grid, study, instance, error))
            return false;
    bool ok = study_complete(study, error);
    for (size_t i = 0; ok && method_option(i); i++)
        ok = grid->options[i].count == 0 || study->with_option[i] || method_refuse_option(i, error);
    return ok;
}
