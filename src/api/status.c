#include "api/status.h"
#include "core/text.h"

#include <string.h>

_Static_assert((int)MOCHILA_ERROR_RUN == ERROR_RUN && (int)MOCHILA_ERROR_INPUT == ERROR_INPUT &&
                   sizeof((mochila_error *)0)->message == sizeof((struct error *)0)->message,
               "the public error mirrors the inner one");

mochila_status api_status(bool ok, const struct error *fault, mochila_error *error) {
    mochila_status status = ok ? MOCHILA_OK : (mochila_status)fault->kind;
    if (!error)
        return status;
    *error = (mochila_error){status, ""};
    if (!ok)
        text_make_printable(strncpy(error->message, fault->message, sizeof error->message));
    return status;
}
