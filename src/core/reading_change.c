#include "core/reading_change.h"

#include <stdio.h>
#include <string.h>

static const struct {
    enum reading_change change;
    const char *option;
} UNDOING[] = {
    {CHANGE_QUANTITY_TITLE, "--quantity-column none"},
    {CHANGE_FLOAT_NOISE, "--decimals exact"},
};

const char *old_reading_hint(uint32_t changes, char text[OLD_READING_HINT_SIZE]) {
    snprintf(text, OLD_READING_HINT_SIZE, "%s",
             changes ? "; to read the instance as mochila 0.1 did, add" : "");
    for (size_t i = 0; i < COUNT_OF(UNDOING); i++) {
        size_t length = strlen(text);
        if (changes & UNDOING[i].change)
            snprintf(text + length, OLD_READING_HINT_SIZE - length, " %s", UNDOING[i].option);
    }
    return text;
}
