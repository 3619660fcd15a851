#include "methods/join/state.h"

int64_t value_to_beat(const struct join *join, const struct open_plane *open) {
    const struct listed_solution *last = shortlist_last(join->list);
    int64_t to_beat = max_i64(join->problem.least_value, join->known) - 1;
    if (!last)
        return to_beat;
    bool wins_ties = open->precedence < last->precedence >> FIND_BITS;
    return max_i64(to_beat, last->solution.value - wins_ties);
}

void write_join(const void *state, struct word_list *words) {
    const struct join *join = state;
    const struct pass *pass = &join->pass;
    add_words(words, (uint64_t[]){JOIN_STATE, join->finds, join->queries, (uint64_t)join->level},
              4);
    add_words(words, &join->seconds, 1);
    add_shortlist_words(words, join->list);
    add_planes_words(words, &join->planes);
    if (pass->plan)
        add_words(words,
                  (int64_t[]){pass->place, pass->plan->to_beat, pass->to_beat,
                              pass->plan->entries.flips, (int64_t)pass->next},
                  5);
}

static uint32_t read_pass(struct join *join, struct word_cursor *cursor) {
    struct pass *pass = &join->pass;
    uint64_t place = next_word(cursor);
    int64_t planned = (int64_t)next_word(cursor);
    pass->to_beat = (int64_t)next_word(cursor);
    uint64_t tabled = next_word(cursor);
    pass->next = next_word(cursor);
    if (cursor->overrun || place >= join->planes.count || pass->to_beat < planned ||
        pass->to_beat >= join->planes.list[place]->ceiling)
        return NO_INDEX;
    pass->place = (uint32_t)place;
    take_census(&pass->census, &join->planes.list[place]->plane, planned);
    return pass->census.count <= MOST_FLIPS && is_split(&pass->census, tabled) ? (uint32_t)tabled
                                                                               : NO_INDEX;
}

bool read_join(struct join *join, struct word_cursor cursor, uint32_t *tabled) {
    struct shortlist list = {.wanted = join->list->wanted};
    const uint64_t *head = next_words(&cursor, 5);
    if (!head || head[0] != JOIN_STATE ||
        !read_shortlist_words(&cursor, join->problem.model, &list) ||
        !read_planes_words(&cursor, &join->planes, &join->problem, &join->budget)) {
        shortlist_free(&list);
        planes_close(&join->planes);
        return false;
    }
    shortlist_free(join->list);
    *join->list = list;
    join->finds = head[1];
    join->queries = head[2];
    join->level = (int64_t)head[3];
    memcpy(&join->seconds, &head[4], sizeof join->seconds);
    join->seconds = fmin(fmax(join->seconds, 0), 1e9);
    *tabled = read_pass(join, &cursor);
    return true;
}
