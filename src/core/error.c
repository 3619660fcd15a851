#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_set(struct error *error, enum error_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->kind = kind;
}

void warn_user(const struct warnings *warnings, const char *format, ...) {
    if (!warnings || !warnings->say)
        return;
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    warnings->say(message, warnings->context);
}

bool is_out_of_memory(const struct error *error) {
    return error->kind != ERROR_NONE && strstr(error->message, "out of memory");
}
