/* A whole solve: prepare, broadcast, search, reduce, replay, check. */
#pragma once

#include "master/request.h"

/** Gets the checked result on the master, with the request's context. It is called before threads
 * and GPUs are released, which can take longer than a user or a batch system will wait. */
typedef bool deliver_function(const struct result *result, void *context, struct error *error);

/** Collective. Only the master needs the instance and the request. On failure every rank has the
 * same error. If ranks stop answering and the session may abandon them, it delivers what it has. */
bool solve(struct session *session, const struct model *model, const struct request *request,
           deliver_function *deliver, struct error *error);

/** The same for a model with no pair values. */
bool solve_linear(struct session *session, const struct model *model, const struct request *request,
                  deliver_function *deliver, struct error *error);
