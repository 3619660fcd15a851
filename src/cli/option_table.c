#include "cli/option_table.h"

#include "core/decimal.h"
#include "io/pisinger.h"
#include "master/request.h"

enum {
    SOLVE = 1 << COMMAND_SOLVE,
    VERIFY = 1 << COMMAND_VERIFY,
    GENERATE = 1 << COMMAND_GENERATE,
    INFO = 1 << COMMAND_INFO,
    ANY = (2 << NO_COMMAND) - 1,
};

const struct command_spec command_specs[NO_COMMAND] = {
    [COMMAND_SOLVE] = {"solve", "FILE", 1, "Solve an instance; FILE may be - for standard input"},
    [COMMAND_VERIFY] = {"verify", "FILE RESULT.json", 2,
                        "Check a saved result against its instance"},
    [COMMAND_GENERATE] = {"generate", "RECIPE", 1,
                          "Write an instance: pisinger, chu-beasley or jooken"},
    [COMMAND_INFO] = {"info", "", 0, "Show each rank's host, cores and GPU"},
};

const struct option_spec option_specs[OPTION_COUNT] = {
    [OPTION_METHOD] = {"method", "NAME", SOLVE, TYPE_CHOICE, .help = "how to solve",
                       .initial = "auto", .choices = method_names},
    [OPTION_SEED] = {"seed", "N", SOLVE | GENERATE, TYPE_WHOLE,
                     .help = "seed of the random numbers", .initial = "1", .least = 0,
                     .most = UINT64_MAX},
    [OPTION_RCL] = {"rcl", "K", SOLVE, TYPE_WHOLE,
                    .help = "classic: pick among the best K items that fit", .initial = "10",
                    .least = 1, .most = MAX_ITEMS},
    [OPTION_ALPHA] = {"alpha", "A", SOLVE, TYPE_FRACTION,
                      .help = "classic: pick by ratio instead; 0 is greedy, 1 is random"},
    [OPTION_ITERATIONS] = {"iterations", "N", SOLVE, TYPE_WHOLE,
                           .help = "stop after N iterations over all ranks, such as 1e8",
                           .least = 1, .most = UNLIMITED_ITERATIONS},
    [OPTION_TIME_LIMIT] = {"time-limit", "SECONDS", SOLVE, TYPE_SECONDS,
                           .help = "stop after this long, reading included"},
    [OPTION_TARGET] = {"target", "VALUE", SOLVE, TYPE_DECIMAL,
                       .help = "stop at the first iteration worth this much"},
    [OPTION_BACKEND] = {"backend", "NAME", SOLVE | INFO, TYPE_CHOICE,
                        .help = "where iterations run", .initial = "auto",
                        .choices = backend_names},
    [OPTION_THREADS] = {"threads", "N", SOLVE | INFO, TYPE_WHOLE,
                        .help = "CPU threads of each rank (default: all that it has)", .least = 1,
                        .most = 4096},
    [OPTION_BLOCKS] = {"blocks", "B", SOLVE, TYPE_WHOLE,
                       .help = "blocks of a GPU launch (default: enough to fill the card)",
                       .least = 1, .most = 1 << 20},
    [OPTION_BLOCK_SIZE] = {"block-size", "T", SOLVE, TYPE_WHOLE, .help = "threads of a GPU block",
                           .least = 1, .most = 1024},
    [OPTION_SCHEDULE] = {"schedule", "NAME", SOLVE, TYPE_CHOICE,
                         .help = "split work by speed, or evenly", .initial = "dynamic",
                         .choices = schedule_names},
    [OPTION_MEMORY_LIMIT] =
        {"memory-limit", "SIZE", SOLVE, TYPE_SIZE,
         .help = "of the node, such as 500M or 8G (default: most of what is granted)"},
    [OPTION_INSTANCE] = {"instance", "K", SOLVE | VERIFY, TYPE_WHOLE,
                         .help = "which instance of the file, from 1", .least = 1,
                         .most = UINT32_MAX},
    [OPTION_FORMAT] = {"format", "NAME", SOLVE | VERIFY, TYPE_TEXT,
                       .help = "the file's layout (default: found by content)"},
    [OPTION_CAPACITY] = {"capacity", "C[,C...]", SOLVE | VERIFY | GENERATE, TYPE_TEXT,
                         .help = "the capacities, in place of a file's or a recipe's"},
    [OPTION_DECIMALS] = {"decimals", "D", SOLVE | VERIFY, TYPE_WHOLE,
                         .help = "round the input to D decimal places", .least = 0,
                         .most = DECIMAL_MAX_PLACES},
    [OPTION_CLASS] = {"class", "T", GENERATE, TYPE_WHOLE,
                      .help = "pisinger: 1 to 6, 9, or 11 to 16", .least = 1, .most = 16},
    [OPTION_ITEMS] = {"items", "N", GENERATE, TYPE_WHOLE, .help = "how many items", .least = 1,
                      .most = MAX_ITEMS},
    [OPTION_RANGE] = {"range", "R", GENERATE, TYPE_WHOLE,
                      .help = "pisinger: coefficients are drawn from 1 to R", .initial = "1000",
                      .least = 1, .most = PISINGER_MAX_RANGE},
    [OPTION_NUMBER] = {"number", "H", GENERATE, TYPE_WHOLE,
                       .help = "pisinger: which instance of the series", .initial = "1", .least = 1,
                       .most = UINT32_MAX},
    [OPTION_SERIES] = {"series", "S", GENERATE, TYPE_WHOLE,
                       .help = "pisinger: the capacity is H / (S + 1) of the total weight",
                       .initial = "100", .least = 1, .most = UINT32_MAX},
    [OPTION_CONSTRAINTS] = {"constraints", "M", GENERATE, TYPE_WHOLE,
                            .help = "chu-beasley: how many constraints", .initial = "5", .least = 1,
                            .most = MAX_CONSTRAINTS},
    [OPTION_TIGHTNESS] = {"tightness", "A", GENERATE, TYPE_FRACTION,
                          .help = "chu-beasley: capacity over total weight", .initial = "0.25"},
    [OPTION_GROUPS] = {"groups", "G", GENERATE, TYPE_WHOLE, .help = "jooken: groups of items",
                       .initial = "10", .least = 2, .most = 64},
    [OPTION_FRACTION] = {"fraction", "F", GENERATE, TYPE_FRACTION,
                         .help = "jooken: the share of small items", .initial = "0.1"},
    [OPTION_EPSILON] = {"epsilon", "E", GENERATE, TYPE_FRACTION,
                        .help = "jooken: added to each group's share of the capacity",
                        .initial = "0.0001"},
    [OPTION_NOISE] = {"noise", "S", GENERATE, TYPE_WHOLE,
                      .help = "jooken: items differ by up to S in a group", .initial = "100",
                      .least = 1, .most = UINT32_MAX},
    [OPTION_JSON] = {"json", NULL, SOLVE | INFO, TYPE_FLAG, .help = "print JSON"},
    [OPTION_OUTPUT] = {"output", "FILE", SOLVE | GENERATE, TYPE_TEXT,
                       .help = "save the result in FILE"},
    [OPTION_CHECKPOINT] = {"checkpoint", "FILE", SOLVE, TYPE_TEXT,
                           .help = "save the run in FILE as it goes, and resume from it"},
    [OPTION_TRACE] = {"trace", "FILE", SOLVE, TYPE_TEXT,
                      .help = "write each improvement to FILE, as CSV"},
    [OPTION_QUIET] = {"quiet", NULL, SOLVE | VERIFY, TYPE_FLAG,
                      .help = "print no progress or warnings"},
    [OPTION_HELP] = {"help", NULL, ANY, TYPE_FLAG, .help = "show this help"},
    [OPTION_VERSION] = {"version", NULL, ANY, TYPE_FLAG, .help = "show the version"},
};

const char *option_name(enum option_id option) {
    return option_specs[option].name;
}

const char *join_choices(const char *const *choices, const char *separator, char text[128]) {
    size_t length = 0;
    for (size_t i = 0; choices[i] && length < 128; i++)
        length +=
            (size_t)snprintf(text + length, 128 - length, "%s%s", i ? separator : "", choices[i]);
    return text;
}
