#include "io/capacities.h"

#include "core/decimal.h"

#include <string.h>

static char *trim(char *text) {
    text += strspn(text, " ");
    for (size_t length = strlen(text); length > 0 && text[length - 1] == ' ';)
        text[--length] = '\0';
    return text;
}

bool capacities_parse(struct named_capacities *list, const char *option, struct arena *arena,
                      struct error *error) {
    *list = (struct named_capacities){0};
    if (!option || !strchr(option, '='))
        return true;
    size_t length = strlen(option);
    char *text;
    if (!NEW_IN(arena, text, length + 1) || !NEW_IN(arena, list->names, length) ||
        !NEW_IN(arena, list->numbers, length))
        return out_of_memory(error);
    memcpy(text, option, length + 1);
    /* A name runs to its sign, and so may have commas. */
    for (char *rest = text; rest; list->count++) {
        struct decimal number;
        const char *name = list->names[list->count] = trim(strsep(&rest, "="));
        const char *amount = list->numbers[list->count] = rest ? trim(strsep(&rest, ",")) : "";
        if (!*name || !decimal_parse(amount, &number) || number.negative)
            return FAIL(error, ERROR_INPUT,
                        "--capacity needs NAME=NUMBER for each constraint, with numbers of 0 or "
                        "more, a point for decimals and commas between, not \"%.60s\"",
                        option);
    }
    return true;
}
