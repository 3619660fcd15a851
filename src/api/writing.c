/* Results, instances and fronts, as the commands write them. */
#include "api/pareto_handles.h"
#include "report/instance.h"

#include <errno.h>
#include <locale.h>

/* Gives this thread the C locale, in which numbers have a point. Returns the one that it had. */
static locale_t begin_writing(void) {
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

/* Gives that back. Fails if `file`, which may be NULL, did not take all that was written. */
static bool end_writing(locale_t before, FILE *file, struct error *error) {
    locale_t ours = uselocale(before);
    if (ours != before)
        freelocale(ours);
    return !file || (fflush(file) == 0 && !ferror(file)) ||
           FAIL(error, ERROR_RUN, "cannot write: %s", strerror(errno));
}

mochila_status mochila_result_write(const mochila_result *result, const mochila_instance *instance,
                                    mochila_format format, FILE *file, mochila_error *error) {
    static void (*const writers[])(FILE *, const struct solve_report *) = {report_text, report_csv,
                                                                           report_json};
    struct error fault;
    locale_t before = begin_writing();
    bool ok = REQUIRE(result, &fault) && REQUIRE(instance, &fault) && REQUIRE(file, &fault) &&
              (strcmp(result->hash, instance->hash) == 0 ||
               FAIL(&fault, ERROR_INPUT, "the result is for another instance")) &&
              ((size_t)format < COUNT_OF(writers) ||
               FAIL(&fault, ERROR_INPUT, "a result is written as text, CSV or JSON"));
    if (ok)
        writers[format](
            file, &(struct solve_report){result, &instance->input, instance->path,
                                         reading_options(instance->options, OPTION_CAPACITY)});
    return api_status(end_writing(before, ok ? file : NULL, &fault) && ok, &fault, error);
}

static bool write_instance(const struct input *input, struct warnings warnings,
                           mochila_format format, FILE *file, struct error *error) {
    static instance_writer *const writers[] = {write_text_instance, write_csv_instance,
                                               write_json_instance, write_lp_instance,
                                               write_mps_instance};
    if ((size_t)format >= COUNT_OF(writers))
        return FAIL(error, ERROR_INPUT, "an instance is written as text, CSV, JSON, LP or MPS");
    locale_t before = begin_writing();
    bool ok = writers[format](input, file, &warnings, error);
    return end_writing(before, ok ? file : NULL, error) && ok;
}

mochila_status mochila_instance_write(const mochila_instance *instance,
                                      const mochila_options *options, mochila_format format,
                                      FILE *file, mochila_error *error) {
    struct error fault;
    bool ok = REQUIRE(instance, &fault) && REQUIRE(file, &fault) &&
              write_instance(&instance->input, warnings_of(options), format, file, &fault);
    return api_status(ok, &fault, error);
}

mochila_status mochila_front_write(mochila_front *front, const mochila_pareto *problem,
                                   mochila_format format, FILE *file, mochila_error *error) {
    static void (*const writers[])(FILE *, const struct pareto_report *) = {
        write_pareto_text, write_pareto_csv, write_pareto_json};
    struct error fault;
    struct pareto_report report;
    locale_t before = begin_writing();
    bool ok = REQUIRE(front, &fault) && REQUIRE(problem, &fault) && REQUIRE(file, &fault) &&
              ((size_t)format < COUNT_OF(writers) ||
               FAIL(&fault, ERROR_INPUT, "a front is written as text, CSV or JSON")) &&
              make_report(front, problem, &report, &fault);
    if (ok)
        writers[format](file, &report);
    return api_status(end_writing(before, ok ? file : NULL, &fault) && ok, &fault, error);
}

mochila_status mochila_front_plot(mochila_front *front, const mochila_pareto *problem,
                                  const char *path, mochila_error *error) {
    struct error fault;
    struct pareto_report report;
    locale_t before = begin_writing();
    bool ok = REQUIRE(front, &fault) && REQUIRE(problem, &fault) && REQUIRE(path, &fault) &&
              make_report(front, problem, &report, &fault) && plot_front(path, &report, &fault);
    end_writing(before, NULL, &fault);
    return api_status(ok, &fault, error);
}
