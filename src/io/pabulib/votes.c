#include "io/pabulib/votes.h"

#include "core/decimal.h"
#include "io/rules/groups.h"
#include "io/table/titles.h"

#include <strings.h>

enum { POINT_PLACES = 6 };

struct tally {
    struct rows row;
    size_t width, vote_column, points_column;
    struct groups ids;
    int64_t *sums; /* by project, times 10^POINT_PLACES */
    size_t ballots;
    struct error *error;
};

#define REFUSE(tally, ...) FAIL_IN_ROW(&(tally)->row, (tally)->error, __VA_ARGS__)

static bool find_project(struct tally *tally, struct text_span id, uint32_t *project) {
    uint32_t group = groups_find(&tally->ids, id);
    int shown = (int)min_u64(id.length, 40);
    if (group == NO_INDEX)
        return REFUSE(tally, "the vote is for project \"%.*s\", which PROJECTS does not have",
                      shown, id.at);
    struct item_list projects = group_items(&tally->ids, group);
    *project = projects.at[0];
    return projects.count == 1 ||
           REFUSE(tally, "the vote is for project \"%.*s\", and PROJECTS has several", shown,
                  id.at);
}

static bool add_points(struct tally *tally, uint32_t project, struct text_span points) {
    struct decimal number;
    int64_t scaled;
    if (decimal_scan(points.at, &number) != points.at + points.length ||
        decimal_places(&number) > POINT_PLACES)
        return REFUSE(tally, "the points \"%.*s\" are not a number with at most %d places",
                      (int)min_u64(points.length, 40), points.at, POINT_PLACES);
    return (decimal_scale(&number, POINT_PLACES, ROUND_NEAREST, &scaled) &&
            !__builtin_add_overflow(tally->sums[project], scaled, &tally->sums[project])) ||
           REFUSE(tally, "a project's points add up past 64 bits at %d places", POINT_PLACES);
}

/* A project that a ballot names twice counts twice, as it does in Pabulib's own totals. */
static bool count_ballot(struct tally *tally) {
    struct text_span votes = span_of(row_cell(&tally->row, tally->vote_column)), id;
    struct text_span list = span_of(row_cell(&tally->row, tally->points_column)), points;
    bool has_points = tally->points_column != NO_COLUMN;
    uint32_t project;
    tally->ballots++;
    if (row_extent(&tally->row) > tally->width)
        return REFUSE(tally, "the row has more cells than the header of VOTES");
    while (span_next(&votes, ",", &id)) {
        if (!find_project(tally, id, &project))
            return false;
        if (has_points && !span_next(&list, ",", &points))
            return REFUSE(tally, "the ballot has more projects than points");
        if (!add_points(tally, project, has_points ? points : span_of("1")))
            return false;
    }
    return !span_next(&list, ",", &points) ||
           REFUSE(tally, "the ballot has more points than projects");
}

static bool read_ballots(struct tally *tally, const struct election_file *file,
                         const struct warnings *warnings) {
    if (!section_open(file, SECTION_VOTES, &tally->row, tally->error))
        return false;
    size_t rival;
    tally->width = tally->row.cells.count;
    tally->vote_column = find_title(&tally->row.cells, "vote", SAME_LETTERS, &rival);
    tally->points_column = find_title(&tally->row.cells, "points", SAME_LETTERS, &rival);
    if (tally->vote_column == NO_COLUMN)
        return REFUSE(tally, "VOTES has no column \"vote\"");
    if (find_title(&tally->row.cells, "weight", SAME_LETTERS, &rival) != NO_COLUMN)
        warn_user(warnings, "%s: every ballot counts once, whatever its weight",
                  file->source->name);
    enum row_status status;
    while ((status = section_next(file, SECTION_VOTES, &tally->row, tally->error)) == ROW_READ)
        if (!count_ballot(tally))
            return false;
    return status == ROWS_OVER;
}

static void warn_of_doubts(const struct tally *tally, const struct election_file *file,
                           const struct warnings *warnings) {
    const char *type = name_at(&file->values, meta_entry(file, "vote_type"));
    const char *promised = name_at(&file->values, meta_entry(file, "num_votes"));
    if (type && strcasecmp(type, "ordinal") == 0 && tally->points_column == NO_COLUMN)
        warn_user(warnings, "%s: the ballots rank their projects, but each counts as one vote",
                  file->source->name);
    if (promised && peek_count(promised) != tally->ballots)
        warn_user(warnings, "%s: num_votes is %.20s, but VOTES has %zu ballots", file->source->name,
                  promised, tally->ballots);
}

static bool write_totals(const struct tally *tally, uint32_t projects, struct arena *arena,
                         const char ***totals) {
    enum { TOTAL_SIZE = 24 };
    char *texts = arena_new(arena, projects, TOTAL_SIZE), text[DECIMAL_TEXT_SIZE];
    if (!texts || !NEW_IN(arena, *totals, projects))
        return out_of_memory(tally->error);
    for (size_t project = 0; project < projects; project++) {
        decimal_format(tally->sums[project], POINT_PLACES, text);
        (*totals)[project] = memcpy(texts + project * TOTAL_SIZE, text, strlen(text) + 1);
    }
    return true;
}

bool count_votes(const struct election_file *file, const struct table_cells *projects, size_t ids,
                 struct reading *reading, const char ***totals) {
    struct tally tally = {.error = reading->error};
    if (!NEW_IN(&reading->arena, tally.sums, projects->items))
        return out_of_memory(reading->error);
    bool ok = groups_make(&tally.ids, &projects->columns[ids].texts, GROUP_ALIKE, reading->error) &&
              read_ballots(&tally, file, reading->warnings) &&
              write_totals(&tally, projects->items, &reading->arena, totals);
    if (ok)
        warn_of_doubts(&tally, file, reading->warnings);
    rows_close(&tally.row);
    groups_free(&tally.ids);
    return ok;
}
