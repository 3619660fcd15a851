#include "io/format.h"
#include "io/json/formats.h"

static bool read_json(struct reading *reading) {
    return json_format_of(reading->source) == 2 ? read_json_format_2(reading)
                                                : read_json_format_1(reading);
}

const struct format json_format = {"json", .read = read_json};
