#include "san/space/layout.h"

#include "core/text.h"
#include "san/language/limits.h"

struct san_count san_product_states(const struct san_model *model) {
    struct san_count product = san_count_of(1);
    for (uint32_t a = 0; a < model->automaton_count; a++)
        product = san_count_product(
            product, san_count_of(model->bodies[model->automata[a].body].state_count));
    return product;
}

static uint32_t digits_of(const struct san_group *group) {
    return group->counted ? group->body->state_count - 1 : group->size;
}

static void form_groups(struct san_layout *layout, const uint32_t *partition) {
    const struct san_model *model = layout->model;
    for (uint32_t a = 0; a < model->automaton_count; a++) {
        uint32_t number = layout->group_of[a] = partition ? partition[a] : a;
        layout->group_count = max_u32(layout->group_count, number + 1);
        layout->groups[number].size++;
    }
    for (uint32_t g = 0, end = 0; g < layout->group_count; g++)
        layout->groups[g].offset = end += layout->groups[g].size;
    for (uint32_t a = model->automaton_count; a-- > 0;)
        layout->members[--layout->groups[layout->group_of[a]].offset] = a;
    layout->product = san_count_of(1);
    for (struct san_group *group = layout->groups; group < layout->groups + layout->group_count;
         group++) {
        group->members = &layout->members[group->offset];
        group->body = &model->bodies[model->automata[*group->members].body];
        uint32_t states = group->body->state_count;
        group->counted = group->size > 1 && states <= group->size + 1;
        layout->digit_count += digits_of(group);
        layout->product = san_count_product(layout->product, san_arrangements(group->size, states));
    }
}

static void place_digits(struct san_layout *layout) {
    struct san_digit *digit = layout->digits + layout->digit_count;
    uint64_t stride = 1;
    uint32_t word = 0;
    for (uint32_t g = layout->group_count; g-- > 0;) {
        struct san_group *group = &layout->groups[g];
        uint32_t radix = group->counted ? group->size + 1 : group->body->state_count;
        for (uint32_t i = digits_of(group); i-- > 0; stride *= radix) {
            if (stride > UINT64_MAX / radix) {
                stride = 1;
                word++;
            }
            *--digit = (struct san_digit){word, radix, stride};
        }
        group->digits = digit;
    }
    for (uint32_t i = 0; i < layout->digit_count; i++)
        layout->digits[i].word = word - layout->digits[i].word;
    layout->words = word + 1;
    layout->key_limit = word == 0 ? stride : 0;
}

bool san_layout_open(struct san_layout *layout, const struct san_model *model,
                     const uint32_t *partition, struct arena *arena, struct error *error) {
    *layout = (struct san_layout){.model = model};
    uint32_t automata = model->automaton_count, largest = 1;
    if (!NEW_IN(arena, layout->groups, automata) || !NEW_IN(arena, layout->members, automata) ||
        !NEW_IN(arena, layout->group_of, automata))
        return out_of_memory(error);
    form_groups(layout, partition);
    uint32_t numbers = max_u32(layout->digit_count, layout->group_count);
    char product[SAN_COUNT_TEXT_SIZE];
    if (numbers > SAN_MOST_DIGITS)
        return FAIL(error, ERROR_INPUT,
                    "%s: the model is too large: it has %s product states, and one state takes %u "
                    "numbers to describe; the limit is %d",
                    model->file, san_count_text(san_product_states(model), product), numbers,
                    SAN_MOST_DIGITS);
    for (uint32_t g = 0; g < layout->group_count; g++)
        largest = max_u32(largest, layout->groups[g].size);
    if (!NEW_IN(arena, layout->digits, layout->digit_count) ||
        !NEW_IN(arena, layout->log_factorial, largest + 1))
        return out_of_memory(error);
    place_digits(layout);
    int sign;
    for (uint32_t i = 2; i <= largest; i++)
        layout->log_factorial[i] = lgammal_r(i + 1, &sign);
    return true;
}

bool san_view_open(struct san_view *view, const struct san_layout *layout, struct arena *arena) {
    return NEW_IN(arena, view->occupancies, layout->model->automaton_count) &&
           NEW_IN(arena, view->lengths, layout->group_count);
}

static uint32_t digit_in(const uint64_t *key, const struct san_digit *digit) {
    return (uint32_t)(key[digit->word] / digit->stride % digit->radix);
}

static uint32_t unpack_counts(const struct san_group *group, const uint64_t *key,
                              struct san_occupancy *occupancies) {
    uint32_t length = 0, rest = group->size;
    for (uint32_t state = 1; state < group->body->state_count; state++) {
        uint32_t count = digit_in(key, &group->digits[state - 1]);
        if (count)
            occupancies[length++] = (struct san_occupancy){state, count};
        rest -= count;
    }
    if (rest) {
        memmove(occupancies + 1, occupancies, length++ * sizeof *occupancies);
        occupancies[0] = (struct san_occupancy){0, rest};
    }
    return length;
}

static uint32_t unpack_states(const struct san_group *group, const uint64_t *key,
                              struct san_occupancy *occupancies) {
    uint32_t length = 0;
    for (uint32_t member = 0; member < group->size; member++) {
        uint32_t state = digit_in(key, &group->digits[member]);
        if (length && occupancies[length - 1].state == state)
            occupancies[length - 1].count++;
        else
            occupancies[length++] = (struct san_occupancy){state, 1};
    }
    return length;
}

void san_unpack(const struct san_layout *layout, const uint64_t *key, struct san_view *view) {
    for (uint32_t g = 0; g < layout->group_count; g++) {
        const struct san_group *group = &layout->groups[g];
        struct san_occupancy *occupancies = view->occupancies + group->offset;
        view->lengths[g] = group->counted ? unpack_counts(group, key, occupancies)
                                          : unpack_states(group, key, occupancies);
    }
}

static void add_digit(uint64_t *key, const struct san_digit *digit, uint32_t value, int sign) {
    key[digit->word] += (uint64_t)((int64_t)sign * value) * digit->stride;
}

void san_pack_group(const struct san_group *group, const struct san_occupancy *occupancies,
                    uint32_t length, int sign, uint64_t *key) {
    for (uint32_t i = 0; i < length; i++) {
        uint32_t state = occupancies[i].state, before = 0;
        if (state == 0)
            continue;
        if (group->counted) {
            add_digit(key, &group->digits[state - 1], occupancies[i].count, sign);
            continue;
        }
        for (uint32_t k = 0; k < length; k++)
            if (occupancies[k].state < state || (occupancies[k].state == state && k < i))
                before += occupancies[k].count;
        for (uint32_t k = 0; k < occupancies[i].count; k++)
            add_digit(key, &group->digits[before + k], state, sign);
    }
}

void san_pack(const struct san_layout *layout, const struct san_view *view, uint64_t *key) {
    memset(key, 0, layout->words * sizeof *key);
    for (uint32_t g = 0; g < layout->group_count; g++) {
        const struct san_group *group = &layout->groups[g];
        if (group->size == 1)
            add_digit(key, group->digits, view->occupancies[group->offset].state, 1);
        else
            san_pack_group(group, view->occupancies + group->offset, view->lengths[g], 1, key);
    }
}

struct san_count san_orbit(const struct san_layout *layout, const struct san_view *view) {
    struct san_count orbit = {0, 1};
    for (uint32_t g = 0; g < layout->group_count; g++) {
        const struct san_occupancy *occupancies = view->occupancies + layout->groups[g].offset;
        for (uint32_t i = 0, rest = layout->groups[g].size; i + 1 < view->lengths[g]; i++) {
            orbit = san_count_product(orbit, san_count_binomial(rest, occupancies[i].count));
            rest -= occupancies[i].count;
        }
    }
    return orbit;
}

const char *san_state_text(const struct san_layout *layout, const struct san_view *view,
                           char text[SAN_STATE_TEXT_SIZE]) {
    const struct san_model *model = layout->model;
    *text = '\0';
    for (uint32_t g = 0; g < layout->group_count; g++) {
        const struct san_group *group = &layout->groups[g];
        const struct san_occupancy *occupancies = view->occupancies + group->offset;
        const uint32_t *states = group->body->state_names;
        text_append(text, SAN_STATE_TEXT_SIZE, "%s%s", g ? " " : "",
                    san_name(model, model->automata[*group->members].name));
        if (group->size == 1) {
            text_append(text, SAN_STATE_TEXT_SIZE, "=%s",
                        san_name(model, states[occupancies->state]));
            continue;
        }
        text_append(text, SAN_STATE_TEXT_SIZE, "..%s={",
                    san_name(model, model->automata[group->members[group->size - 1]].name));
        for (uint32_t i = 0; i < view->lengths[g]; i++)
            text_append(text, SAN_STATE_TEXT_SIZE, "%s%s:%u", i ? ", " : "",
                        san_name(model, states[occupancies[i].state]), occupancies[i].count);
        text_append(text, SAN_STATE_TEXT_SIZE, "}");
    }
    if (strlen(text) == SAN_STATE_TEXT_SIZE - 1)
        memcpy(text + SAN_STATE_TEXT_SIZE - sizeof "...", "...", sizeof "...");
    return text;
}
