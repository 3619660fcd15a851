#include "io/rules/rule_list.h"

#include "core/dictionary.h"
#include "io/load.h"
#include "io/rules/nearest.h"
#include "io/table/titles.h"

#include <stdio.h>
#include <strings.h>

bool rule_list_add(struct rule_list *rules, const char *text, size_t length, const char *file,
                   size_t line, struct reading *reading) {
    if (rules->count == MAX_RULES)
        return FAIL(reading->error, ERROR_INPUT, "%s:%zu: over the limit of %d rules",
                    file ? file : "--rule", line, MAX_RULES);
    if (!GROW_IN(&reading->arena, rules->at, rules->room, rules->count + 1))
        return out_of_memory(reading->error);
    struct rule *rule = &rules->at[rules->count++];
    *rule = (struct rule){.file = file, .line = line};
    return rule_parse(rule, text, length, &reading->arena, reading->error);
}

/* A spreadsheet saves an empty row as its delimiters, and quotes a comment that has one. */
static bool holds_rule(const char *line) {
    line = skip_blanks(line);
    return !ends_line(line[strspn(line, ",; \t")]) && line[*line == '"'] != '#';
}

static bool read_rule_file(struct rule_list *rules, const char *path, struct reading *reading) {
    struct encoding encoding = {reading->options->rule_file_encoding,
                                .option = "--rule-file-encoding"};
    struct source source;
    if (!source_load_as(&source, path, encoding, reading->error))
        return false;
    size_t before = rules->count;
    bool ok = true;
    for (struct place place = {source.text, 1}; ok && *place.at; place = next_line(place))
        ok = !holds_rule(place.at) || rule_list_add(rules, place.at, strcspn(place.at, "\r\n"),
                                                    source.name, place.line, reading);
    if (ok && rules->count == before)
        warn_user(reading->warnings, "%s: the file has no rule", source.name);
    source_free(&source);
    return ok;
}

bool rule_list_read(struct rule_list *rules, struct reading *reading) {
    const struct input_options *options = reading->options;
    bool ok = true;
    for (uint32_t i = 0; ok && i < options->rules.count; i++) {
        const char *text = options->rules.at[i];
        ok = rule_list_add(rules, text, strlen(text), NULL, i + 1, reading);
    }
    for (uint32_t i = 0; ok && i < options->rule_files.count; i++)
        ok = read_rule_file(rules, options->rule_files.at[i], reading);
    return ok;
}

/* Many rules name the same few titles, so each is looked up once. */
struct title_cache {
    const struct names *titles;
    struct dictionary typed;
    size_t *columns, room;
};

/* As in "column 3", which tells two columns of one title apart. */
static size_t column_by_place(const struct names *titles, const char *typed) {
    size_t skipped = strlen("column");
    size_t column = strncasecmp(typed, "column", skipped) == 0
                        ? column_by_number(skip_blanks(typed + skipped))
                        : NO_COLUMN;
    return column < titles->count ? column : NO_COLUMN;
}

static bool has_arithmetic(const char *typed) {
    return *typed == '-' || strpbrk(typed, "+*/") || strstr(typed, " - ");
}

static bool search_titles(const struct names *titles, const struct rule *rule, const char *typed,
                          size_t *column, struct error *error) {
    size_t rival;
    *column = find_title(titles, typed, SAME_ROLE, &rival);
    if (rival != NO_COLUMN)
        return FAIL_IN_RULE(rule, error,
                            "\"%.40s\" could be column %zu or column %zu; write the whole title, "
                            "or the place, as in \"column %zu\"",
                            typed, *column + 1, rival + 1, *column + 1);
    if (*column != NO_COLUMN || (*column = column_by_place(titles, typed)) != NO_COLUMN)
        return true;
    char hint[2 * NEAREST_SIZE];
    struct nearest nearest = nearest_among(titles, typed);
    if (typed == rule->title)
        nearest_offer(&nearest, "count");
    return FAIL_IN_RULE(
        rule, error, "there is no column \"%.40s\"%s%s", typed, nearest_hint(&nearest, hint),
        has_arithmetic(typed) ? "; a rule totals one column and does no arithmetic" : "");
}

static bool find_column(struct title_cache *cache, const struct rule *rule, const char *typed,
                        size_t *column, struct error *error) {
    *column = NO_COLUMN;
    if (!typed)
        return true;
    uint32_t known = cache->typed.count,
             number = dictionary_add(&cache->typed, typed, strlen(typed));
    if (number == NO_INDEX || !GROW(cache->columns, cache->room, (size_t)number + 1))
        return out_of_memory(error);
    if (number == known &&
        !search_titles(cache->titles, rule, typed, &cache->columns[number], error))
        return false;
    *column = cache->columns[number];
    return true;
}

/* In "weight [kg] <= 5" the brackets belong to the title. */
static bool has_unit_in_brackets(const struct title_cache *cache, struct rule *rule) {
    char whole[MAX_RULE_BYTES + 4];
    size_t rival;
    if (!rule->title || !rule->group_title || rule->group ||
        dictionary_find(&cache->typed, rule->group_title, strlen(rule->group_title)) != NO_INDEX)
        return false;
    snprintf(whole, sizeof whole, "%s [%s]", rule->title, rule->group_title);
    rule->column = find_title(cache->titles, whole, SAME_LETTERS, &rival);
    rule->group_column = NO_COLUMN;
    return rule->column != NO_COLUMN && rival == NO_COLUMN;
}

bool rule_list_find_columns(struct rule_list *rules, const struct names *titles,
                            struct error *error) {
    struct title_cache cache = {titles, .room = 0};
    bool ok = true;
    for (size_t i = 0; ok && i < rules->count; i++) {
        struct rule *rule = &rules->at[i];
        ok = has_unit_in_brackets(&cache, rule) ||
             (find_column(&cache, rule, rule->title, &rule->column, error) &&
              find_column(&cache, rule, rule->group_title, &rule->group_column, error));
    }
    dictionary_free(&cache.typed);
    free(cache.columns);
    return ok;
}
