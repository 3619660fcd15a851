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
    [COMMAND_GENERATE] = {"generate", "pisinger", 1, "Write a benchmark instance"},
    [COMMAND_INFO] = {"info", "", 0, "Show each rank's host, cores and GPU"},
};

const struct option_spec option_specs[OPTION_COUNT] = {
    [OPTION_METHOD] = {"method", "NAME", SOLVE, TYPE_CHOICE, .help = "how to solve",
                       .initial = "auto", .choices = method_names},
    [OPTION_SEED] = {"seed", "N", SOLVE, TYPE_WHOLE, .help = "seed of the random numbers",
                     .initial = "1", .least = 0, .most = UINT64_MAX},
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
    [OPTION_INSTANCE] = {"instance", "K", SOLVE | VERIFY, TYPE_WHOLE,
                         .help = "which instance of the file, from 1", .least = 1,
                         .most = UINT32_MAX},
    [OPTION_FORMAT] = {"format", "NAME", SOLVE | VERIFY, TYPE_TEXT,
                       .help = "the file's layout (default: found by content)"},
    [OPTION_CAPACITY] = {"capacity", "C", SOLVE | VERIFY, TYPE_TEXT,
                         .help = "use this capacity, not the file's"},
    [OPTION_DECIMALS] = {"decimals", "D", SOLVE | VERIFY, TYPE_WHOLE,
                         .help = "round the input to D decimal places", .least = 0,
                         .most = DECIMAL_MAX_PLACES},
    [OPTION_CLASS] = {"class", "T", GENERATE, TYPE_WHOLE, .help = "1 to 6, 9, or 11 to 16",
                      .least = 1, .most = 16},
    [OPTION_ITEMS] = {"items", "N", GENERATE, TYPE_WHOLE, .help = "how many items", .least = 1,
                      .most = MAX_ITEMS},
    [OPTION_RANGE] = {"range", "R", GENERATE, TYPE_WHOLE,
                      .help = "coefficients are drawn from 1 to R", .initial = "1000", .least = 1,
                      .most = PISINGER_MAX_RANGE},
    [OPTION_NUMBER] = {"number", "H", GENERATE, TYPE_WHOLE, .help = "which instance of the series",
                       .initial = "1", .least = 1, .most = UINT32_MAX},
    [OPTION_SERIES] = {"series", "S", GENERATE, TYPE_WHOLE,
                       .help = "the capacity is H / (S + 1) of the total weight", .initial = "100",
                       .least = 1, .most = UINT32_MAX},
    [OPTION_JSON] = {"json", NULL, SOLVE | INFO, TYPE_FLAG, .help = "print JSON"},
    [OPTION_OUTPUT] = {"output", "FILE", SOLVE | GENERATE, TYPE_TEXT,
                       .help = "save the result in FILE"},
    [OPTION_QUIET] = {"quiet", NULL, SOLVE | VERIFY, TYPE_FLAG, .help = "print no warnings"},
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
