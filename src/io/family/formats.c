/* Whole files of the knapsack family: how each layout is recognised, and its instances counted. */
#include "core/text.h"
#include "io/family/layouts.h"
#include "io/format.h"

#include <stdio.h>

/** What a file's first lines say of a layout. */
enum opening {
    OPENS_OTHERWISE,
    OPENS_LIKE_SEVERAL, /* so only its length can tell */
    OPENS_LIKE_THIS,
    OPENS_WITH_ITS_WORDS
};

struct family_layout {
    void (*take)(struct family_draft *draft);
    enum opening (*opening)(const char *start, const struct survey *survey);
    uint32_t cases;          /* 0, or a file may count its problems, of so many instances each */
    const char *punctuation; /* among its words */
    bool starts_with_name, ends_with_notes;
};

/* `pattern` is one for sscanf that stores nothing but a final %n. */
static bool starts_like(const char *start, const char *pattern) {
    char head[256];
    int length = 0;
    snprintf(head, sizeof head, "%.*s", (int)sizeof head - 1, start);
    return sscanf(head, pattern, &length) == 0 && length > 0;
}

static enum opening mmkp_opening(const char *start, const struct survey *survey) {
    const size_t *lines = survey->first_lines;
    const char *header[3];
    size_t count = split_line(&start, header, COUNT_OF(header));
    if (count != 2 && count != 3)
        return OPENS_OTHERWISE;
    bool has_capacities = lines[1] == peek_count(header[count - 1]);
    return has_capacities && lines[2] == 1 ? OPENS_LIKE_THIS : OPENS_LIKE_SEVERAL;
}

static enum opening multiple_opening(const char *start, const struct survey *survey) {
    const size_t *lines = survey->first_lines;
    if (!peek_count(start) || survey->last_line != 2 || (lines[0] != 2 && lines[1] != 1))
        return OPENS_OTHERWISE;
    /* Capacities never come two to a line, but the items of a kplib file that is cut short do. */
    if (lines[0] == 1 && lines[2] == 2 && peek_count(start) > 2)
        return OPENS_OTHERWISE;
    return lines[0] == 1 && lines[2] == 1 ? OPENS_LIKE_THIS : OPENS_LIKE_SEVERAL;
}

static bool counts_problems(const char *start) {
    return split_line(&start, NULL, 0) == 1 && line_fields(start) == 2;
}

static enum opening gap_opening(const char *start, const struct survey *survey) {
    return survey->first_lines[0] == 2 || counts_problems(start) ? OPENS_LIKE_SEVERAL
                                                                 : OPENS_OTHERWISE;
}

static enum opening mdmkp_opening(const char *start, const struct survey *survey) {
    return survey->first_lines[0] == 3 || counts_problems(start) ? OPENS_LIKE_SEVERAL
                                                                 : OPENS_OTHERWISE;
}

static enum opening dckp_opening(const char *start, const struct survey *survey) {
    if (starts_like(start, "param n := %*s param c := %*s param : V%n"))
        return OPENS_WITH_ITS_WORDS;
    return survey->first_lines[0] == 3 ? OPENS_LIKE_SEVERAL : OPENS_OTHERWISE;
}

static enum opening qkp_opening(const char *start, const struct survey *survey) {
    if (survey->first_lines[1] != 1)
        return OPENS_OTHERWISE;
    bool has_name = !peek_count(start);
    split_line(&start, NULL, 0);
    return has_name && survey->first_lines[2] == peek_count(start) && survey->lines > 2
               ? OPENS_LIKE_THIS
               : OPENS_LIKE_SEVERAL;
}

static enum opening sukp_opening(const char *start, const struct survey *survey) {
    (void)survey;
    return starts_like(start, "m = %*s n = %*s knapsack size%n") ? OPENS_WITH_ITS_WORDS
                                                                 : OPENS_OTHERWISE;
}

static bool starts_note(const struct source *source, const char *at) {
    const char *end = decimal_scan(at, &(struct decimal){0});
    return starts_line(source, at) && !(end && ends_field(end));
}

static void expect_end(const struct family_layout *layout, struct number_walk *walk) {
    const char *rest = walk->at;
    if (*rest && !(layout->ends_with_notes && starts_note(walk->source, rest)))
        WALK_REFUSE(walk, rest, "\"%.*s\" is more than the header promises", shown_length(rest),
                    rest);
}

/* Walks every problem, since a fault in one shifts all that follow. Gives the number of instances,
 * or 0 after a failure, and leaves `draft` at the start of instance `wanted`. */
static uint32_t find_instance(const struct family_layout *layout, struct family_draft *draft,
                              uint32_t wanted) {
    struct family_draft check = *draft;
    check.is_counted = layout->cases && counts_problems(check.walk.at);
    uint32_t problems = check.is_counted ? walk_count(&check.walk, "problem count", 1) : 1;
    uint32_t cases = check.is_counted ? layout->cases : 1;
    for (uint32_t problem = 0; problem < problems && !check.walk.failed; problem++) {
        check.walk.instance = problem * cases + 1;
        if (problem == (wanted - 1) / cases) {
            *draft = check;
            draft->variant = (wanted - 1) % cases;
        }
        layout->take(&check);
    }
    expect_end(layout, &check.walk);
    return check.walk.failed ? 0 : problems * cases;
}

static enum fit fit_family(const struct format *format, const struct source *source,
                           const struct survey *survey) {
    const struct family_layout *layout = format->layout;
    struct error ignored;
    struct family_draft draft = {.walk = walk_start(source, &ignored)};
    enum opening opening = layout->opening(draft.walk.at, survey);
    if (opening == OPENS_WITH_ITS_WORDS ||
        (opening != OPENS_OTHERWISE && find_instance(layout, &draft, 1)))
        return FIT_EXACTLY;
    return opening == OPENS_LIKE_THIS ? FIT_RESEMBLES : FIT_NONE;
}

static bool read_family(struct reading *reading) {
    const struct family_layout *layout = reading->format->layout;
    char *text = reading->source->text;
    while (layout->punctuation && (text = strpbrk(text, layout->punctuation)) != NULL)
        *text = ' ';
    struct family_draft draft = {.walk = walk_start(reading->source, reading->error),
                                 .maker = {.reading = reading}};
    uint32_t count = find_instance(layout, &draft, max_u32(reading->options->index, 1));
    if (!count && layout->starts_with_name && peek_count(reading->at))
        text_append(reading->error->message, sizeof reading->error->message,
                    "; line %zu is read as the instance's name, so add one if it has none",
                    source_line(reading->source, reading->at));
    if (!count || !choose_instance(reading, count))
        return false;
    reading->is_general = true;
    draft.walk.arena = &reading->arena;
    layout->take(&draft);
    struct written_row values = {draft.values, .count = reading->input->model.items};
    return !draft.walk.failed && scale_objective(reading, 0, &values, draft.minimised);
}

/* Nothing counts the conflicts in AMPL's layout, so only its last mark shows that it is whole. */
static bool read_dckp(struct reading *reading) {
    const char *mark = strrchr(reading->at, ';');
    if (*reading->at != 'p' || (mark && !*next_field(mark + 1)))
        return read_family(reading);
    const char *last = reading->at;
    for (const char *at = last; *at; split_line(&at, NULL, 0))
        last = at;
    return REFUSE_AT(reading, last, "the file does not end with \";\", so it may be cut short");
}

static const struct family_layout mmkp = {take_mmkp, mmkp_opening, .ends_with_notes = true};
static const struct family_layout multiple = {take_multiple, .opening = multiple_opening};
static const struct family_layout gap = {take_gap, gap_opening, .cases = 1};
static const struct family_layout dckp = {take_dckp, dckp_opening, .punctuation = ":=;"};
static const struct family_layout mdmkp = {take_mdmkp, mdmkp_opening, .cases = MDMKP_CASES};
static const struct family_layout qkp = {take_qkp, qkp_opening, .starts_with_name = true,
                                         .ends_with_notes = true};
static const struct family_layout sukp = {take_sukp, sukp_opening, .punctuation = "="};

const struct format mmkp_format = {"mmkp", fit_family, read_family, &mmkp, .yields = true};
const struct format multiple_format = {"multiple", fit_family, read_family, &multiple,
                                       .yields = true};
const struct format gap_format = {"gap", fit_family, read_family, &gap, .yields = true};
const struct format dckp_format = {"dckp", fit_family, read_dckp, &dckp, .yields = true};
const struct format mdmkp_format = {"mdmkp", fit_family, read_family, &mdmkp, .yields = true};
const struct format qkp_format = {"qkp", fit_family, read_family, &qkp, .yields = true};
const struct format sukp_format = {"sukp", fit_family, read_family, &sukp, .yields = true};
