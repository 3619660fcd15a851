#include "io/format.h"

#include <stdio.h>
#include <string.h>

static const struct format *const formats[] = {&plain_format, &pisinger_format, &jooken_format,
                                               &kplib_format, &orlib_format,    &gk_format,
                                               &sac94_format, &gk_short_format, &fepss_format};

enum { NAMES_SIZE = 128 };

static void add_name(char names[NAMES_SIZE], const char *separator, const char *name) {
    size_t length = strlen(names);
    snprintf(names + length, NAMES_SIZE - length, "%s%s", length ? separator : "", name);
}

static const struct format *format_named(const char *name, struct error *error) {
    char names[NAMES_SIZE] = "";
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (strcmp(name, formats[i]->name) == 0)
            return formats[i];
        add_name(names, ", ", formats[i]->name);
    }
    error_set(error, ERROR_INPUT, "--format: \"%.40s\" is not one of: %s", name, names);
    return NULL;
}

/* Three lines of two fields open only the plain layout, which spares huge files a whole pass. */
static bool is_surely_plain(const struct survey *survey) {
    return survey->first_lines[0] == 2 && survey->first_lines[1] == 2 &&
           survey->first_lines[2] == 2;
}

static struct survey survey_lines(const struct source *source) {
    struct survey survey = {0};
    for (const char *at = next_field(source->text); *at && !is_surely_plain(&survey);) {
        survey.last_line = split_line(&at, NULL, 0);
        survey.fields += survey.last_line;
        if (survey.lines < COUNT_OF(survey.first_lines))
            survey.first_lines[survey.lines] = survey.last_line;
        survey.lines++;
    }
    return survey;
}

static const struct format *detect_format(const struct source *source, struct error *error) {
    struct survey survey = survey_lines(source);
    const struct format *chosen = &plain_format;
    enum fit best = FIT_NONE;
    char names[NAMES_SIZE] = "";
    for (size_t i = 0; i < COUNT_OF(formats) && !is_surely_plain(&survey); i++) {
        enum fit fit = formats[i]->fit(formats[i], source, &survey);
        if (fit > best) {
            best = fit;
            chosen = formats[i];
        }
        if (fit == FIT_EXACTLY)
            add_name(names, " or ", formats[i]->name);
    }
    if (best < FIT_EXACTLY || chosen == &plain_format || strcmp(names, chosen->name) == 0)
        return chosen;
    source_error(source, next_field(source->text), error,
                 "the numbers fit more than one layout; choose with --format %s", names);
    return NULL;
}

bool choose_instance(const struct reading *reading, uint32_t count, struct error *error) {
    uint32_t index = reading->options->index;
    const char *name = reading->source->name;
    reading->input->index = max_u32(index, 1);
    if (index == 0 && count > 1)
        return FAIL(error, ERROR_INPUT, "%s holds %u instances; choose with --instance 1 to %u",
                    name, count, count);
    if (count == 1 && index > 1)
        return FAIL(error, ERROR_INPUT, "--instance %u: %s holds one instance", index, name);
    return reading->input->index <= count ||
           FAIL(error, ERROR_INPUT, "--instance %u: %s holds %u instances", index, name, count);
}

bool read_input(const char *path, const struct input_options *options,
                const struct warnings *warnings, struct input *input, struct error *error) {
    *input = (struct input){0};
    const struct format *format = NULL;
    struct source source;
    if ((options->format && !(format = format_named(options->format, error))) ||
        !source_load(&source, path, error))
        return false;
    struct reading reading = {&source, options, warnings, input};
    bool ok =
        (*next_field(source.text) || FAIL_AT(&source, source.text, error, "the file is empty")) &&
        (format || (format = detect_format(&source, error))) &&
        format->read(format, &reading, error);
    input->format = ok ? format->name : NULL;
    source_free(&source);
    return ok;
}
