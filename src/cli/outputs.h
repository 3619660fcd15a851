/* The files that a command writes. */
#pragma once

#include "cli/options.h"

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

/** Checks before a run that each output can be written, is no input or other output, and does not
 * bear the extension of a well-known format that it would not hold. */
bool check_outputs(const struct named_file *outputs, size_t output_count,
                   const struct named_file *inputs, size_t input_count, struct error *error);

/** The same for a command that reads an instance, and so perhaps rules and knapsacks too. */
bool check_outputs_of(const struct arguments *arguments, const struct named_file *outputs,
                      size_t output_count, const struct named_file *inputs, size_t input_count,
                      struct error *error);

/** Checks before a run that there is a gnuplot for that option or command. */
bool check_gnuplot(const char *user, struct error *error);

/** Checks before a run that the file of --plot can be drawn. */
bool check_plot(const char *path, struct error *error);

/** Saves a result in --output, through a `write` that obeys `format`, which is set to what the name
 * asks for. With none, a result that the launcher may drop from standard output goes to a new file.
 */
bool save_result(const struct arguments *arguments, void (*write)(FILE *file, const void *result),
                 const void *result, mochila_format *format, struct error *error);
