#pragma once

#include "methods/population/search.h"

plan_function flip_make_plan;
