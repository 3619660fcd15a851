#include "pareto/robots/planar/mjcf.h"

#include "core/decimal.h"

#include <expat.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum attribute_kind { NUMBERS, WORD, NAME };

struct mjcf_attribute {
    const char *elements, *name;
    enum attribute_kind kind;
    size_t offset, size;
};

#define FIELD(type, field) offsetof(struct type, field), sizeof(((struct type *)0)->field)
#define OF_MODEL(elements, kind, field) \
    { elements, #field, kind, FIELD(mjcf, field) }
#define OF_PART(elements, kind, field) \
    { elements, #field, kind, FIELD(mjcf_part, field) }

static const struct mjcf_attribute ATTRIBUTES[] = {
    OF_MODEL("compiler", WORD, angle),
    OF_MODEL("compiler", NUMBERS, settotalmass),
    OF_MODEL("option", NUMBERS, timestep),
    OF_MODEL("option", NUMBERS, gravity),
    OF_MODEL("option", NUMBERS, density),
    OF_MODEL("option", NUMBERS, viscosity),
    OF_PART("body joint geom", NUMBERS, pos),
    OF_PART("joint geom", WORD, type),
    OF_PART("joint", NAME, name),
    OF_PART("joint", WORD, limited),
    OF_PART("joint", NUMBERS, axis),
    OF_PART("joint", NUMBERS, range),
    OF_PART("joint", NUMBERS, armature),
    OF_PART("joint", NUMBERS, damping),
    OF_PART("joint", NUMBERS, stiffness),
    {"joint", "solreflimit", NUMBERS, FIELD(mjcf_part, solref)},
    {"joint", "solimplimit", NUMBERS, FIELD(mjcf_part, solimp)},
    OF_PART("geom", NUMBERS, size),
    OF_PART("geom", NUMBERS, fromto),
    OF_PART("geom", NUMBERS, quat),
    OF_PART("geom", NUMBERS, axisangle),
    OF_PART("geom", NUMBERS, density),
    OF_PART("geom", NUMBERS, mass),
    OF_PART("geom", NUMBERS, contype),
    OF_PART("geom", NUMBERS, conaffinity),
    OF_PART("geom", NUMBERS, condim),
    OF_PART("geom", NUMBERS, friction),
    OF_PART("geom", NUMBERS, solref),
    OF_PART("geom", NUMBERS, solimp),
    OF_PART("motor", NAME, joint),
    OF_PART("motor", NUMBERS, gear),
    {"motor", "ctrlrange", NUMBERS, FIELD(mjcf_part, range)},
};

/* These change nothing that the simulator follows. The tasks set all margins to 0. */
static const char IDLE_ELEMENTS[] = "asset camera custom light site size statistic visual",
                  IDLE_ATTRIBUTES[] =
                      "autolimits ctrllimited iterations margin material model name rgba",
                  IDLE_SETTINGS[] =
                      "class=main coordinate=local inertiafromgeom=true integrator=Euler",
                  GROUPS[] = "actuator compiler default mujoco option worldbody";

static const char *const WORDS[] = {"auto",  "true",  "false",  "degree",  "radian",
                                    "hinge", "slide", "sphere", "capsule", "plane"};

struct mjcf_reader {
    struct mjcf *mjcf;
    XML_Parser parser;
    struct error *error;
    bool ok;
    int body, idle_depth, default_depth;
};

bool mjcf_refuse(const struct mjcf *mjcf, const char *at, struct error *error, const char *format,
                 ...) {
    char what[160];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    return FAIL_AT(mjcf->source, at, error,
                   "the planar simulator cannot follow %s; try --set simulator=mujoco", what);
}

static bool is_among(const char *word, const char *list) {
    for (size_t length; (length = strcspn(list, " ")) > 0; list += length + (list[length] == ' '))
        if (strlen(word) == length && strncmp(word, list, length) == 0)
            return true;
    return false;
}

static const char *place_of(const struct mjcf_reader *reader) {
    return reader->mjcf->source->text + max_i64(XML_GetCurrentByteIndex(reader->parser), 0);
}

/* Numbers that are left out keep their defaults. */
static bool store(const struct mjcf_attribute *attribute, const char *text, char *field) {
    if (attribute->kind == NAME)
        return (size_t)snprintf(field, attribute->size, "%s", text) < attribute->size;
    if (attribute->kind == WORD) {
        enum mjcf_word *word = (enum mjcf_word *)field;
        for (*word = 0; *word < COUNT_OF(WORDS); ++*word)
            if (strcmp(text, WORDS[*word]) == 0)
                return true;
        return false;
    }
    for (size_t i = 0; text && *(text = skip_blanks(text)); i++)
        text = i < attribute->size / sizeof(double) ? scan_real(text, (double *)field + i) : NULL;
    return text != NULL;
}

static bool read_attribute(const struct mjcf_reader *reader, const char *element, const char *name,
                           const char *text, char *fields) {
    char setting[MJCF_NAME_SIZE];
    snprintf(setting, sizeof setting, "%s=%s", name, text);
    bool ok = is_among(name, IDLE_ATTRIBUTES) || is_among(setting, IDLE_SETTINGS);
    for (size_t i = 0; i < COUNT_OF(ATTRIBUTES); i++)
        if (is_among(element, ATTRIBUTES[i].elements) && strcmp(name, ATTRIBUTES[i].name) == 0)
            ok = store(&ATTRIBUTES[i], text, fields + ATTRIBUTES[i].offset);
    return ok || mjcf_refuse(reader->mjcf, place_of(reader), reader->error, "<%s %.40s=\"%.40s\">",
                             element, name, text);
}

static struct mjcf_parts *parts_for(struct mjcf *mjcf, const char *element) {
    return strcmp(element, "body") == 0    ? &mjcf->bodies
           : strcmp(element, "joint") == 0 ? &mjcf->joints
           : strcmp(element, "geom") == 0  ? &mjcf->geoms
           : strcmp(element, "motor") == 0 ? &mjcf->motors
                                           : NULL;
}

/* False if it has no place here. `fields` are what its attributes fill. */
static bool open_element(struct mjcf_reader *reader, const char *element, void **fields) {
    struct mjcf *mjcf = reader->mjcf;
    struct mjcf_parts *parts = parts_for(mjcf, element);
    *fields = mjcf;
    if (strcmp(element, "default") == 0) /* here it would apply only to what follows it */
        return ++reader->default_depth == 1 && mjcf->geoms.count + mjcf->motors.count == 0;
    if (!parts)
        return is_among(element, GROUPS);
    *fields = &parts->usual;
    if (reader->default_depth > 0 || parts->count == MAX_MJCF_PARTS)
        return reader->default_depth > 0 && parts != &mjcf->bodies;
    struct mjcf_part *part = *fields = &parts->at[parts->count++];
    *part = parts->usual;
    part->at = place_of(reader);
    part->body = reader->body;
    if (parts == &mjcf->bodies)
        reader->body = parts->count - 1;
    return true;
}

static void on_open(void *context, const char *element, const char **attributes) {
    struct mjcf_reader *reader = context;
    void *fields;
    if (reader->idle_depth > 0 || is_among(element, IDLE_ELEMENTS))
        reader->idle_depth++;
    if (!reader->ok || reader->idle_depth > 0)
        return;
    reader->ok =
        open_element(reader, element, &fields) ||
        mjcf_refuse(reader->mjcf, place_of(reader), reader->error, "this <%.40s>", element);
    for (; reader->ok && *attributes; attributes += 2)
        reader->ok = read_attribute(reader, element, attributes[0], attributes[1], fields);
}

static void on_close(void *context, const char *element) {
    struct mjcf_reader *reader = context;
    if (reader->idle_depth > 0)
        reader->idle_depth--;
    else if (strcmp(element, "body") == 0)
        reader->body = reader->mjcf->bodies.at[reader->body].body;
    else if (strcmp(element, "default") == 0)
        reader->default_depth--;
}

bool mjcf_read(struct mjcf *mjcf, const struct source *source, struct error *error) {
    const struct mjcf_part usual = {.axis = {0, 0, 1},
                                    .range = {NAN, NAN},
                                    .fromto = {NAN},
                                    .quat = {1},
                                    .axisangle = {NAN},
                                    .density = 1000,
                                    .mass = NAN,
                                    .contype = 1,
                                    .conaffinity = 1,
                                    .condim = 3,
                                    .friction = {1},
                                    .solref = {0.02, 1},
                                    .solimp = {0.9, 0.95, 0.001},
                                    .gear = 1};
    *mjcf = (struct mjcf){source, MJCF_DEGREE, .timestep = 0.002, .gravity = {0, 0, -9.81},
                          .bodies.count = 1};
    mjcf->joints.usual = mjcf->geoms.usual = mjcf->motors.usual = usual;
    mjcf->joints.usual.type = MJCF_HINGE;
    mjcf->geoms.usual.type = MJCF_SPHERE;
    struct mjcf_reader reader = {mjcf, XML_ParserCreate("UTF-8"), error, .ok = true};
    if (!reader.parser)
        return out_of_memory(error);
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, on_open, on_close);
    if (XML_Parse(reader.parser, source->text, (int)source->size, true) != XML_STATUS_OK)
        reader.ok = FAIL_AT(source, place_of(&reader), error, "this is not XML: %s",
                            XML_ErrorString(XML_GetErrorCode(reader.parser)));
    XML_ParserFree(reader.parser);
    return reader.ok;
}
