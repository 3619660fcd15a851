#include "api/option_table.h"

#include "core/decimal.h"
#include "io/options.h"
#include "master/request.h"

_Static_assert(OPTION_COUNT <= 64, "SHARED gives each option one bit of a uint64_t");

/* In the order of their enumerations in io/options.h. */
static const char *const delimiter_names[] = {"auto", "comma", "semicolon", "tab",
                                              "pipe", "blank", NULL};
static const char *const header_names[] = {"auto", "yes", "no", NULL};

static const struct option_spec specs[OPTION_COUNT] = {
    [OPTION_METHOD] = {"method", "NAME", TYPE_CHOICE, .help = "how to solve", .initial = "auto",
                       .choices = method_names},
    [OPTION_SEED] = {"seed", "N", TYPE_WHOLE, .help = "seed of the random numbers", .initial = "1",
                     .least = 0, .most = UINT64_MAX},
    [OPTION_ITERATIONS] = {"iterations", "N", TYPE_WHOLE,
                           .help = "stop after N iterations over all ranks, such as 1e8",
                           .least = 1, .most = UNLIMITED_ITERATIONS},
    [OPTION_TIME_LIMIT] = {"time-limit", "SECONDS", TYPE_SECONDS,
                           .help = "stop a run after this long"},
    [OPTION_TARGET] = {"target", "VALUE", TYPE_DECIMAL,
                       .help = "stop at the first iteration that is this good"},
    [OPTION_GAP] = {"gap", "G", TYPE_FRACTION,
                    .help = "stop once the value is this close to the bound, such as 0.01 or 1%"},
    [OPTION_BEST] = {"best", "K", TYPE_WHOLE, .help = "list the K best distinct solutions",
                     .least = 1, .most = MOST_SHORTLISTED},
    [OPTION_EXPLAIN] = {"explain", NULL, TYPE_FLAG,
                        .help = "find the best value with each item's choice reversed"},
    [OPTION_SWEEP] = {"sweep", "NAME=FROM:TO:STEP", TYPE_TEXT,
                      .help = "find the best value at each of these limits of a rule"},
    [OPTION_BACKEND] = {"backend", "NAME", TYPE_CHOICE, .help = "where iterations run",
                        .initial = "auto", .choices = backend_names},
    [OPTION_THREADS] = {"threads", "N", TYPE_WHOLE,
                        .help = "CPU threads of each rank (default: all that it has)", .least = 1,
                        .most = 4096},
    [OPTION_BLOCKS] = {"blocks", "B", TYPE_WHOLE,
                       .help = "blocks of a GPU launch (default: enough to fill the card)",
                       .least = 1, .most = 1 << 20},
    [OPTION_BLOCK_SIZE] = {"block-size", "T", TYPE_WHOLE, .help = "threads of a GPU block",
                           .least = 1, .most = 1024},
    [OPTION_SCHEDULE] = {"schedule", "NAME", TYPE_CHOICE, .help = "split work by speed, or evenly",
                         .initial = "dynamic", .choices = schedule_names},
    [OPTION_MEMORY_LIMIT] =
        {"memory-limit", "SIZE", TYPE_SIZE,
         .help = "of the node, such as 500M or 8G (default: most of what is granted)"},
    [OPTION_INSTANCE] = {"instance", "K", TYPE_WHOLE,
                         .help = "which instance of the file, from 1; an mdmkp problem has six",
                         .least = 1, .most = UINT32_MAX},
    [OPTION_FORMAT] =
        {"format", "NAME", TYPE_TEXT,
         .help = "the file's layout, such as orlib, mmkp or gap (default: found by content)"},
    [OPTION_CAPACITY] = {"capacity", "C[,C...]", TYPE_TEXT,
                         .help = "the capacities; for a table also TITLE=C[,TITLE=C...]"},
    [OPTION_DECIMALS] = {"decimals", "D", TYPE_WHOLE,
                         .help = "round the input to D places; exact keeps even float noise",
                         .word = "exact", .least = 0, .most = DECIMAL_MAX_PLACES},
    [OPTION_ENCODING] = {"encoding", "NAME", TYPE_TEXT,
                         .help = "of the file, such as windows-1252 (default: UTF-8)"},
    [OPTION_SHEET] = {"sheet", "NAME", TYPE_TEXT,
                      .help = "workbook: the sheet with the table, by name or by number"},
    [OPTION_MINIMIZE] = {"minimize", NULL, TYPE_FLAG,
                         .help = "find the least total value, not the greatest"},
    [OPTION_RULE] = {"rule", "RULE", TYPE_TEXT,
                     .help = "such as 'cost <= 2e5' or 'count[club] <= 3'; it repeats",
                     .repeats = true},
    [OPTION_RULE_FILE] = {"rule-file", "FILE", TYPE_FILE, .help = "more rules, one a line",
                          .repeats = true},
    [OPTION_RULE_FILE_ENCODING] = {"rule-file-encoding", "NAME", TYPE_TEXT,
                                   .help = "of that file (default: UTF-8)"},
    [OPTION_VALUE_COLUMN] = {"value-column", "TITLE", TYPE_TEXT,
                             .help = "table: the values, by title or by number", .repeats = true},
    [OPTION_WEIGHT_COLUMN] = {"weight-column", "TITLE", TYPE_TEXT,
                              .help = "table: the weights; give it once for each constraint",
                              .repeats = true},
    [OPTION_QUANTITY_COLUMN] = {"quantity-column", "TITLE", TYPE_TEXT,
                                .help = "table: how many of each item there are, or none"},
    [OPTION_NAME_COLUMN] = {"name-column", "TITLE", TYPE_TEXT,
                            .help = "table: the items' names, or none"},
    [OPTION_MANDATORY_COLUMN] = {"mandatory-column", "TITLE", TYPE_TEXT,
                                 .help = "table: yes for each item that must be taken, or none"},
    [OPTION_REQUIRES_COLUMN] = {"requires-column", "TITLE", TYPE_TEXT,
                                .help = "table: the items that each one needs, or none"},
    [OPTION_EXCLUDES_COLUMN] = {"excludes-column", "TITLE", TYPE_TEXT,
                                .help = "table: the items that each one rules out, or none"},
    [OPTION_DELIMITER] = {"delimiter", "NAME", TYPE_CHOICE, .help = "table: between cells",
                          .initial = "auto", .choices = delimiter_names},
    [OPTION_DECIMAL_MARK] = {"decimal-mark", "NAME", TYPE_CHOICE, .help = "table: before decimals",
                             .initial = "auto", .choices = mark_names},
    [OPTION_LINES] = {"lines", "FIRST-LAST", TYPE_TEXT,
                      .help = "table: read these lines alone, the header among them"},
    [OPTION_HEADER] = {"header", "NAME", TYPE_CHOICE,
                       .help = "table: whether it has a row of titles", .initial = "auto",
                       .choices = header_names},
    [OPTION_KNAPSACKS] = {"knapsacks", "FILE", TYPE_FILE,
                          .help = "table: several knapsacks, with a row of capacities for each"},
    [OPTION_KNAPSACKS_SHEET] = {"knapsacks-sheet", "NAME", TYPE_TEXT,
                                .help = "of that file, if it is a workbook"},
    [OPTION_KNAPSACKS_ENCODING] = {"knapsacks-encoding", "NAME", TYPE_TEXT,
                                   .help = "of that file (default: UTF-8)"},
    [OPTION_KNAPSACKS_MARK] = {"knapsacks-decimal-mark", "NAME", TYPE_CHOICE,
                               .help = "of that file", .initial = "auto", .choices = mark_names},
    [OPTION_PAIRS] = {"pairs", "FILE", TYPE_FILE,
                      .help = "a table of item, item, and what taking both adds to the value"},
    [OPTION_PAIRS_SHEET] = {"pairs-sheet", "NAME", TYPE_TEXT,
                            .help = "of that file, if it is a workbook"},
    [OPTION_PAIRS_ENCODING] = {"pairs-encoding", "NAME", TYPE_TEXT,
                               .help = "of that file (default: UTF-8)"},
    [OPTION_PAIRS_MARK] = {"pairs-decimal-mark", "NAME", TYPE_CHOICE, .help = "of that file",
                           .initial = "auto", .choices = mark_names},
    [OPTION_JSON] = {"json", NULL, TYPE_FLAG, .help = "print JSON"},
    [OPTION_OUTPUT] = {"output", "FILE", TYPE_FILE, .help = "save the result in FILE"},
    [OPTION_CHECKPOINT] = {"checkpoint", "FILE", TYPE_FILE,
                           .help = "save the run in FILE as it goes, and resume from it"},
    [OPTION_CHECKPOINT_INTERVAL] = {"checkpoint-interval", "SECONDS", TYPE_SECONDS,
                                    .help =
                                        "between checkpoints (default: 2, or more on a slow disk)"},
    [OPTION_TRACE] = {"trace", "FILE", TYPE_FILE, .help = "write each improvement to FILE, as CSV"},
    [OPTION_QUIET] = {"quiet", NULL, TYPE_FLAG, .help = "print no progress or warnings"},
    [OPTION_NO_MPI] = {"no-mpi", NULL, TYPE_FLAG,
                       .help = "work alone, even if mpirun or srun started this process"},
    [OPTION_HELP] = {"help", NULL, TYPE_FLAG, .help = "show this help"},
    [OPTION_VERSION] = {"version", NULL, TYPE_FLAG, .help = "show the version"},
};

const struct option_spec *shared_option(enum option_id option) {
    bool of_methods = option >= OPTION_OF_METHODS && option < OPTION_ITERATIONS;
    return of_methods ? method_option(option - OPTION_OF_METHODS) : &specs[option];
}

void shared_options_reset(struct option_value *values) {
    for (enum option_id option = 0; option < OPTION_COUNT; option++) {
        const struct option_spec *spec = shared_option(option);
        options_reset(spec ? spec : &(struct option_spec){0}, 1, &values[option]);
    }
}

bool copy_reading_options(const struct option_value *values, struct option_value *copy,
                          struct error *error) {
    for (enum option_id option = OPTION_INSTANCE; option < LIBRARY_OPTION_COUNT; option++)
        for (uint32_t use = 0; use < values[option].use_count; use++)
            if (!option_set(&specs[option], values[option].uses[use], &copy[option], error))
                return false;
    return true;
}
