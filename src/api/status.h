#pragma once

#include "core/error.h"
#include "mochila/mochila.h"

/** How every public function ends: it copies `fault` to the caller's `error`, unless all is `ok`.
 */
mochila_status api_status(bool ok, const struct error *fault, mochila_error *error);

/** Fails for a pointer that is NULL. */
#define REQUIRE(pointer, fault) \
    ((pointer) || FAIL(fault, ERROR_INPUT, "%s: %s is NULL", __func__, #pointer))
