#pragma once

#include "methods/population/search.h"

plan_function assign_make_plan;
