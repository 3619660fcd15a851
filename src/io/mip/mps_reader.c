#include "io/mip/mps_reader.h"

bool mps_refuse_fields(const struct mps_reader *reader, const char *wanted) {
    struct text_span line = line_around(reader->draft.reading->source, reader->line.start);
    return MPS_REFUSE(reader, "expected %s, but found \"%.*s\"", wanted, SHOWN(line));
}

bool mps_check_number(const struct mps_reader *reader, struct text_span field, bool is_limit) {
    struct decimal number;
    const char *end = is_limit ? limit_end(field.at) : decimal_scan(field.at, &number);
    return end == field.at + field.length ||
           MPS_REFUSE(reader, "\"%.*s\" is not a number%s", SHOWN(field),
                      end && *end == ','
                          ? ": write decimals with a point, and no thousands separators"
                          : "");
}

bool mps_is_first_set(struct mps_reader *reader, struct text_span set) {
    const struct reading *reading = reader->draft.reading;
    if (!reader->set.at)
        reader->set = set;
    if (same_words(set, reader->set))
        return true;
    if (!reader->has_other_sets)
        warn_user(reading->warnings,
                  "%s:%zu: only a section's first set, \"%.*s\", is used; \"%.*s\" is left out",
                  reading->source->name, source_line(reading->source, set.at), SHOWN(reader->set),
                  SHOWN(set));
    reader->has_other_sets = true;
    return false;
}
