#include "pareto/robots/brax_wheel.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zip.h>

#define BRAX_VERSION "0.14.2"

static const char *nonempty_variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static bool read_entry(zip_t *wheel, const char *file, char *text, size_t room) {
    char name[PATH_MAX];
    snprintf(name, sizeof name, "brax/envs/assets/%s", file);
    zip_file_t *entry = zip_fopen(wheel, name, 0);
    if (!entry)
        return false;
    zip_int64_t size = zip_fread(entry, text, room - 1);
    bool ok = size > 0 && zip_fread(entry, text + size, 1) == 0; /* the end checks the CRC */
    zip_fclose(entry);
    return ok;
}

bool read_brax_model(const char *file, char *text, size_t room, struct error *error) {
    const char *own = nonempty_variable("MOCHILA_MODELS"), *home = nonempty_variable("HOME");
    if (!own && !home)
        return FAIL(error, ERROR_INPUT, "set HOME or MOCHILA_MODELS, so that %s can be found",
                    file);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s%s/brax-" BRAX_VERSION "-py3-none-any.whl", own ? own : home,
             own ? "" : "/.local/share/mochila");
    int fault = ZIP_ER_OK;
    zip_t *wheel = zip_open(path, ZIP_RDONLY, &fault);
    bool ok = wheel && read_entry(wheel, file, text, room);
    zip_discard(wheel);
    if (!ok && fault != ZIP_ER_NOENT)
        return FAIL(error, ERROR_INPUT,
                    "%.300s: cannot read %s from it; delete it, and run this again", path, file);
    return ok || FAIL(error, ERROR_INPUT,
                      "the robots' models are not installed; get them with: python3 -m pip "
                      "download --no-deps --python-version 3.11 --dest %s brax==" BRAX_VERSION,
                      own ? "\"$MOCHILA_MODELS\"" : "~/.local/share/mochila");
}
