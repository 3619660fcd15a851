/* Users never see an input's indicators: these go between their selections and the model's. */
#pragma once

#include "core/input.h"

/** Copies a user's selection, and adds the indicators of its items. Free `whole` either way. */
bool add_indicators(const struct input *input, const struct selection *choice,
                    struct selection *whole, struct error *error);

void drop_indicators(const struct input *input, struct selection *selection);

/** As check_rules, for a user's selection. */
bool check_choice(const struct input *input, const struct selection *choice, int64_t *totals,
                  struct error *error);
