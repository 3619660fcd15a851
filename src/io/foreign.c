#include "io/foreign.h"

#include <regex.h>
#include <stdio.h>

enum { SEARCHED_BYTES = 1 << 13 };

#define LINE_START "^[ \t]*"
#define LINE_END "[ \t]*\r?$"

static const char AS_TABLE[] = "which mochila does not read; save its items as a table with the "
                               "header name,value,weight";

/* The first that matches a line near the start, in any letter case, is the one. */
static const struct {
    const char *pattern, *name, *advice;
    const struct format *own;
} FORMATS[] = {
    {LINE_START "knapsack problem specification", "Zitzler and Thiele's format",
     "which has several objectives; use mochila pareto", NULL},
    {LINE_START "(\\{[ \t]*)?\"(values|constraints)\"[ \t]*:", "JSON",
     "which must begin with its {; remove what comes before that", NULL},
    {LINE_START "(<!doctype html|<html|<table)", "HTML", AS_TABLE, NULL},
    {LINE_START "<(\\?xml|instance|osil)", "XML", AS_TABLE, NULL},
    {"^(\\* #variable=|(min|max): *[-+]?[0-9]+ +~?x[0-9])", "the OPB format", AS_TABLE, NULL},
    {"^(ROWS|OBJSENSE)" LINE_END, "the MPS format", "which --format mps reads", &mps_format},
    {LINE_START "(param[ \t]*:|param[ \t]+[a-z_]|set[ \t]+[a-z_0-9]+[ \t]*:=)",
     "the AMPL or GNU MathProg format", AS_TABLE, NULL},
    {LINE_START "(array *\\[.*\\] *of |(var )?int *: *[a-z_]|enum +[a-z_]+ *[=;])",
     "MiniZinc's model format (.mzn)", AS_TABLE, NULL},
    {LINE_START "(max|min)(imi[sz]e|imum)?:.*;", "lp_solve's LP format",
     "which is not the LP format that mochila reads; have lp_solve write it as MPS", NULL},
    {LINE_START "((max|min)(imi[sz]e|imum)?(:|" LINE_END ")|subject to" LINE_END ")",
     "the LP format", "which --format lp reads", &lp_format},
    {LINE_START "[a-z_][a-z_0-9]* *= *(\\[|\\{|array[12]d|[0-9.]+ *;)",
     "MiniZinc's data format (.dzn), or another list of assignments", AS_TABLE, NULL},
    {"^p +(w?cnf|edge) +[0-9]", "the DIMACS format", AS_TABLE, NULL},
};

bool name_foreign_format(const struct source *source, const struct format **own,
                         struct error *error) {
    char start[SEARCHED_BYTES];
    snprintf(start, sizeof start, "%.*s", SEARCHED_BYTES - 1, source->text);
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        regex_t pattern;
        regmatch_t match;
        if (regcomp(&pattern, FORMATS[i].pattern, REG_EXTENDED | REG_ICASE | REG_NEWLINE) != 0)
            continue;
        bool found = regexec(&pattern, start, 1, &match, 0) == 0;
        regfree(&pattern);
        if (found) {
            source_error(source, source->text + match.rm_so, error, "the file is in %s, %s",
                         FORMATS[i].name, FORMATS[i].advice);
            *own = FORMATS[i].own;
            return true;
        }
    }
    return false;
}
