#include "io/json_document.h"

#include "io/load.h"

#include <limits.h>

enum { MAX_JSON_DEPTH = 32 };

static bool parse(json_object **document, const struct source *source, struct error *error) {
    if (source->size >= INT_MAX)
        return FAIL(error, ERROR_INPUT, "%s: JSON of 2 GB or more cannot be read", source->name);
    json_tokener *tokener = json_tokener_new_ex(MAX_JSON_DEPTH);
    if (!tokener)
        return out_of_memory(error);
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
    *document = json_tokener_parse_ex(tokener, source->text, (int)source->size + 1);
    enum json_tokener_error status = json_tokener_get_error(tokener);
    const char *end = source->text + min_u64(json_tokener_get_parse_end(tokener), source->size);
    json_tokener_free(tokener);
    return status == json_tokener_success ||
           FAIL_AT(source, end, error, "not JSON: %s", json_tokener_error_desc(status));
}

bool json_document_load(json_object **document, const char *path, struct error *error) {
    struct source source;
    *document = NULL;
    bool ok = source_load(&source, path, error) && parse(document, &source, error);
    source_free(&source);
    return ok;
}
