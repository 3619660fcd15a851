/* The stored members of a record, described once for writing, reading and comparing. */
#pragma once

#include "core/decimal.h"
#include "methods/table.h"

enum field_type {
    FIELD_COUNT,     /* uint32_t */
    FIELD_INDEX,     /* uint32_t, from 0 in memory and from 1 in a file */
    FIELD_LARGE,     /* uint64_t */
    FIELD_ITERATION, /* uint64_t, blank for NO_ITERATION */
    FIELD_REAL,      /* double, not negative, blank for NAN */
    FIELD_VALUE,     /* int64_t scaled by the instance's places, blank for NO_VALUE */
    FIELD_OPTION,    /* a method's option, of a struct setting; blank where it does not apply */
    FIELD_FLAG,      /* bool */
    FIELD_CHOICE,    /* an enumeration */
    FIELD_NAME,      /* char[RECORD_TEXT_SIZE] */
    FIELD_TEXT,      /* char *, owned */
};

struct field {
    const char *name; /* NULL ends a table */
    size_t offset;
    enum field_type type;
    bool required;              /* it may be neither missing nor blank */
    const char *const *choices; /* then NULL */
    const struct option_spec *option;
};

#define FIELD(record, member) #member, offsetof(struct record, member)

/** The CSV files show a setting's fields from the first of these on. */
enum {
    FIRST_SHOWN_FIELD = 3,
    FIRST_OPTION_FIELD = 9,
    SETTING_FIELD_ROOM = FIRST_OPTION_FIELD + ALL_METHODS_OPTIONS + 1
};

/** Makes the table of a setting in `room`. It ends with a field for each method_option. */
const struct field *setting_fields(struct field room[SETTING_FIELD_ROOM]);

/** The field as text, in `room` or in the record. */
const char *field_format(const struct field *field, const void *record, uint32_t places,
                         char room[DECIMAL_TEXT_SIZE]);

/** Returns NULL, or what `text` should have been. */
const char *field_parse(const struct field *field, const char *text, uint32_t places, void *record);

static inline bool field_is_number(const struct field *field) {
    return field->type <= FIELD_FLAG;
}
