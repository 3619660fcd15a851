#include "core/reading_change.h"

#include <stdio.h>

const char *old_reading_hint(uint32_t changes, char text[OLD_READING_HINT_SIZE]) {
    snprintf(text, OLD_READING_HINT_SIZE, "%s%s%s%s%s%s",
             changes ? "; to read the instance as mochila 0.1 did, add" : "",
             changes & CHANGE_QUANTITY_TITLE ? " --quantity-column none" : "",
             changes & CHANGE_FLOAT_NOISE ? " --decimals exact" : "",
             changes & CHANGE_MANDATORY ? " --mandatory-column none" : "",
             changes & CHANGE_REQUIRES ? " --requires-column none" : "",
             changes & CHANGE_EXCLUDES ? " --excludes-column none" : "");
    return text;
}
