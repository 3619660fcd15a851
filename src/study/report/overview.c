/* The sections of words and tables. */
#include "study/caveats.h"
#include "study/labels.h"
#include "study/report/sections.h"
#include "study/report/tables.h"
#include "study/thesis.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { MOST_HOSTS = 8 };

static const char *title_of(const struct study *study) {
    if (study->protocol.preset == PRESET_THESIS)
        return "The experiment of Campos (2018), run again";
    if (study->instances->target != NO_VALUE)
        return "A time-to-target study";
    if (study->protocol.weak)
        return "A weak-scaling study";
    return isnan(study->protocol.time_limit) ? "A strong-scaling study"
                                             : "A study under a time limit";
}

static void write_limits(FILE *body, const struct study *study) {
    const struct protocol *protocol = &study->protocol;
    uint32_t settings = 0;
    for (uint32_t i = 0; i < study->setting_count; i++)
        settings += study->settings[i].namesake == i;
    fprintf(body,
            "<dt>Runs</dt><dd>%u instance%s, %u setting%s, %u repeat%s with seeds from %" PRIu64,
            study->instance_count, plural(study->instance_count), settings, plural(settings),
            study->repeats, plural(study->repeats), protocol->seed);
    if (protocol->iterations)
        fprintf(body, "; %s%" PRIu64 " iterations%s",
                study->instances->target != NO_VALUE ? "at most " : "", protocol->iterations,
                protocol->weak ? " for each rank" : "");
    if (!isnan(protocol->time_limit))
        fprintf(body, "; at most %g s", protocol->time_limit);
    fputs("</dd>\n<dt>Method</dt><dd>", body);
    unsigned seen = 0;
    for (const struct setting *at = study->settings; at < study->settings + study->setting_count;
         at++) {
        if (!(seen >> at->method & 1))
            fprintf(body, "%s%s", seen ? ", " : "", method_names[at->method]);
        seen |= 1U << at->method;
    }
    const struct option_spec *option;
    for (size_t number = 0; (option = method_option(number)) != NULL; number++) {
        char room[DECIMAL_TEXT_SIZE];
        const struct setting *first = study->with_option[number];
        if (first)
            fprintf(body, "; %s %s", option->name,
                    study->swept[number] ? "as in each setting"
                                         : setting_option_text(first, option, room));
    }
    fprintf(body, "; %s schedule", schedule_names[protocol->schedule]);
    if (protocol->range_size)
        fprintf(body, " in ranges of %" PRIu64, protocol->range_size);
    fputs("</dd>\n", body);
}

static bool are_alike(const struct node *a, const struct node *b) {
    return strcmp(a->cpu, b->cpu) == 0 && strcmp(a->gpu, b->gpu) == 0 && a->ranks == b->ranks &&
           a->cores == b->cores && a->cpus == b->cpus && a->gpus == b->gpus;
}

static void write_nodes(FILE *body, const struct node *node, uint32_t count) {
    fprintf(body, "%u node%s (", count, plural(count));
    for (uint32_t i = 0; i < min_u32(count, MOST_HOSTS); i++) {
        fputs(i ? ", " : "", body);
        html_text(body, node[i].host);
    }
    fprintf(body, "%s) with %u rank%s on %u core%s", count > MOST_HOSTS ? ", ..." : "", node->ranks,
            plural(node->ranks), node->cores, plural(node->cores));
    if (node->cpus != node->cores)
        fprintf(body, " (%u hardware threads)", node->cpus);
    fputs(*node->cpu ? " of " : "", body);
    html_text(body, node->cpu);
    if (node->gpus > 0) {
        fprintf(body, ", and %u &times; ", node->gpus);
        html_text(body, node->gpu);
    }
}

static void write_launch(FILE *body, const struct study_launch *launch, bool first) {
    fprintf(body, "<dt>%s</dt><dd>", first ? "Started" : "Resumed");
    html_text(body, launch->started);
    fputs(", with mochila ", body);
    html_text(body, launch->version);
    fputs(" and ", body);
    html_text(body, *launch->mpi ? launch->mpi : "no MPI");
    fputs("</dd>\n<dt>Command</dt><dd><code>", body);
    html_text(body, launch->command);
    fputs("</code></dd>\n<dt>Hardware</dt><dd>", body);
    for (uint32_t next = 0, count; next < launch->node_count; next += count) {
        const struct node *node = &launch->nodes[next];
        for (count = 1; next + count < launch->node_count && are_alike(node, node + count);)
            count++;
        fputs(next ? "<br>" : "", body);
        write_nodes(body, node, count);
    }
    fputs("</dd>\n", body);
}

static void write_note(const char *message, void *body) {
    fprintf(body, "<p class=\"note\">%c", toupper((unsigned char)*message));
    html_text(body, message + 1);
    fputs(".</p>\n", body);
}

void write_overview(struct page *page, const struct analysis *analysis) {
    const struct study *study = analysis->study;
    fprintf(page->body, "<h1>%s</h1>\n<dl>\n", title_of(study));
    write_limits(page->body, study);
    for (uint32_t i = 0; i < study->launch_count; i++)
        write_launch(page->body, &study->launches[i], i == 0);
    fputs("</dl>\n", page->body);
    struct warnings notes = {write_note, page->body};
    warn_of_oversubscription(study, &notes);
    warn_of_caveats(study, &notes);
    if (study->instance_count > MOST_PLOTTED_INSTANCES)
        warn_user(&notes, "plots of single instances are drawn for the first %d only",
                  MOST_PLOTTED_INSTANCES);
    page->notes_offset = (size_t)ftell(page->body);
}

void write_results(struct page *page, const struct analysis *analysis) {
    page_section(page, "Measurements", NULL);
    page_table(
        page,
        "Time of a run, with 95% intervals in brackets. The speed-up and p compare a setting "
        "with its baseline, whose speed-up is 1.",
        time_table(analysis));
    if (any_oversubscribed(analysis))
        fputs("<p class=\"caption\">" OVERSUBSCRIBED_NOTE "</p>\n", page->body);
    page_table(page,
               "Quality. Deviations are how far values fall short of the known optimum. A success "
               "reaches the target, or "
               "without one the optimum. p compares the values with the baseline's.",
               quality_table(analysis));
}

void write_thesis(struct page *page, const struct analysis *analysis) {
    const struct study *study = analysis->study;
    if (study->protocol.preset != PRESET_THESIS)
        return;
    size_t runs = 0, optimal = 0;
    for (uint32_t i = 0; i < study->setting_count; i++) {
        if (study->settings[i].backend == BACKEND_SERIAL) {
            runs += analysis->summaries[i].runs;
            optimal += sample_events(analysis->summaries[i].to_goal);
        }
    }
    page_section(page, "Beside the thesis", NULL);
    fprintf(
        page->body,
        "<ul>\n<li><b>The hardware is not the same.</b> The thesis ran on " THESIS_HARDWARE
        ". Its times and ours say little about either program alone.</li>\n"
        "<li><b>The optimum was missed in %zu of our %zu sequential runs</b> of %d iterations. "
        "The thesis reports it for all of its own.</li>\n"
        "<li><b>Our values do not depend on the setting,</b> as a seed gives the same iterations "
        "on any hardware. The thesis's parallel versions gave other values than its sequential "
        "one, and it prints one value for the 100 repeats.</li>\n"
        "<li><b>The local search differs in two details.</b> The thesis's code always drops the "
        "same item and keeps a last, worse move; ours follows its text.</li>\n"
        "<li>Our times include sorting the items, starting threads and copying to the GPU, but "
        "not starting CUDA.</li>\n</ul>\n",
        runs - optimal, runs, THESIS_ITERATIONS);
    page_table(page,
               "The thesis's Tables 6 to 11, and ours. A GPU's shape is blocks by threads. The "
               "thesis's deviations are computed here from its values, as some are misprinted. A "
               "star marks more threads than cores.",
               thesis_table(analysis));
}

/* Neighbours in the grid are the pairs that a reader asks about; comparisons.csv has the rest. */
void write_rank_tests(struct page *page, const struct analysis *analysis) {
    const struct study *study = analysis->study;
    if (analysis->comparison_count == 0 || study->runs_done == 0)
        return;
    struct text_table table = {.titles = {"Settings", "Test", "Statistic", "p", "Corrected p"}};
    for (size_t i = 0; i < analysis->comparison_count; i++) {
        const struct comparison *pair = &analysis->comparisons[i];
        if (pair->second != pair->first + 1 || pair->measure == MEASURE_VALUE)
            continue;
        if (pair->first == instance_of(study, pair->first)->first_setting)
            head_instance(&table, instance_of(study, pair->first));
        table_cell(&table, "%s against %s", study->settings[pair->first].label,
                   study->settings[pair->second].label);
        table_cell(&table, "%s", pair->test.name);
        table_cell(&table, "%.*g", fabs(pair->test.statistic) < 100 ? 3 : 12, pair->test.statistic);
        table_p(&table, pair->test.p);
        table_p(&table, pair->corrected);
    }
    page_section(page, "Rank tests", NULL);
    page_table(page,
               "Whether the times of neighbouring settings differ. The correction is Holm's, over "
               "all pairs of an instance's settings, which <code>comparisons.csv</code> lists.",
               table);
}

void write_methods(struct page *page, const struct analysis *analysis) {
    page_section(page, "How the figures were made", NULL);
    fputs("<p>Each setting was warmed up. Then each repeat ran all settings, in a shuffled order "
          "and with one seed. A run's time goes from preparing the instance to the checked answer, "
          "and leaves out reading the file.",
          page->body);
    if (isfinite(analysis->mean_overhead))
        fprintf(page->body, " The study itself took a mean of %.2f ms between runs.",
                1000 * analysis->mean_overhead);
    fputs("</p>\n<p>A mean has Student's interval. A median has the interval between two order "
          "statistics, "
          "which under six runs is their whole range and covers less than 95%. A success rate has "
          "Wilson's. Runs that miss a target are censored: the median is then Kaplan and Meier's, "
          "with every miss counted as longer than every hit, "
          "the mean that of the fitted shifted exponential, and the test is the log-rank test in "
          "place of Mann and Whitney's.</p>\n"
          "<p>The baseline is the CPU setting of the same instance and method with the fewest "
          "threads in all. A speed-up <i>S</i> is the ratio of median times for an iteration, or "
          "with a target that of mean times; its interval comes from resampling the seeds. On "
          "<i>n</i> times the baseline's threads the efficiency is <i>S</i>/<i>n</i>, and Karp and "
          "Flatt's serial fraction is (1/<i>S</i> &minus; 1/<i>n</i>)/(1 &minus; 1/<i>n</i>). For "
          "a GPU both refer to the same setting on its fewest ranks.</p>\n",
          page->body);
}
