#pragma once

#include "study/study.h"

/** Checks a grid that has been filled in, derives the rest, and makes room for the runs. */
bool study_complete(struct study *study, struct error *error);
