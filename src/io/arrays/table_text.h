/* A caller's mochila_table, as the text of a sheet, for the reader of tables. */
#pragma once

#include "io/source.h"

/** The source has its name already. Call source_free either way. */
bool source_from_table(struct source *source, const mochila_table *table, struct error *error);
