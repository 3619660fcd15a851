/* Results and studies' manifests, parsed whole by json-c. */
#pragma once

#include "core/error.h"

#include <json-c/json.h>

/** Reads `path`, or standard input for "-". Call json_object_put either way. A document that is
 * just null is NULL. */
bool json_document_load(json_object **document, const char *path, struct error *error);
