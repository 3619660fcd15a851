/* The plots of time against items, and of speed-up and efficiency against the hardware. */
#include "study/labels.h"
#include "study/report/plot.h"
#include "study/report/sections.h"
#include "study/report/tables.h"
#include "study/thesis.h"

enum { MOST_IN_ONE_PLOT = 6 };

/* The thesis has a graph for each of these, and one that compares them. */
enum hardware_kind { KIND_SEQUENTIAL, KIND_PARALLEL, KIND_GPU, KINDS };

static const struct {
    const char *file, *name;
} kinds[KINDS] = {{"time-sequential", "one CPU thread"},
                  {"time-parallel", "several CPU threads"},
                  {"time-gpu", "the GPU"}};

static enum hardware_kind kind_of(const struct setting *setting) {
    if (setting->backend == BACKEND_CUDA)
        return KIND_GPU;
    return setting_workers(setting) > 1 ? KIND_PARALLEL : KIND_SEQUENTIAL;
}

/* The least size above `items`, or 0. */
static uint32_t next_size(const struct study *study, int64_t items) {
    uint32_t next = 0;
    for (const struct study_instance *at = study->instances;
         at < study->instances + study->instance_count; at++)
        if (at->items > items && (next == 0 || at->items < next))
            next = at->items;
    return next;
}

/* Of the settings that share the label of the one at `place`. Instances of one size are averaged.
 */
static struct interval time_at(const struct analysis *analysis, uint32_t place, uint32_t items) {
    const struct study *study = analysis->study;
    struct interval time = no_estimate();
    double sum = 0, count = 0;
    for (uint32_t i = place; i < study->setting_count; i++) {
        if (study->settings[i].namesake == place && instance_of(study, i)->items == items) {
            time = analysis->summaries[i].mean;
            sum += time.value;
            count++;
        }
    }
    return count > 1 ? (struct interval){sum / count, NAN, NAN} : time;
}

static void add_times(struct plot *plot, const struct analysis *analysis, uint32_t place,
                      uint32_t colour) {
    const struct study *study = analysis->study;
    plot_series(plot, MARK_MEASURED, colour, study->settings[place].label);
    for (uint32_t items = 0; (items = next_size(study, items)) != 0;)
        plot_estimate(plot, items, time_at(analysis, place, items));
    const struct thesis_row *row = thesis_row_of(&study->settings[place]);
    plot_series(plot, MARK_DASHES, colour, "");
    for (int i = 0; study->protocol.preset == PRESET_THESIS && row && i < THESIS_INSTANCES; i++)
        plot_point(plot, thesis_instances[i].items, row->seconds[i]);
}

void write_time_against_items(struct page *page, const struct analysis *analysis) {
    const struct study *study = analysis->study;
    const struct axis x = {"Items", AXIS_COUNTS}, y = {"Mean time, s", AXIS_LOG};
    const char *dashes = study->protocol.preset == PRESET_THESIS
                             ? " Dashed lines are the thesis's, on its own hardware."
                             : "";
    uint32_t fastest[KINDS], counts[KINDS] = {0}, largest = 0, kinds_seen = 0;
    struct plot plot;
    if (study->runs_done == 0)
        return;
    for (uint32_t i = 0; i < study->instance_count; i++)
        largest = max_u32(largest, study->instances[i].items);
    page_section(page, "Time against items", NULL);
    if (next_size(study, 0) == largest) { /* one size is not worth four graphs */
        plot_open(&plot, page, "time-compared", 0, x, y);
        for (uint32_t place = 0, colour = 0; place < study->setting_count; place++)
            if (study->settings[place].namesake == place)
                add_times(&plot, analysis, place, colour++);
        plot_close(&plot, "Time of each setting, with 95%% intervals.");
        return;
    }
    for (enum hardware_kind kind = 0; kind < KINDS; kind++) {
        plot_open(&plot, page, kinds[kind].file, 0, x, y);
        double least = NAN;
        for (uint32_t place = 0; place < study->setting_count; place++) {
            if (study->settings[place].namesake != place ||
                kind_of(&study->settings[place]) != kind)
                continue;
            double time = time_at(analysis, place, largest).value;
            if (counts[kind] == 0 || time < least || (isnan(least) && !isnan(time))) {
                fastest[kind] = place;
                least = time;
            }
            add_times(&plot, analysis, place, counts[kind]++);
        }
        kinds_seen += counts[kind] > 0;
        plot_close(&plot, "Time on %s.%s", kinds[kind].name, dashes);
    }
    plot_open(&plot, page, "time-compared", 0, x, y);
    for (enum hardware_kind kind = 0; kinds_seen > 1 && kind < KINDS; kind++)
        if (counts[kind] > 0)
            add_times(&plot, analysis, fastest[kind], kind);
    plot_close(&plot,
               "Each kind of hardware, in the setting that is fastest on the largest instance.%s",
               dashes);
}

/* A curve runs over the ranks of a setting, or where all have the same ranks over its threads. */
static bool continues_curve(const struct study *study, uint32_t index, bool over_ranks) {
    const struct setting *setting = &study->settings[index];
    if (index == 0 || index == study->setting_count)
        return false;
    struct setting before = setting[-1];
    before.threads = over_ranks ? before.threads : setting->threads;
    return same_but_for_ranks(&before, setting);
}

struct curves {
    const struct analysis *analysis;
    bool over_ranks;
    uint32_t first, end; /* settings */
};

static bool starts_curve(const struct curves *curves, uint32_t index) {
    const struct study *study = curves->analysis->study;
    const struct setting *peer = &study->settings[curves->analysis->summaries[index].peer];
    return !continues_curve(study, index, curves->over_ranks) &&
           (continues_curve(study, index + 1, curves->over_ranks) ||
            setting_workers(&study->settings[index]) > setting_workers(peer));
}

static void add_curve(struct plot *plot, const struct curves *curves, uint32_t first,
                      uint32_t colour, bool efficiency) {
    const struct study *study = curves->analysis->study;
    char title[LABEL_SIZE] = "", family[LABEL_SIZE];
    label_family(study, &study->settings[first], curves->over_ranks, family);
    if (!*family || instance_of(study, curves->first) != instance_of(study, curves->end - 1))
        label_add(title, "%s", instance_of(study, first)->label);
    label_add(title, "%s", family);
    plot_series(plot, MARK_MEASURED, colour, title);
    for (uint32_t i = first; i == first || continues_curve(study, i, curves->over_ranks); i++) {
        const struct summary *summary = &curves->analysis->summaries[i];
        double workers = setting_workers(&study->settings[i]);
        double factor = efficiency ? 1 : workers / setting_workers(&study->settings[summary->peer]);
        struct interval y = summary->efficiency;
        if (summary->peer == i && summary->runs > 0)
            y = (struct interval){1, 1, 1};
        plot_estimate(plot, workers,
                      (struct interval){y.value * factor, y.low * factor, y.high * factor});
    }
}

/* One ideal line for each baseline's size, of which there is usually one. */
static void add_ideals(struct plot *plot, const struct curves *curves, bool efficiency) {
    const struct study *study = curves->analysis->study;
    double drawn = 0, most = plot->most[0];
    for (uint32_t i = curves->first; plot->series_count > 0 && i < curves->end; i++) {
        double base = setting_workers(&study->settings[curves->analysis->summaries[i].peer]);
        if (!starts_curve(curves, i) || base == drawn)
            continue;
        plot_series(plot, MARK_GUIDE, 0, drawn > 0 ? "" : "ideal");
        plot_point(plot, base, 1);
        plot_point(plot, most, efficiency ? 1 : most / base);
        drawn = base;
    }
}

static void plot_curves(struct page *page, const struct curves *curves, uint32_t number,
                        bool efficiency) {
    const struct study *study = curves->analysis->study;
    const char *speedup = study->protocol.weak ? "Scaled speed-up" : "Speed-up";
    bool threaded = false, gpus = false;
    for (uint32_t i = curves->first; i < curves->end; i++) {
        threaded |= study->settings[i].threads > 1;
        gpus |= study->settings[i].backend == BACKEND_CUDA && starts_curve(curves, i);
    }
    struct axis x = {!curves->over_ranks ? "Threads"
                     : threaded          ? "Ranks \u00d7 threads"
                                         : "Ranks",
                     AXIS_COUNTS};
    struct axis y = efficiency ? (struct axis){"Efficiency", AXIS_FROM_ZERO}
                               : (struct axis){speedup, AXIS_DOUBLINGS};
    struct plot plot;
    plot_open(&plot, page, efficiency ? "efficiency" : "speedup", number, x, y);
    for (uint32_t i = curves->first, colour = 0; i < curves->end; i++)
        if (starts_curve(curves, i))
            add_curve(&plot, curves, i, colour++, efficiency);
    add_ideals(&plot, curves, efficiency);
    plot_close(&plot, "%s%s%s, with 95%% intervals.%s%s", y.label, number ? " on " : "",
               number ? instance_of(study, curves->first)->label : "",
               gpus ? " GPUs are compared with their own fewest ranks." : "",
               any_oversubscribed(curves->analysis) ? " Some settings were oversubscribed." : "");
}

void write_scaling(struct page *page, const struct analysis *analysis) {
    const struct study *study = analysis->study;
    struct curves curves = {analysis, false, 0, study->setting_count};
    uint32_t count = 0;
    for (uint32_t i = 0; i < study->setting_count; i++)
        curves.over_ranks |= study->settings[i].ranks != study->settings->ranks;
    for (uint32_t i = 0; i < study->setting_count; i++)
        count += starts_curve(&curves, i);
    if (count == 0 || study->runs_done == 0)
        return;
    page_section(page, "Speed-up and efficiency", NULL);
    bool apart = count > MOST_IN_ONE_PLOT;
    for (uint32_t i = 0; i < (apart ? min_u32(study->instance_count, MOST_PLOTTED_INSTANCES) : 1);
         i++) {
        if (apart) {
            curves.first = study->instances[i].first_setting;
            curves.end = curves.first + study->instances[i].setting_count;
        }
        plot_curves(page, &curves, apart ? i + 1 : 0, false);
        plot_curves(page, &curves, apart ? i + 1 : 0, true);
    }
}
