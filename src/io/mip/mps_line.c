#include "io/mip/mps_line.h"

static const struct mps_keyword KEYWORDS[] = {
    {"name", MPS_NAME, .takes_more = true},
    {"objsense", MPS_SENSE, .takes_more = true},
    {"objsens", MPS_SENSE, .takes_more = true},
    {"objsence", MPS_SENSE, .takes_more = true},
    {"objname", MPS_OBJECTIVE_NAME, .takes_more = true},
    {"rows", .section = MPS_ROWS},
    {"lazycons", MPS_ROWS, .takes_more = true},
    {"usercuts", .section = MPS_ROWS},
    {"columns", .section = MPS_COLUMNS},
    {"rhs", .section = MPS_RHS},
    {"ranges", .section = MPS_RANGES},
    {"bounds", .section = MPS_BOUNDS},
    {"sos", MPS_NONLINEAR, .part = "SOS constraints"},
    {"sets", MPS_NONLINEAR, .part = "SOS constraints"},
    {"quadobj", .section = MPS_TRIANGLE},
    {"qmatrix", .section = MPS_MATRIX},
    {"qsection", MPS_NONLINEAR, true, "quadratic terms outside QUADOBJ and QMATRIX"},
    {"qcmatrix", MPS_NONLINEAR, true, "quadratic terms in a rule"},
    {"csection", MPS_NONLINEAR, true, "cones"},
    {"indicators", MPS_NONLINEAR, .part = "indicator constraints"},
    {"gencons", MPS_NONLINEAR, .part = "general constraints"},
    {"pwlobj", MPS_NONLINEAR, .part = "piecewise-linear terms"},
    {"endata", .section = MPS_END},
};

/* From 0. Fields 1, 2 and 4 hold names. */
static const struct {
    size_t first, end;
} COLUMNS[MPS_FIELDS] = {{1, 3}, {4, 12}, {14, 22}, {24, 36}, {39, 47}, {49, 61}};

bool mps_next_line(struct mps_line *line) {
    const char *at = line->end;
    for (line->count = 0; line->count == 0 && *at;) {
        line->start = at += strspn(at, "\r\n");
        if (*at == '*')
            at += strcspn(at, "\r\n");
        for (at = skip_blanks(at); !ends_line(*at); line->count++) {
            const char *end = field_end(at);
            if (line->count < MPS_FIELDS)
                line->fields[line->count] = (struct text_span){at, (size_t)(end - at)};
            at = skip_blanks(end);
        }
    }
    line->end = at;
    return line->count > 0;
}

static struct text_span trimmed(const char *at, const char *end) {
    while (at < end && *at == ' ')
        at++;
    while (at < end && end[-1] == ' ')
        end--;
    return (struct text_span){at, (size_t)(end - at)};
}

bool mps_split_fixed(const struct mps_line *line, struct mps_line *fixed) {
    size_t length = (size_t)(line->end - line->start), column = 0;
    *fixed = (struct mps_line){.start = line->start, .end = line->end};
    for (size_t field = 0; field < MPS_FIELDS && column < length; field++) {
        for (; column < min_u64(COLUMNS[field].first, length); column++)
            if (line->start[column] != ' ')
                return false;
        size_t end = min_u64(COLUMNS[field].end, length);
        struct text_span word = trimmed(line->start + column, line->start + end);
        if (word.length)
            fixed->fields[fixed->count++] = word;
        column = end;
    }
    return fixed->count < line->count && !trimmed(line->start + column, line->end).length &&
           !memchr(line->start, '\t', length);
}

const struct mps_keyword *mps_keyword(struct text_span word) {
    for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++)
        if (word_is(word, KEYWORDS[i].spelling))
            return &KEYWORDS[i];
    return NULL;
}

const struct mps_keyword *mps_heading(const struct mps_line *line) {
    if (line->count > 1 && line->fields[0].at > line->start)
        return NULL;
    const struct mps_keyword *keyword = mps_keyword(line->fields[0]);
    return keyword && (line->count == 1 || keyword->takes_more) ? keyword : NULL;
}
