#include "methods/table.h"

#include "core/reading_change.h"
#include "core/text.h"
#include "methods/dp/best/prover.h"
#include "presolve/finish.h"
#include "presolve/knapsack.h"
#include "presolve/restate.h"

#include <string.h>

extern const struct method classic_method, tabu_method, anneal_method, grasp_method;
extern const struct method assign_method, swap_method, flip_method, own_method;
extern const struct prover dp_prover, exact_prover, join_prover, mip_prover;

static const double DENSE = 0.95; /* the share of the coefficients that are not 0 */

/* A name, its search, its prover and the proof's role. With no search it takes the first that
 * suits the model; with no prover, that for its shape. New rows go at the end. */
#define METHODS(ROW)                                         \
    ROW("auto", NULL, NULL, PROOF_BESIDE)                    \
    ROW("classic", &classic_method, NULL, NO_PROOF)          \
    ROW("tabu", &tabu_method, &exact_prover, PROOF_IF_SMALL) \
    ROW(PROOF_NAME, NULL, NULL, PROOF_ALONE)                 \
    ROW("anneal", &anneal_method, NULL, NO_PROOF)            \
    ROW("grasp", &grasp_method, NULL, NO_PROOF)              \
    ROW("mip", &grasp_method, &mip_prover, PROOF_ALONE)      \
    ROW("join", NULL, &join_prover, PROOF_ALONE)             \
    ROW("assign", &assign_method, NULL, NO_PROOF)            \
    ROW("swap", &swap_method, NULL, NO_PROOF)                \
    ROW("flip", &flip_method, NULL, NO_PROOF)                \
    ROW(OWN_NAME, &own_method, NULL, NO_PROOF)

#define NAME(name, search, prover, role) name,
#define RECIPE(name, search, prover, role) {0, search, prover, role},

const char *const method_names[] = {METHODS(NAME) NULL};
static const struct recipe rows[] = {METHODS(RECIPE)};

uint32_t method_id(const char *name) {
    uint32_t id = 0;
    while (strcmp(method_names[id], name) != 0)
        id++;
    return id;
}

const struct method *method_search(uint32_t id) {
    return rows[id].search;
}

enum proof_role method_proof_role(uint32_t id) {
    return rows[id].proof_role;
}

/* The knapsack methods are made for one row, or for dense rows and items with no quantities. */
static bool is_textbook_knapsack(const struct model *model) {
    size_t entries = 0;
    if (model->row_count == 1)
        return true;
    for (const struct row *row = model->rows; row < model->rows + model->row_count; row++)
        for (uint32_t entry = 0; entry < row->size; entry++)
            entries += row->coefficients[entry] != 0;
    for (uint32_t item = 0; model->upper && item < model->items; item++)
        if (model->upper[item] > 1)
            return false;
    return (double)entries >= DENSE * model->items * model->row_count;
}

static const struct method *base_of(const struct method *search) {
    return search->refines ? search->refines : search;
}

static bool accepts(const struct method *search, const struct model *model, struct error *error) {
    const struct method *base = search->refines;
    return (!base || !base->accepts || base->accepts(model, error)) &&
           (!search->accepts || search->accepts(model, error));
}

/* `plain` is the model as a knapsack, or NULL to choose among the methods for any model. */
static bool choose_methods(uint32_t id, const struct model *model, const struct model *plain,
                           struct recipe *recipe, struct error *error) {
    *recipe = rows[id];
    if (!recipe->prover && recipe->proof_role != NO_PROOF)
        recipe->prover = plain && plain->row_count == 1 ? &dp_prover : &exact_prover;
    if (recipe->prover && recipe->prover->accepts && !recipe->prover->accepts(model, error))
        return false;
    for (uint32_t row = 0; row < COUNT_OF(rows); row++) {
        const struct method *search = rows[row].search;
        if (search && search->wants_knapsack == (plain != NULL) &&
            (rows[id].search ? search == rows[id].search : is_offered_choice(method_names[row])) &&
            accepts(search, plain ? plain : model, error)) {
            recipe->search_id = row;
            recipe->search = search;
            return true;
        }
    }
    return false;
}

static bool refuse_shape(uint32_t id, const char *obstacle, struct error *error) {
    return FAIL(error, ERROR_INPUT,
                "--method %s is for plain knapsacks, and cannot take %s; use auto or exact",
                method_names[id], obstacle);
}

bool method_recipe(uint32_t id, const struct model *model, enum form form, struct recipe *recipe,
                   struct error *error) {
    const struct method *named = rows[id].search;
    bool is_plain = has_knapsack_shape(model);
    struct restatement restated = {0};
    form = named ? form_of(named) : form;
    bool ok = is_plain || form == GENERAL_FORM || restate(&restated, model, error);
    const struct model *plain = is_plain ? model : restated.obstacle ? NULL : &restated.plain;
    if (ok && plain && form == ANY_FORM && !is_textbook_knapsack(plain))
        form = GENERAL_FORM;
    if (form == GENERAL_FORM && (named || has_small_sums(model)))
        plain = NULL;
    ok = ok &&
         (plain || !(named && named->wants_knapsack) ||
          refuse_shape(id, restated.obstacle, error)) &&
         choose_methods(id, model, plain, recipe, error);
    restatement_free(&restated);
    char hint[OLD_READING_HINT_SIZE];
    if (!ok)
        text_append(error->message, sizeof error->message, "%s",
                    old_reading_hint(model->reading_changes & CHANGES_OF_RULES, hint));
    return ok;
}

bool prepare_recipe(uint32_t id, struct recipe *recipe, struct search *search, struct brake brake,
                    struct error *error) {
    const struct method *named = recipe->search, *base = base_of(named);
    search->method = base;
    if (!base->prepare(search, brake, error))
        return false;
    bool is_open = search->job.plan && search->bound > INFEASIBLE_BOUND &&
                   !reaches(&search->start, search->bound);
    for (uint32_t row = 0; is_open && search->method == base && row < COUNT_OF(rows); row++)
        if (rows[row].search && rows[row].search->refines == base &&
            (row == id || recipe->proof_role == PROOF_BESIDE) &&
            !rows[row].search->prepare(search, brake, error))
            return false;
    if (is_open && named->refines && search->method != named && !must_stop(brake))
        return FAIL(error, ERROR_INPUT, "--method %s needs %s; use auto", method_names[id],
                    named->needs);
    recipe->search = search->method;
    for (recipe->search_id = 0; rows[recipe->search_id].search != search->method;)
        recipe->search_id++;
    return true;
}

void adapt_recipe_to_list(uint32_t id, const struct model *model, uint32_t wanted,
                          struct recipe *recipe) {
    if (wanted > 1 && recipe->prover && !rows[id].prover)
        recipe->prover = suits_dp_listing(model, wanted) ? &dp_listing_prover : &exact_prover;
}

static const struct option_spec *find_option(size_t number, uint32_t *owner) {
    for (*owner = 0; *owner < COUNT_OF(rows); ++*owner)
        for (size_t i = 0; rows[*owner].search && i < METHOD_OPTIONS; i++)
            if (rows[*owner].search->options[i].name && number-- == 0)
                return &rows[*owner].search->options[i];
    return NULL;
}

const struct option_spec *method_option(size_t number) {
    uint32_t owner;
    return find_option(number, &owner);
}

enum form method_option_form(size_t number) {
    uint32_t owner;
    find_option(number, &owner);
    return form_of(rows[owner].search);
}

bool method_refuse_option(size_t number, struct error *error) {
    uint32_t owner;
    const struct option_spec *spec = find_option(number, &owner);
    return FAIL(error, ERROR_INPUT, "--%s belongs to the %s method, which does not run here",
                spec->name, method_names[owner]);
}

void method_default_settings(const struct method *search, uint64_t settings[METHOD_OPTIONS]) {
    struct option_value values[METHOD_OPTIONS];
    options_reset(search->options, METHOD_OPTIONS, values);
    for (size_t i = 0; i < METHOD_OPTIONS; i++)
        settings[i] = values[i].number;
}

bool method_settings(const struct method *search, const struct option_value *values,
                     uint64_t settings[METHOD_OPTIONS], struct error *error) {
    bool given[METHOD_OPTIONS] = {false};
    method_default_settings(search, settings);
    uint32_t owner;
    const struct option_spec *spec;
    for (size_t number = 0; (spec = find_option(number, &owner)) != NULL; number++) {
        if (rows[owner].search == search) {
            settings[spec - search->options] = values[number].number;
            given[spec - search->options] = values[number].given;
        } else if (values[number].given) {
            return method_refuse_option(number, error);
        }
    }
    if (search->either_option && given[1])
        settings[0] = 0;
    return !(search->either_option && given[0] && given[1]) ||
           FAIL(error, ERROR_INPUT, "--%s and --%s are alternatives; give one of them",
                search->options[0].name, search->options[1].name);
}
