/* Results, instances and fronts, as the commands write them. */
#include "api/pareto_handles.h"
#include "io/output.h"
#include "report/instance.h"
#include "report/what_ifs.h"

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

static bool open_report(const mochila_result *result, const mochila_instance *instance,
                        struct solve_report *report, struct error *error) {
    if (!result || !instance)
        return FAIL(error, ERROR_INPUT, "the %s to write is NULL", result ? "instance" : "result");
    *report = (struct solve_report){result, &instance->input, instance->path,
                                    reading_options(instance->options, OPTION_CAPACITY)};
    return strcmp(result->hash, instance->hash) == 0 ||
           FAIL(error, ERROR_INPUT, "the result is for another instance");
}

static bool check_format(const mochila_result *result, mochila_format format, struct error *error) {
    const struct answers *what_ifs = &result->what_ifs;
    if (format == MOCHILA_FORMAT_CSV)
        return check_fits_csv(result->result.best.wanted, what_ifs->sweep.count,
                              what_ifs->explained, error);
    return format == MOCHILA_FORMAT_TEXT || format == MOCHILA_FORMAT_JSON ||
           format == MOCHILA_FORMAT_HTML ||
           FAIL(error, ERROR_INPUT, "a result is written as text, CSV, JSON or HTML");
}

struct formatted_report {
    struct solve_report report;
    mochila_format format;
};

static void write_report(FILE *file, const void *content) {
    static void (*const writers[])(FILE *, const struct solve_report *) = {
        report_text, report_csv, report_json, [MOCHILA_FORMAT_HTML] = report_page};
    const struct formatted_report *job = content;
    writers[job->format](file, &job->report);
}

mochila_status mochila_result_write(const mochila_result *result, const mochila_instance *instance,
                                    mochila_format format, FILE *file, mochila_error *error) {
    struct error fault;
    struct formatted_report job = {.format = format};
    locale_t before = begin_writing();
    bool ok = open_report(result, instance, &job.report, &fault) && REQUIRE(file, &fault) &&
              check_format(result, format, &fault);
    if (ok)
        write_report(file, &job);
    return api_status(end_writing(before, ok ? file : NULL, &fault) && ok, &fault, error);
}

mochila_status mochila_result_text(const mochila_result *result, const mochila_instance *instance,
                                   mochila_format format, char **text, mochila_error *error) {
    struct error fault;
    size_t size;
    if (!REQUIRE(text, &fault))
        return api_status(false, &fault, error);
    *text = NULL;
    FILE *file = open_memstream(text, &size);
    bool ok =
        file ? mochila_result_write(result, instance, format, file, &fault.as_public) == MOCHILA_OK
             : out_of_memory(&fault);
    if (file && fclose(file) != 0)
        ok = out_of_memory(&fault);
    if (!ok) {
        free(*text);
        *text = NULL;
    }
    return api_status(ok, &fault, error);
}

mochila_status mochila_result_save(const mochila_result *result, const mochila_instance *instance,
                                   const char *path, mochila_error *error) {
    struct error fault;
    struct formatted_report job = {.format = format_of_path(path)};
    locale_t before = begin_writing();
    bool ok =
        open_report(result, instance, &job.report, &fault) && REQUIRE(path, &fault) &&
        (job.format != MOCHILA_FORMAT_JSON || has_extension(path, ".json") ||
         !promises_format(path) ||
         FAIL(&fault, ERROR_INPUT, "%.900s: a result is saved as .json, .csv or .html", path)) &&
        check_format(result, job.format, &fault) &&
        output_write_packed(path, write_report, &job, &fault);
    end_writing(before, NULL, &fault);
    return api_status(ok, &fault, error);
}

mochila_status mochila_result_plot(const mochila_result *result, const mochila_instance *instance,
                                   const char *path, mochila_error *error) {
    struct error fault;
    struct solve_report report;
    char *picture = NULL;
    bool ok = open_report(result, instance, &report, &fault) && REQUIRE(path, &fault) &&
              (picture = draw_sweep(&report, &fault)) != NULL &&
              output_write_packed(path, write_string, picture, &fault);
    free(picture);
    return api_status(ok, &fault, error);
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
