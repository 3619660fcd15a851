#pragma once

#include "core/error.h"

#include <locale.h>
#include <stdio.h>

/** Gives this thread the C locale, in which numbers have a point. Returns the one that it had. */
locale_t begin_writing(void);

/** Gives that back. Fails if `file`, which may be NULL, did not take all that was written. */
bool end_writing(locale_t before, FILE *file, struct error *error);
