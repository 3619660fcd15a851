/* Pabulib's elections of participatory budgeting. PROJECTS is read as any table is, with the
 * options and rules that META stands for. docs/formats.md is the manual. */
#include "io/format.h"
#include "io/pabulib/votes.h"
#include "io/table/table.h"
#include "io/table/titles.h"
#include "io/text_span.h"

#include <stdio.h>
#include <strings.h>

enum { NUMBER_SIZE = 64 };

/* META lists the groups under one key, and their caps in the same order under another. */
static const struct cap_kind {
    const char *column, *groups, *caps;
} CAP_KINDS[] = {
    {"category", "categories", "budget_per_category"},
    {"neighborhood", "neighborhoods", "budget_per_neighborhood"},
    {"neighborhood", "neighborhoods", "budget_per_neighbourhood"},
};

/* Columns in which a project may have several values. */
static const char *const LIST_TITLES[] = {"category", "neighborhood", "beneficiaries", "target"};

struct election {
    struct election_file file;
    struct item_table table;
    struct input_options options; /* the user's, and the format's where they are silent */
    struct rows titles;           /* the header of PROJECTS */
    const char *value_title;
    char lines[NUMBER_SIZE], budget[NUMBER_SIZE];
    struct error *error;
};

#define REFUSE_ENTRY(election, entry, ...) \
    FAIL_AT((election)->file.source, (election)->file.rows[entry], (election)->error, __VA_ARGS__)

static size_t column_titled(const struct election *election, const char *title) {
    size_t rival;
    return find_title(&election->titles.cells, title, SAME_LETTERS, &rival);
}

static bool need_column(const struct election *election, const char *title) {
    return column_titled(election, title) != NO_COLUMN ||
           FAIL_IN_ROW(&election->titles, election->error, "PROJECTS has no column \"%s\"", title);
}

/* Some files have a decimal comma. */
static bool read_amount(const struct election *election, size_t entry, struct text_span text,
                        char plain[NUMBER_SIZE]) {
    struct numeral numeral;
    snprintf(plain, NUMBER_SIZE, "%.*s", (int)min_u64(text.length, NUMBER_SIZE), text.at);
    const char *key = name_at(&election->file.keys, entry);
    if (text.length >= NUMBER_SIZE || !numeral_parse(plain, &numeral) || numeral.negative)
        return REFUSE_ENTRY(election, entry, "\"%s\" in %s is not an amount of money", plain, key);
    if (numeral.only_mark)
        return REFUSE_ENTRY(election, entry,
                            "%s in %s could have decimals or thousands; write thousands with no "
                            "separator",
                            plain, key);
    *numeral_write(&numeral, numeral.by_point ? MARK_POINT : MARK_COMMA, plain) = '\0';
    return true;
}

static bool take_budget(struct election *election) {
    const struct election_file *file = &election->file;
    size_t entry = meta_entry(file, "budget");
    if (election->options.capacity)
        return true;
    election->options.capacity = election->budget;
    if (entry == NO_COLUMN)
        return FAIL(election->error, ERROR_INPUT, "%s: META has no budget; give it with --capacity",
                    file->source->name);
    return read_amount(election, entry, span_of(name_at(&file->values, entry)), election->budget);
}

static bool add_cap(struct election *election, const struct cap_kind *kind, size_t entry,
                    struct text_span group, struct text_span cap) {
    const struct source *source = election->file.source;
    struct rule_list *rules = &election->table.rules;
    char amount[NUMBER_SIZE], text[2 * MAX_RULE_BYTES];
    if (!read_amount(election, entry, cap, amount))
        return false;
    const char *quote = memchr(group.at, ']', group.length) || *group.at == '\'' ? "\"" : "";
    snprintf(text, sizeof text, "cost[%s=%s%.*s%s] <= %s", kind->column, quote,
             (int)min_u64(group.length, MAX_RULE_BYTES), group.at, quote, amount);
    if (!rule_list_add(rules, text, strlen(text), source->name,
                       source_line(source, election->file.rows[entry]), election->table.reading))
        return false;
    rules->at[rules->count - 1].may_be_idle = true;
    return true;
}

static bool add_caps(struct election *election, const struct cap_kind *kind) {
    const struct election_file *file = &election->file;
    size_t entry = meta_entry(file, kind->caps), listing = meta_entry(file, kind->groups);
    if (entry == NO_COLUMN || !*name_at(&file->values, entry))
        return true;
    if (listing == NO_COLUMN)
        return REFUSE_ENTRY(election, entry, "%s needs %s, which META does not have", kind->caps,
                            kind->groups);
    struct text_span caps = span_of(name_at(&file->values, entry)), cap;
    struct text_span groups = span_of(name_at(&file->values, listing)), group;
    for (bool ok = need_column(election, kind->column); ok;) {
        bool has_cap = span_next(&caps, ",", &cap), has_group = span_next(&groups, ",", &group);
        if (!has_cap || !has_group)
            return has_cap == has_group ||
                   REFUSE_ENTRY(election, entry, "%s needs one amount for each of the %s",
                                kind->caps, kind->groups);
        ok = add_cap(election, kind, entry, group, cap);
    }
    return false;
}

static void warn_of_other_caps(const struct election *election) {
    const struct election_file *file = &election->file;
    for (size_t entry = 0; entry < file->keys.count; entry++) {
        const char *key = name_at(&file->keys, entry);
        bool is_known = strncasecmp(key, "budget_per_", strlen("budget_per_")) != 0;
        for (size_t i = 0; i < COUNT_OF(CAP_KINDS); i++)
            is_known |= strcasecmp(key, CAP_KINDS[i].caps) == 0;
        if (!is_known)
            warn_user(election->table.reading->warnings,
                      "%s: %.40s is not applied; state it with --rule", file->source->name, key);
    }
}

static bool choose_values(struct election *election) {
    struct input_options *options = &election->options;
    if (options->value_columns.count || options->objectives)
        return true;
    election->value_title = column_titled(election, "score") != NO_COLUMN ? "score" : "votes";
    if (column_titled(election, election->value_title) != NO_COLUMN) {
        options->value_columns = (struct text_list){&election->value_title, 1};
        return true;
    }
    election->table.has_no_values = true;
    return election->file.sections[SECTION_VOTES].header.at
               ? need_column(election, "project_id")
               : FAIL_IN_ROW(&election->titles, election->error,
                             "PROJECTS has no column \"score\" or \"votes\", and there is no "
                             "section VOTES to count");
}

static bool choose_options(struct election *election) {
    static const char *const cost = "cost";
    struct input_options *options = &election->options;
    struct section projects = election->file.sections[SECTION_PROJECTS];
    if (options->lines || options->header || options->delimiter)
        return FAIL(election->error, ERROR_INPUT,
                    "%s: --lines, --header and --delimiter do not apply to pabulib",
                    election->file.source->name);
    snprintf(election->lines, NUMBER_SIZE, "%zu-%zu", projects.header.line, projects.last_line);
    options->lines = election->lines;
    options->header = HEADER_YES;
    while (DELIMITER_CHARACTERS[options->delimiter] != election->file.delimiter)
        options->delimiter++;
    if (!options->quantity_column)
        options->quantity_column = "none";
    if (!options->name_column && column_titled(election, "name") != NO_COLUMN)
        options->name_column = "name";
    if (!options->name_column && column_titled(election, "project_id") != NO_COLUMN)
        options->name_column = "project_id";
    if (!options->weight_columns.count && !(options->capacity && strchr(options->capacity, '=')))
        options->weight_columns = (struct text_list){&cost, 1};
    return need_column(election, cost) && take_budget(election) && choose_values(election);
}

/* A file that was cut short among its projects would otherwise pass. */
static bool check_project_count(const struct election *election) {
    const struct election_file *file = &election->file;
    size_t entry = meta_entry(file, "num_projects");
    uint32_t found = election->table.cells.items;
    const char *promised = name_at(&file->values, entry);
    if (!promised || peek_count(promised) == found)
        return true;
    if (peek_count(promised) > found && file->sections[SECTION_PROJECTS].last_line == SIZE_MAX)
        return REFUSE_ENTRY(election, entry, "num_projects is %.20s, but the file ends after %u",
                            promised, found);
    warn_user(election->table.reading->warnings, "%s: num_projects is %.20s, but PROJECTS has %u",
              file->source->name, promised, found);
    return true;
}

static bool read_projects(struct election *election) {
    struct item_table *table = &election->table;
    size_t ids = column_titled(election, "project_id");
    if (!table_open(table))
        return false;
    if (table->has_no_values)
        column_use_for(&table->header, ids, USE_NAME);
    if (!table_read_cells(table) || !check_project_count(election) ||
        (table->has_no_values &&
         !count_votes(&election->file, &table->cells, ids, table->reading, &table->values)))
        return false;
    for (size_t i = 0; i < COUNT_OF(LIST_TITLES); i++)
        if (column_titled(election, LIST_TITLES[i]) != NO_COLUMN)
            table->cells.columns[column_titled(election, LIST_TITLES[i])].holds_lists = true;
    return table_fill_input(table);
}

static bool read_pabulib(struct reading *reading) {
    const struct input_options *typed = reading->options;
    struct election election = {
        .table.reading = reading, .options = *typed, .error = reading->error};
    reading->options = &election.options;
    bool ok = election_open(&election.file, reading->source, reading->error) &&
              section_open(&election.file, SECTION_PROJECTS, &election.titles, reading->error) &&
              choose_options(&election);
    for (size_t i = 0; ok && i < COUNT_OF(CAP_KINDS); i++)
        ok = add_caps(&election, &CAP_KINDS[i]);
    ok = ok && read_projects(&election);
    if (ok)
        warn_of_other_caps(&election);
    reading->options = typed;
    table_close(&election.table);
    rows_close(&election.titles);
    election_close(&election.file);
    return ok;
}

bool is_pabulib(const struct source *source) {
    return opens_with_meta(source);
}

const struct format pabulib_format = {"pabulib", .read = read_pabulib, .has_table = true,
                                      .has_rules = true};
