/* The names that --method takes, and what each runs. */
#pragma once

#include "methods/method.h"

enum proof_role {
    NO_PROOF,
    PROOF_IF_SMALL, /* and only where no count or target asks for a search that repeats */
    PROOF_BESIDE,
    PROOF_ALONE, /* the search only gives it a start */
};

/** The form of a model that a row with no search of its own should work on, if the model has it. */
enum form { ANY_FORM, KNAPSACK_FORM, GENERAL_FORM };

static inline enum form form_of(const struct method *search) {
    return search->wants_knapsack ? KNAPSACK_FORM : GENERAL_FORM;
}

struct recipe {
    uint32_t search_id; /* of the row that is named for the search */
    const struct method *search;
    const struct prover *prover; /* NULL with NO_PROOF */
    enum proof_role proof_role;
};

/** Then NULL. A method's id is its place here, which checkpoints store. */
extern const char *const method_names[];

enum { DEFAULT_METHOD = 0 };

/** The name of a result that a proof gave by itself. */
#define PROOF_NAME "exact"

/** That of the method of mochila_grasp.h, which --method does not offer. */
#define OWN_NAME "(own)"

/** The id of a name that is in the table. */
uint32_t method_id(const char *name);

/** The row's own search, or NULL if it picks one for each instance. */
const struct method *method_search(uint32_t id);

enum proof_role method_proof_role(uint32_t id);

/** What the row runs on this instance. */
bool method_recipe(uint32_t id, const struct model *model, enum form form, struct recipe *recipe,
                   struct error *error);

/** Prepares the recipe's search. Where a method refines it and suits the model, `auto` goes on with
 * that one, which the recipe then names. */
bool prepare_recipe(uint32_t id, struct recipe *recipe, struct search *search, struct brake brake,
                    struct error *error);

/** Gives the recipe of that row the prover for a list of `wanted` solutions. */
void adapt_recipe_to_list(uint32_t id, const struct model *model, uint32_t wanted,
                          struct recipe *recipe);

enum { ALL_METHODS_OPTIONS = 8 }; /* the most */

/** The options of all methods, numbered in the table's order; NULL past the last. */
const struct option_spec *method_option(size_t number);

/** That of the method which owns the option. */
enum form method_option_form(size_t number);

/** Fails, saying that the method which owns that option does not run. */
bool method_refuse_option(size_t number, struct error *error);

void method_default_settings(const struct method *search, uint64_t settings[METHOD_OPTIONS]);

/** Fills in a search's settings from `values`, which has an entry for each method_option. It
 * refuses one that was given and belongs to another method. */
bool method_settings(const struct method *search, const struct option_value *values,
                     uint64_t settings[METHOD_OPTIONS], struct error *error);
