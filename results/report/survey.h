// The points of one or more runs, arranged for charts, findings and tables.
#pragma once

#include "results/gate/history.h"
#include "results/report/texts.h"
#include "results/summary.h"

// A point, with where it came from. "Entries" are a GPtrArray of these.
typedef struct {
    const Point *point;
    const Run *run;
    guint file;
    const char *label;   // The file's.
    const char *variant; // With its parameters.
    guint variant_index; // Among all the variants of the survey.
} Entry;

static inline const Entry *entry_at(const GPtrArray *entries, guint index)
{
    return g_ptr_array_index(entries, index);
}

// A bench with its children.
typedef struct {
    const char *name;
    guint files;         // How many have it.
    GPtrArray *entries;  // From the files that its charts overlay.
    GPtrArray *newest;   // From the last file that has it, which its findings are about.
    GPtrArray *problems; // `newest`, as an array of entries for each problem.
    GPtrArray *headline; // One of `problems`, by survey_headline().
} Family;

enum { MOST_OVERLAID_FILES = 4 };

typedef struct {
    const Run *const *runs;
    const char **labels; // Without the folders that all share.
    guint count;
    GPtrArray *entries;
    GPtrArray *families; // Family
    guint variants;
    History *history;
    Run *drift;        // Holds nothing but comparisons: of each point's last run against its first.
    GHashTable *costs; // For survey_cost().
    GPtrArray *cost_arrays;
    Pool *texts; // Holds the strings of all that is made from the survey.
} Survey;

Survey *survey_new(const Run *const *runs, const char *const *labels, size_t count);
void survey_free(Survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)

// What the entry's variant costs in its bench and file. NULL for the first variant, and for one with nothing to
// compare.
const VariantCost *survey_cost(const Survey *survey, const Entry *entry);

// The fastest `ok` entry, or NULL.
const Entry *entries_best(const GPtrArray *entries);

// For g_ptr_array_sort(): the fastest first, and those with no time last.
gint entries_compare_times(gconstpointer a, gconstpointer b);

// The one among some problems whose winner takes longest, and so says most about the kernel. Without times, the last.
GPtrArray *survey_headline(const GPtrArray *problems);

// Its short commit if that tells it from the others, else its file's label.
const char *survey_run_name(const Survey *survey, const Run *run);

// "slower", "slower, accepted".
const char *verdict_text(const Comparison *comparison, Pool *texts);

// "a.h5: " if there are several files, else "".
const char *survey_file_prefix(const Survey *survey, guint file);
