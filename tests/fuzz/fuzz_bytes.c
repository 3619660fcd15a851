/* gzip and encodings: whatever loads is valid UTF-8 with no NUL. */
#include "core/text.h"
#include "io/load.h"
#include "memory_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct source source;
    struct error error;
    if (!source_load(&source, memory_file(data, size), &error))
        return 0;
    for (size_t at = 0, step; at < source.size; at += step)
        if ((step = text_character_length(source.text + at)) == 0)
            abort();
    source_free(&source);
    return 0;
}
