#include "api/pareto_options.h"

#include "io/options.h"
#include "pareto/settings.h"

const struct option_spec pareto_option_specs[PARETO_OPTION_COUNT] = {
    [PARETO_OPTION_METHOD] = {"method", "NAME", TYPE_CHOICE, .choices = pareto_method_names,
                              .help = "how to search (default: grasp, exact with rules, or nsga3)"},
    [PARETO_OPTION_POPULATION] = {"population", "N", TYPE_WHOLE, .least = 1, .most = UINT32_MAX,
                                  .help = "of each rank (default 100); grasp, exact: most points"},
    [PARETO_OPTION_GENERATIONS] =
        {"generations", "G", TYPE_WHOLE, .least = 1, .most = UNLIMITED_GENERATIONS - 1,
         .help = "stop after G (with no limit given: 500, or for a file 10 s)"},
    [PARETO_OPTION_NEIGHBOURS] = {"neighbours", "T", TYPE_WHOLE, .least = 2, .most = UINT32_MAX,
                                  .help = "moead: of each direction (default: a tenth, up to 128)"},
    [PARETO_OPTION_SAMPLES] = {"samples", "S", TYPE_WHOLE, .least = 1, .most = 1000000,
                               .help = "hype: for each estimate of fitness (default 10000)"},
    [PARETO_OPTION_MAXIMIZE] = {"maximize", "COLUMN", TYPE_TEXT,
                                .help = "table: an objective of which more is better",
                                .repeats = true},
    [PARETO_OPTION_MINIMIZE] = {"minimize", "COLUMN", TYPE_TEXT,
                                .help = "table: an objective of which less is better",
                                .repeats = true},
    [PARETO_OPTION_PROBLEM] = {"problem", "NAME", TYPE_TEXT,
                               .help = "in place of a file: dtlz1 to dtlz7, or lsmop1 to lsmop9"},
    [PARETO_OPTION_OBJECTIVES] = {"objectives", "M", TYPE_WHOLE, .initial = "3", .least = 1,
                                  .most = MAX_OBJECTIVES, .help = "of that problem"},
    [PARETO_OPTION_VARIABLES] = {"variables", "D", TYPE_WHOLE, .least = 1, .most = MAX_VARIABLES,
                                 .help = "of that problem (default: as its authors suggest)"},
    [PARETO_OPTION_REFERENCE] = {"reference", "FILE", TYPE_FILE,
                                 .help = "a known front to measure against, one point a line"},
    [PARETO_OPTION_REFERENCE_MARK] = {"reference-decimal-mark", "NAME", TYPE_CHOICE,
                                      .help = "of that file", .initial = "auto",
                                      .choices = mark_names},
    [PARETO_OPTION_REFERENCE_ENCODING] = {"reference-encoding", "NAME", TYPE_TEXT,
                                          .help = "of that file (default: UTF-8)"},
    [PARETO_OPTION_HYPERVOLUME_FROM] = {"hypervolume-from", "POINT", TYPE_TEXT,
                                        .help = "origin, nadir-1, or numbers such as 1.1,1.1"},
    [PARETO_OPTION_CSV] = {"csv", NULL, TYPE_FLAG, .help = "print the front as CSV"},
    [PARETO_OPTION_FRONT_ONLY] = {"front-only", NULL, TYPE_FLAG,
                                  .help = "leave each point's items or variables out"},
    [PARETO_OPTION_PLOT] = {"plot", "FILE.svg", TYPE_FILE, .help = "draw the front, with gnuplot"},
};
