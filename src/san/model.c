#include "san/model.h"

#include <stdarg.h>
#include <stdio.h>

enum { CAUSE_SIZE = 800 };

uint32_t san_position(const struct san_model *model, uint32_t body, uint32_t name) {
    uint32_t key[] = {body, name}, state = dictionary_find(&model->states, key, sizeof key);
    return state == SAN_NONE ? SAN_NONE : state - model->bodies[body].first_state;
}

__attribute__((format(printf, 4, 0))) static void compose(const struct san_model *model,
                                                          struct san_place place,
                                                          struct error *error, const char *format,
                                                          va_list arguments) {
    char cause[CAUSE_SIZE];
    vsnprintf(cause, sizeof cause, format, arguments);
    if (place.line > 0)
        error_set(error, ERROR_INPUT, "%s:%u:%u: %s", model->file, place.line, place.column, cause);
    else
        error_set(error, ERROR_INPUT, "%s: in %.60s=%.100s: %s", model->file,
                  model->settings[place.column].name, model->settings[place.column].value, cause);
}

void san_error(const struct san_model *model, struct san_place place, struct error *error,
               const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    compose(model, place, error, format, arguments);
    va_end(arguments);
}

void san_warn(const struct san_model *model, struct san_place place,
              const struct warnings *warnings, const char *format, ...) {
    struct error text;
    va_list arguments;
    va_start(arguments, format);
    compose(model, place, &text, format, arguments);
    va_end(arguments);
    warn_user(warnings, "%s", text.message);
}

void san_model_free(struct san_model *model) {
    for (uint32_t i = 0; i < model->body_count; i++) {
        struct san_body *body = &model->bodies[i];
        free(body->state_names);
        free(body->rewards);
        free(body->arcs);
        free(body->first_arc);
        free(body->joined);
    }
    dictionary_free(&model->names);
    dictionary_free(&model->states);
    free(model->nodes);
    free(model->bodies);
    free(model->automata);
    free(model->events);
    free(model->results);
    *model = (struct san_model){0};
}
