#include "results/report/findings.h"

#include "results/format.h"
#include "results/gate/print.h"
#include "results/gate/tally.h"
#include "results/report/dimension.h"
#include "results/report/findings_writer.h"
#include "results/report/limiter.h"
#include "results/report/quantity.h"

#include <math.h>
#include <string.h>

const char *const tone_classes[TONE_COUNT] = {NULL, "good", "warning", "bad"};

void add_finding(const Writer *writer, Tone tone, const char *claim, const char *detail)
{
    const Finding finding = {writer->topic, tone, claim, detail};
    g_array_append_val(writer->findings, finding);
}

static Tone tone_of_code(ExitCode code)
{
    return code == EXIT_FAILED ? TONE_BAD : code == EXIT_UNDECIDED ? TONE_WARNING : TONE_GOOD;
}

Tone tone_of_comparison(const Comparison *comparison)
{
    const ExitCode code = comparison_exit_code(comparison);
    return code == EXIT_PASSED && comparison->verdict != VERDICT_FASTER ? TONE_PLAIN : tone_of_code(code);
}

const char *say_relative(Pool *texts, double ratio)
{
    const char *way = ratio > 1 ? "slower" : "faster";
    const double factor = fmax(ratio, 1 / ratio);
    return factor < 1.25 ? say(texts, "%.1f%% %s", 100 * fabs(ratio - 1), way)
                         : say(texts, "%s %s", keep(texts, format_ratio(factor)), way);
}

// The start of a text, as a sentence that follows another.
static const char *gist(Pool *texts, const char *text)
{
    enum { LONGEST_GIST = 200 };
    if (!text || !*text)
        return "";
    g_autofree char *line = g_strndup(text, strcspn(text, "\n"));
    const bool cut = g_utf8_strlen(line, -1) > LONGEST_GIST;
    if (cut)
        *g_utf8_offset_to_pointer(line, LONGEST_GIST) = '\0';
    return say(texts, "%s%s", line, cut ? "…" : g_str_has_suffix(line, ".") ? "" : ".");
}

static const char *tally_text(Pool *texts, const Tally *tally)
{
    g_autoptr(GPtrArray) counts = g_ptr_array_new();
    for (size_t i = 0; i < VERDICT_COUNT; i++)
        if (tally->counts[i])
            add_text(counts, say(texts, "%u %s", tally->counts[i], verdict_names[i]));
    if (tally->accepted)
        add_text(counts, say(texts, "%u accepted", tally->accepted));
    return counts->len ? say_list(texts, counts, counts->len) : "no point was compared";
}

static void add_change(const Writer *writer, const Comparison *change)
{
    Pool *texts = writer->texts;
    const double ratio = change->ratio.value;
    const bool timed = change->point && point_has_time(change->point) && ratio > 0 && isfinite(change->base_time_ns);
    // A gated metric makes a point `slower` whatever its time did.
    const bool by_time = timed && (change->verdict == VERDICT_SLOWER ? ratio > 1 + change->threshold
                                                                     : change->verdict == VERDICT_FASTER);
    const char *claim = by_time ? say(texts, "%s is %s%s.", change->name, say_relative(texts, ratio),
                                      change->accepted ? ", which was accepted" : "")
                                : say(texts, "%s: %s.", change->name, verdict_text(change, texts));
    const char *times = timed ? say(texts, "From %s to %s%s", keep(texts, format_time(change->base_time_ns)),
                                    keep(texts, format_time(change->point->time_ns.value)), change->why ? ": " : ".")
                              : "";
    add_finding(writer, tone_of_comparison(change), claim, say(texts, "%s%s", times, gist(texts, change->why)));
}

// Only the first failed and the first missing point come before the slower ones, which a long list would bury.
static void add_changes(const Writer *writer, const Run *run)
{
    g_autoptr(GPtrArray) comparisons = comparisons_worst_first(run);
    for (int later = 0; later <= 1; later++) {
        Verdict last = VERDICT_COUNT;
        for (guint i = 0; i < comparisons->len; i++) {
            const Comparison *change = g_ptr_array_index(comparisons, i);
            const bool waits =
                change->verdict > VERDICT_SLOWER || (change->verdict < VERDICT_SLOWER && change->verdict == last);
            if (change->verdict < VERDICT_SAME && waits == later)
                add_change(writer, change);
            last = change->verdict;
        }
    }
}

static void find_gate(const Writer *writer)
{
    const Survey *survey = writer->survey;
    Pool *texts = writer->texts;
    for (guint file = survey->count; file-- > 0;) {
        const Run *run = survey->runs[file];
        if (!run->baseline && !run->comparisons->len)
            continue;
        const Tally tally = tally_of(run);
        add_finding(writer, tone_of_code(tally.code),
                    say(texts, "%sThe gate %s%s: %s.", survey_file_prefix(survey, file),
                        tally.code == EXIT_UNDECIDED ? "is " : "", tally_outcome(&tally), tally_text(texts, &tally)),
                    run->baseline ? say(texts, "The baseline is %s.", run->baseline) : "");
        add_changes(writer, run);
    }
}

static void find_drift(const Writer *writer)
{
    const Tally tally = tally_of(writer->survey->drift);
    if (!writer->survey->drift->comparisons->len)
        return;
    add_finding(writer, tone_of_code(tally.code),
                say(writer->texts, "From each point's first run to its last: %s.", tally_text(writer->texts, &tally)),
                "Runs are ordered by their start, and compared within one GPU model.");
    add_changes(writer, writer->survey->drift);
}

// Each later file against the first, by the winners of the problems that both have.
static void find_files(const Writer *writer)
{
    const Survey *survey = writer->survey;
    Pool *texts = writer->texts;
    if (survey->count < 2 || survey->count > MOST_OVERLAID_FILES)
        return;
    double logs[MOST_OVERLAID_FILES] = {0};
    guint pairs[MOST_OVERLAID_FILES] = {0};
    g_autoptr(GPtrArray) problems = entries_split(survey->entries, ROLE_FAMILY | ROLE_AXIS);
    for (guint i = 0; i < problems->len; i++) {
        g_autoptr(GPtrArray) files = entries_split(g_ptr_array_index(problems, i), ROLE_FILE);
        const Entry *base = entries_best(g_ptr_array_index(files, 0));
        for (guint f = 1; base && base->file == 0 && f < files->len; f++) {
            const Entry *best = entries_best(g_ptr_array_index(files, f));
            if (best && best->point->time_ns.value > 0 && base->point->time_ns.value > 0) {
                logs[best->file] += log(best->point->time_ns.value / base->point->time_ns.value);
                pairs[best->file]++;
            }
        }
    }
    for (guint file = 1; file < survey->count; file++)
        if (pairs[file])
            add_finding(writer, TONE_PLAIN,
                        say(texts, "%s takes %s the time of %s.", survey->labels[file],
                            keep(texts, format_ratio(exp(logs[file] / pairs[file]))), survey->labels[0]),
                        say(texts, "The geometric mean over the winners of %s.",
                            say_count(texts, pairs[file], "shared problem")));
}

static void find_status(const Writer *writer, const Family *family, Status status)
{
    static const char *const fates[STATUS_COUNT] = {[STATUS_INFEASIBLE] = "cannot be launched",
                                                    [STATUS_BUILD_FAILED] = "did not compile",
                                                    [STATUS_CRASHED] = "crashed",
                                                    [STATUS_TIMEOUT] = "timed out",
                                                    [STATUS_WRONG] = "gave a wrong answer"};
    Pool *texts = writer->texts;
    g_autoptr(GPtrArray) struck = g_ptr_array_new();
    for (guint i = 0; i < family->newest->len; i++)
        if (entry_at(family->newest, i)->point->status == status)
            g_ptr_array_add(struck, g_ptr_array_index(family->newest, i));
    if (!struck->len)
        return;
    const Entry *first = entry_at(struck, 0);
    const char *name = keep(texts, point_name(first->point));
    const char *prefix = survey_file_prefix(writer->survey, first->file);
    const char *reason = gist(texts, first->point->reason);
    const Tone tone = status == STATUS_INFEASIBLE && struck->len < family->newest->len ? TONE_WARNING : TONE_BAD;
    if (struck->len == 1)
        add_finding(writer, tone, say(texts, "%s%s %s%s", prefix, name, fates[status], *reason ? ":" : "."), reason);
    else
        add_finding(writer, tone,
                    say(texts, "%s%u of the %u points of %s %s.", prefix, struck->len, family->newest->len,
                        family->name, fates[status]),
                    say(texts, "The first is %s%s%s", name, *reason ? ": " : ".", reason));
}

static void find_failures(const Writer *writer)
{
    for (int status = STATUS_COUNT - 1; status >= STATUS_BUILD_FAILED; status--)
        for (guint i = 0; i < writer->survey->families->len; i++)
            find_status(writer, g_ptr_array_index(writer->survey->families, i), (Status)status);
}

static void find_infeasible(const Writer *writer)
{
    for (guint i = 0; i < writer->survey->families->len; i++)
        find_status(writer, g_ptr_array_index(writer->survey->families, i), STATUS_INFEASIBLE);
}

// How close the race was: the ties, or else the runner-up.
static const char *margin_text(Pool *texts, const GPtrArray *rivals, const Entry *best, const GArray *dimensions)
{
    enum { MOST_TIES = 2 };
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    g_autoptr(GPtrArray) ties = g_ptr_array_new();
    for (guint i = 0; i < rivals->len; i++)
        if (entry_at(rivals, i) != best && point_has_time(entry_at(rivals, i)->point))
            g_ptr_array_add(others, g_ptr_array_index(rivals, i));
    g_ptr_array_sort(others, entries_compare_times);
    for (guint i = 0; i < others->len; i++)
        if (summary_tied(entry_at(others, i)->point, best->point))
            add_text(ties, entry_describe(entry_at(others, i), dimensions, texts));
    if (ties->len)
        return say(texts, "It ties with %s.", say_list(texts, ties, MOST_TIES));
    if (!others->len || !(best->point->time_ns.value > 0))
        return "";
    const Entry *second = entry_at(others, 0);
    return say(texts, "Next is %s, %s.", entry_describe(second, dimensions, texts),
               say_relative(texts, second->point->time_ns.value / best->point->time_ns.value));
}

static void find_winners(const Writer *writer)
{
    Pool *texts = writer->texts;
    for (guint i = 0; i < writer->survey->families->len; i++) {
        const Family *family = g_ptr_array_index(writer->survey->families, i);
        const Entry *best = entries_best(family->headline);
        if (!best)
            continue;
        g_autoptr(GArray) dimensions = dimensions_varying(family->headline, ROLES_POINT);
        const char *problem =
            say(texts, "%s%s", survey_file_prefix(writer->survey, best->file), keep(texts, problem_name(best->point)));
        const char *time = quantity_text(&quantities[QUANTITY_TIME], best, texts);
        const char *rate = throughput_text(best, texts);
        const char *cause = limiter_of(best, texts).cause;
        add_finding(writer, TONE_PLAIN,
                    dimensions->len ? say(texts, "%s is fastest with %s: %s.", problem,
                                          entry_describe(best, dimensions, texts), time)
                                    : say(texts, "%s takes %s.", problem, time),
                    say(texts, "%s%s%s", rate ? say(texts, "It reaches %s. ", rate) : "",
                        cause ? say(texts, "Limited by %s. ", cause) : "",
                        margin_text(texts, family->headline, best, dimensions)));
    }
}

static void find_built(const Writer *writer)
{
    Pool *texts = writer->texts;
    for (guint i = 0; i < writer->survey->families->len; i++) {
        const Family *family = g_ptr_array_index(writer->survey->families, i);
        const Entry *largest = entries_pick(family->newest, &quantities[QUANTITY_REGISTERS]);
        const Entry *spilling = entries_pick(family->newest, &quantities[QUANTITY_SPILLS]);
        if (largest->point->status != STATUS_BUILT)
            continue;
        const bool spills = spilling->point->resources.spill_bytes > 0;
        add_finding(writer, spills ? TONE_WARNING : TONE_PLAIN,
                    say(texts, "%s%s was compiled but not timed.", survey_file_prefix(writer->survey, largest->file),
                        family->name),
                    say(texts, "It uses up to %s registers%s.",
                        quantity_text(&quantities[QUANTITY_REGISTERS], largest, texts),
                        spills ? say(texts, ", and %s spills %s", keep(texts, point_name(spilling->point)),
                                     quantity_text(&quantities[QUANTITY_SPILLS], spilling, texts))
                               : ""));
    }
}

static bool is_disturbed(const Entry *entry)
{
    return entry->point->disturbance;
}

static bool is_unchecked(const Entry *entry)
{
    return entry->point->checked == CHECKED_NONE;
}

static bool is_above_peak(const Entry *entry)
{
    return summary_throughput(entry->run, entry->point).above_peak;
}

static void find_notes(const Writer *writer)
{
    static const struct {
        bool (*applies)(const Entry *entry);
        const char *claim;
    } doubts[] = {
        {is_disturbed, "Throttling or another process disturbed"},
        {is_unchecked, "Nothing checked the answer of"},
        {is_above_peak, "The stated bytes come to more than the memory's peak for"},
    };
    const Survey *survey = writer->survey;
    Pool *texts = writer->texts;
    for (size_t d = 0; d < G_N_ELEMENTS(doubts); d++) {
        guint count = 0;
        const Entry *first = NULL;
        for (guint i = 0; i < survey->entries->len; i++) {
            const Entry *entry = entry_at(survey->entries, i);
            if (point_has_time(entry->point) && doubts[d].applies(entry) && !count++)
                first = entry;
        }
        if (first)
            add_finding(writer, TONE_WARNING, say(texts, "%s %s.", doubts[d].claim, say_count(texts, count, "point")),
                        say(texts, "%s %s%s.", count > 1 ? "The first is" : "It is",
                            survey_file_prefix(survey, first->file), keep(texts, point_name(first->point))));
    }
    for (guint file = survey->count; file-- > 0;)
        for (guint i = 0; i < survey->runs[file]->notes->len; i++)
            add_finding(writer, TONE_PLAIN, survey_file_prefix(survey, file),
                        g_ptr_array_index(survey->runs[file]->notes, i));
}

GArray *findings_of(const Survey *survey)
{
    static const struct {
        const char *topic;
        void (*find)(const Writer *writer);
    } topics[] = {
        {"Gate", find_gate},         {"Failures", find_failures},     {"History", find_drift},
        {"Files", find_files},       {"Fastest", find_winners},       {"Built", find_built},
        {"Variants", find_variants}, {"Infeasible", find_infeasible}, {"Notes", find_notes},
    };
    GArray *findings = g_array_new(FALSE, FALSE, sizeof(Finding));
    for (size_t i = 0; i < G_N_ELEMENTS(topics); i++)
        topics[i].find(&(Writer){survey, survey->texts, topics[i].topic, findings});
    return findings;
}
