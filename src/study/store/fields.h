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

/** Makes a table in `room` of the options of all methods. */
const struct field *option_fields(struct field room[ALL_METHODS_OPTIONS + 1]);

/** The field as text, in `room` or in the record. */
const char *field_format(const struct field *field, const void *record, uint32_t places,
                         char room[DECIMAL_TEXT_SIZE]);

/** Returns NULL, or what `text` should have been. */
const char *field_parse(const struct field *field, const char *text, uint32_t places, void *record);

static inline bool field_is_number(const struct field *field) {
    return field->type <= FIELD_FLAG;
}
