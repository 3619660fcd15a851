#include "san/language/model.h"

#include <stdarg.h>
#include <stdio.h>

enum { CAUSE_SIZE = 800 };

uint32_t san_position(const struct san_model *model, uint32_t body, uint32_t name) {
    uint32_t key[] = {body, name}, state = dictionary_find(&model->states, key, sizeof key);
    return state == NO_INDEX ? NO_INDEX : state - model->bodies[body].first_state;
}

void san_error(const struct san_model *model, struct san_place place, struct error *error,
               const char *format, ...) {
    char cause[CAUSE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (place.line > 0)
        error_set(error, ERROR_INPUT, "%s:%u:%u: %s", model->file, place.line, place.column, cause);
    else
        error_set(error, ERROR_INPUT, "%s: in %.60s=%.100s: %s", model->file,
                  model->settings[place.column].name, model->settings[place.column].value, cause);
}

void san_model_free(struct san_model *model) {
    arena_free(&model->arena);
    dictionary_free(&model->names);
    dictionary_free(&model->states);
    *model = (struct san_model){0};
}

/* Turns marks into the list of the marked, in place. */
static uint32_t list_marked(uint32_t *marks, uint32_t size) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < size; i++)
        if (marks[i])
            marks[count++] = i;
    return count;
}

uint32_t *san_nodes_under(const struct san_model *model, const uint32_t *roots, size_t root_count,
                          uint32_t *count, struct arena *arena) {
    uint32_t *marks;
    if (!NEW_IN(arena, marks, model->node_count))
        return NULL;
    for (size_t i = 0; i < root_count; i++)
        marks[roots[i]] = 1;
    for (uint32_t i = model->node_count; i-- > 0;)
        if (marks[i] && model->nodes[i].operation >= SAN_ADD)
            marks[model->nodes[i].left] = marks[model->nodes[i].right] = 1;
    *count = list_marked(marks, model->node_count);
    return marks;
}

uint32_t *san_move_roots(const struct san_model *model, size_t *count, struct arena *arena) {
    uint32_t *marks;
    if (!NEW_IN(arena, marks, model->node_count + 1))
        return NULL;
    for (uint32_t b = 0; b < model->body_count; b++) {
        const struct san_body *body = &model->bodies[b];
        for (uint32_t i = 0; i < body->first_arc[body->state_count]; i++)
            marks[body->arcs[i].probability] = marks[model->events[body->arcs[i].event].rate] = 1;
    }
    *count = list_marked(marks, model->node_count);
    return marks;
}
