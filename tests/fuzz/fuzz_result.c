/* Saved results, as verify and --start take them. */
#include "core/check.h"
#include "io/saved_result.h"
#include "memory_file.h"
#include "reading.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char table[] = "name,value,weight,qty\na,5,3,9\nb,-1,0,9e18\nc,9e17,9e18,1\n";
    struct source text = source_from((const uint8_t *)table, sizeof table);
    struct input input;
    struct saved_result saved;
    struct error error;
    int64_t load;
    if (!read_source(&text, &(struct input_options){.capacity = "20"}, &(struct warnings){0},
                     &input, &error))
        abort();
    if (saved_result_load(&saved, memory_file(data, size), &error) &&
        saved_read_choice(&saved, &input, &error) &&
        check_rules(&input, &saved.choice, &load, &error))
        saved_names_agree(&saved, &input, &error);
    saved_result_free(&saved);
    input_free(&input);
    source_free(&text);
    return 0;
}
