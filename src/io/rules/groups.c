#include "io/rules/groups.h"

#include "core/text.h"
#include "io/source.h"

/* Longer values than this are alike only if they are the same. Folding can lengthen a text
 * elevenfold. */
enum { LONGEST_FOLDED = 255, KEY_SIZE = 12 * LONGEST_FOLDED };

/* A script writes 7.0 for 7 in a column that has empty cells, and people may end a word with a
 * point. */
static size_t length_without_ending(const char *key) {
    size_t digits = strspn(key, "0123456789"), length = strlen(key);
    if (digits > 0 && strcmp(key + digits, ".0") == 0)
        return digits;
    return length - (length > 1 && key[length - 1] == '.');
}

static struct text_span key_of(const struct groups *groups, struct text_span value,
                               char key[KEY_SIZE]) {
    if (groups->grouping == GROUP_EXACTLY || value.length > LONGEST_FOLDED)
        return value;
    char spaced[LONGEST_FOLDED + 1], *out = spaced;
    for (const char *at = value.at, *end = at + value.length; at < end;) {
        if (ends_field(at)) {
            *out++ = ' ';
            at = next_field(at);
        } else {
            *out++ = *at++;
        }
    }
    *out = '\0';
    text_fold_case(spaced, key, KEY_SIZE);
    return (struct text_span){key, length_without_ending(key)};
}

uint32_t groups_find(const struct groups *groups, struct text_span value) {
    char room[KEY_SIZE];
    struct text_span key = key_of(groups, value, room);
    return dictionary_find(&groups->keys, key.at, key.length);
}

/* Which item is in which group, in the order of the items. */
struct memberships {
    struct membership {
        uint32_t item, group;
    } * at;
    size_t count, room;
    uint32_t *last_items; /* of each group */
    size_t group_room;
};

static bool add_member(struct groups *groups, struct memberships *members, uint32_t item,
                       struct text_span value, struct error *error) {
    char room[KEY_SIZE];
    struct text_span key = key_of(groups, value, room);
    uint32_t group = dictionary_add(&groups->keys, key.at, key.length);
    if (group == NO_INDEX || !GROW(members->at, members->room, members->count + 1) ||
        !GROW(members->last_items, members->group_room, (size_t)group + 1))
        return out_of_memory(error);
    bool is_new = group == groups->values.count;
    if (is_new && !names_add(&groups->values, value.at, value.length, error))
        return false;
    if (groups->respelt_item == NO_INDEX && !span_is(value, name_at(&groups->values, group))) {
        groups->respelt_item = item;
        groups->respelt_group = group;
    }
    if (is_new || members->last_items[group] != item)
        members->at[members->count++] = (struct membership){item, group};
    members->last_items[group] = item;
    return true;
}

static bool sort_members(struct groups *groups, const struct memberships *members,
                         struct error *error) {
    size_t count = groups->values.count;
    if (!NEW_ARRAY(groups->starts, count + 1) || !NEW_ARRAY(groups->items, members->count))
        return out_of_memory(error);
    for (size_t i = 0; i < members->count; i++)
        groups->starts[members->at[i].group]++;
    for (size_t group = 0; group < count; group++)
        groups->starts[group + 1] += groups->starts[group];
    for (size_t i = members->count; i-- > 0;)
        groups->items[--groups->starts[members->at[i].group]] = members->at[i].item;
    return true;
}

bool groups_make(struct groups *groups, const struct names *cells, enum grouping grouping,
                 struct error *error) {
    *groups = (struct groups){grouping, .respelt_item = NO_INDEX};
    struct memberships members = {0};
    bool ok = true;
    for (uint32_t item = 0; ok && item < cells->count; item++) {
        struct text_span rest = span_of(name_at(cells, item)), value;
        while (ok && span_next(&rest, grouping == GROUP_LISTS ? "," : "", &value))
            ok = add_member(groups, &members, item, value, error);
    }
    ok = ok && sort_members(groups, &members, error);
    free(members.at);
    free(members.last_items);
    return ok;
}

void groups_free(struct groups *groups) {
    dictionary_free(&groups->keys);
    names_free(&groups->values);
    free(groups->starts);
    free(groups->items);
    *groups = (struct groups){0};
}
