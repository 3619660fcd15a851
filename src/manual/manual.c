#include "manual/manual.h"

#include "io/output.h"

int main(int count, char **words) {
    struct error error;
    bool ok = (count == 3 || FAIL(&error, ERROR_INPUT, "usage: write_manual PAGE COMPLETION")) &&
              output_write(words[1], write_man_page, NULL, &error) &&
              output_write(words[2], write_completion, NULL, &error);
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    return !ok;
}
