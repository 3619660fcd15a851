#pragma once

#include "core/error.h"
#include "core/text.h"

/** How every public function ends: it copies `fault` to the caller's `error`, unless all is `ok`.
 */
static inline mochila_status api_status(bool ok, const struct error *fault, mochila_error *error) {
    if (error) {
        *error = ok ? (mochila_error){MOCHILA_OK, ""} : fault->as_public;
        text_make_printable(error->message);
    }
    return ok ? MOCHILA_OK : fault->as_public.status;
}

/** Fails for a pointer that is NULL. */
#define REQUIRE(pointer, fault) \
    ((pointer) || FAIL(fault, ERROR_INPUT, "%s: %s is NULL", __func__, #pointer))
