#pragma once

#include "methods/population/search.h"

plan_function swap_make_plan;
