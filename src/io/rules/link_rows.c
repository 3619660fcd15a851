#include "io/rules/link_rows.h"

#include "core/decimal.h"

static int64_t quantity_of(const struct reading *reading, uint32_t item) {
    return reading->quantities ? reading->quantities[item] : 1;
}

static bool needs_indicator(const struct reading *reading, struct item_link link) {
    return link.kind == LINK_EXCLUDES && quantity_of(reading, link.item) > 1 &&
           quantity_of(reading, link.other) > 1;
}

bool choose_indicators(const struct link_list *links, struct reading *reading) {
    struct indicators *indicators = &reading->input->indicators;
    size_t room = 0;
    /* Exclusions come in the order of their items, so the list rises. */
    for (size_t i = 0; i < links->count; i++) {
        struct item_link link = links->at[i];
        uint32_t count = indicators->count;
        if (!needs_indicator(reading, link) || (count && indicators->of[count - 1] == link.item))
            continue;
        if (!GROW(indicators->of, room, (size_t)count + 1))
            return out_of_memory(reading->error);
        indicators->of[indicators->count++] = link.item;
    }
    return true;
}

struct link_job {
    struct row_maker *maker;
    const struct table_cells *cells;
    char labels[2][ITEM_LABEL_SIZE];
};

static const char *label_of(struct link_job *job, uint32_t item, int which) {
    return cell_label(job->cells, item, job->labels[which]);
}

static const char *quantity_text(const struct link_job *job, uint32_t item,
                                 char text[DECIMAL_TEXT_SIZE]) {
    return decimal_format(quantity_of(job->maker->reading, item), 0, text);
}

static bool add_mandatory(struct link_job *job, uint32_t item) {
    struct written_row limits = {.low = "1", .origin = job->cells->rows[item]};
    return maker_add_item(job->maker, item, "1", false) &&
           maker_end_row(job->maker, limits, "%.*s is mandatory", LONGEST_NAME_IN_ROW,
                         label_of(job, item, 0));
}

static bool end_pair(struct link_job *job, struct item_link link, const char *high) {
    struct written_row limits = {.high = high, .origin = job->cells->rows[link.item]};
    return maker_end_row(job->maker, limits, "%.*s %s %.*s", LONGEST_NAME_IN_ROW,
                         label_of(job, link.item, 0), LINK_NAMES[link.kind], LONGEST_NAME_IN_ROW,
                         label_of(job, link.other, 1));
}

/* count <= quantity x the other's count */
static bool add_requirement(struct link_job *job, struct item_link link) {
    char quantity[DECIMAL_TEXT_SIZE];
    return maker_add_item(job->maker, link.item, "1", false) &&
           maker_add_item(job->maker, link.other, quantity_text(job, link.item, quantity), true) &&
           end_pair(job, link, "0");
}

/* count + quantity x the count of one that has a single copy <= quantity */
static bool add_exclusion(struct link_job *job, struct item_link link) {
    const struct reading *reading = job->maker->reading;
    const struct indicators *indicators = &reading->input->indicators;
    uint32_t single = link.item, several = link.other;
    if (needs_indicator(reading, link)) {
        single = job->maker->items + count_below(indicators->of, indicators->count, link.item);
    } else if (quantity_of(reading, single) > 1) {
        single = link.other;
        several = link.item;
    }
    char quantity[DECIMAL_TEXT_SIZE];
    return maker_add_item(job->maker, several, "1", false) &&
           maker_add_item(job->maker, single, quantity_text(job, several, quantity), false) &&
           end_pair(job, link, quantity);
}

/* 0 <= quantity x indicator - count < quantity */
static bool add_indicator(struct link_job *job, uint32_t indicator, uint32_t item) {
    char quantity[DECIMAL_TEXT_SIZE], high[DECIMAL_TEXT_SIZE];
    decimal_format(quantity_of(job->maker->reading, item) - 1, 0, high);
    struct written_row limits = {.low = "0", .high = high, .origin = job->cells->rows[item]};
    return maker_add_item(job->maker, item, "1", true) &&
           maker_add_item(job->maker, indicator, quantity_text(job, item, quantity), false) &&
           maker_end_row(job->maker, limits, "any copy of %.*s counts as taking it",
                         LONGEST_NAME_IN_ROW, label_of(job, item, 0));
}

bool add_link_rows(struct row_maker *maker, const struct link_list *links,
                   const struct table_cells *cells) {
    const struct indicators *indicators = &maker->reading->input->indicators;
    struct link_job job = {maker, .cells = cells};
    size_t rows = links->count + indicators->count;
    bool ok = maker_reserve(maker, rows, 2 * rows);
    for (size_t i = 0; ok && i < links->count; i++) {
        struct item_link link = links->at[i];
        if (link.kind == LINK_MANDATORY)
            ok = add_mandatory(&job, link.item);
        else
            ok = link.kind == LINK_REQUIRES ? add_requirement(&job, link)
                                            : add_exclusion(&job, link);
    }
    for (uint32_t i = 0; ok && i < indicators->count; i++)
        ok = add_indicator(&job, maker->items + i, indicators->of[i]);
    return ok;
}
