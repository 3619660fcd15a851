/* From the text of a .san file to its model. */
#pragma once

#include "io/source.h"
#include "san/language/model.h"

/** The model borrows the source's name and the settings. Free it even after a failure. */
bool san_read(struct san_model *model, const struct source *source,
              const struct san_setting *settings, uint32_t setting_count,
              const struct warnings *warnings, struct error *error);

/** Whether the text of a model defines `name` as a domain. */
bool san_is_domain(const struct source *source, const char *name);
