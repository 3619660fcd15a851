/* The files that a command writes. */
#pragma once

#include "cli/options.h"
#include "mochila/mochila.h"

enum { MOST_EXTENSIONS = 4 };

struct named_file {
    const char *name; /* in messages: "--output", or "the instance" */
    const char *path; /* NULL if none was given */
    /* The rest is for outputs. */
    const char *formats; /* in words; NULL lets it have any extension */
    const char *extensions[MOST_EXTENSIONS];
    bool plain;              /* it is never compressed */
    const char *may_replace; /* the very `path` of an input */
};

/** --output, for a result that save_result writes. */
struct named_file result_output(const struct arguments *arguments);

/** Checks before a run that each output can be written, is no input or other output, and does not
 * bear the extension of a well-known format that it would not hold. */
bool check_outputs(const struct named_file *outputs, size_t output_count,
                   const struct named_file *inputs, size_t input_count, struct error *error);

/** Something that the library writes. Its failures are the stream's, and are left there. */
struct document {
    void (*write)(const void *content, mochila_format format, FILE *file);
    const void *content;
    mochila_format format;
};

/** Whole or not at all, and through gzip if the path ends in ".gz". */
bool save_document(const char *path, struct document document, struct error *error);

/** Saves a result in --output, in the format that the name asks for. With none, a result that the
 * launcher may drop from standard output goes to a new file. */
bool save_result(const struct arguments *arguments, struct document result, struct error *error);
