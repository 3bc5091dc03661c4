#include "results/report/report.h"

#include "results/report/assets.h"
#include "results/report/charts.h"
#include "results/report/dimension.h"
#include "results/report/findings.h"
#include "results/report/gnuplot.h"
#include "results/report/html.h"
#include "results/report/limiter.h"

#include "results/report/tables.h"
#include "results/store/place.h"

#include <string.h>

#define PAGE_START                                                                                                     \
    "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n<meta name=\"generator\" "                 \
    "content=\"cubench\">\n"

// These keep a page under 10 MB, and gnuplot's time to a second or two.
enum { MOST_FAMILIES = 100, MOST_CHARTS = 130, MOST_MARKS = 10000, MOST_FINDINGS = 100 };

enum { OPEN_FINDINGS = 5 };

// The charts of the overview, or of a family.
typedef struct {
    guint first, count; // In the page's charts.
    guint left_out;
} Gallery;

typedef struct {
    const Survey *survey;
    GString *html;
    GPtrArray *charts, *pictures;
    GArray *galleries; // Gallery: the overview's, then each family's.
} Page;

static guint count_marks(const Chart *chart)
{
    guint marks = 0;
    for (guint i = 0; i < chart->series->len; i++)
        marks += ((const Series *)g_ptr_array_index(chart->series, i))->marks->len;
    return marks;
}

// Each section may spend its even share of what the earlier ones have left.
static void choose_charts(const Page *page)
{
    const Survey *survey = page->survey;
    const guint families = MIN(survey->families->len, MOST_FAMILIES);
    guint marks = 0;
    for (guint i = 0; i <= families; i++) {
        g_autoptr(GPtrArray) charts = charts_of(survey, i ? g_ptr_array_index(survey->families, i - 1) : NULL);
        const guint sections = i ? families - i + 1 : 1;
        const guint most_charts = (MOST_CHARTS - page->charts->len) / sections;
        const guint most_marks = marks + (MOST_MARKS - marks) / MIN(sections, 4);
        Gallery gallery = {.first = page->charts->len};
        while (charts->len) {
            g_autoptr(Chart) chart = g_ptr_array_steal_index(charts, 0);
            if (gallery.count >= most_charts || marks + count_marks(chart) > most_marks) {
                gallery.left_out++;
                continue;
            }
            gallery.count++;
            marks += count_marks(chart);
            g_ptr_array_add(page->charts, g_steal_pointer(&chart));
        }
        g_array_append_val(page->galleries, gallery);
    }
}

static void append_claim(GString *html, Tone tone, const char *claim, const char *detail)
{
    g_string_append_printf(html, "<p class=\"%s\">", tone_classes[tone] ? tone_classes[tone] : "");
    html_element(html, "strong", claim);
    html_element(html, "span", detail);
    g_string_append(html, "</p>\n");
}

static void append_topic(const Page *page, const Finding *findings, guint count)
{
    Pool *texts = page->survey->texts;
    // A fold that hides one line saves nothing.
    const guint open = count <= OPEN_FINDINGS + 1 ? count : OPEN_FINDINGS;
    html_element(page->html, "dt", findings->topic);
    g_string_append(page->html, "<dd>");
    for (guint i = 0; i < MIN(count, MOST_FINDINGS); i++) {
        if (i == open)
            html_fold(page->html,
                      count > MOST_FINDINGS ? say(texts, "%u more, of %u", MOST_FINDINGS - open, count - open)
                                            : say(texts, "%u more", count - open),
                      false);
        append_claim(page->html, findings[i].tone, findings[i].claim, findings[i].detail);
    }
    g_string_append(page->html, open < count ? "</details></dd>\n" : "</dd>\n");
}

static void append_findings(const Page *page)
{
    g_autoptr(GArray) findings = findings_of(page->survey);
    g_string_append(page->html, "<dl class=\"findings\">\n");
    for (guint first = 0, end = 0; first < findings->len; first = end) {
        const Finding *finding = &g_array_index(findings, Finding, first);
        while (end < findings->len && g_array_index(findings, Finding, end).topic == finding->topic)
            end++;
        append_topic(page, finding, end - first);
    }
    g_string_append(page->html, "</dl>\n");
}

// The findings share the grid of the overview, so that on a wide screen its first chart stands beside them.
static bool append_gallery(const Page *page, guint index, GError **error)
{
    Pool *texts = page->survey->texts;
    const Gallery *gallery = &g_array_index(page->galleries, Gallery, index);
    g_string_append(page->html, "<div class=\"charts\">\n");
    if (index == 0)
        append_findings(page);
    for (guint i = gallery->first; i < gallery->first + gallery->count; i++) {
        const Chart *chart = g_ptr_array_index(page->charts, i);
        g_string_append(page->html, "<figure><figcaption>");
        html_element(page->html, "strong", chart->title);
        if (chart->note)
            html_element(page->html, "span", chart->note);
        g_string_append(page->html, "</figcaption>");
        if (!html_svg(page->html, g_ptr_array_index(page->pictures, i), say(texts, "c%u", i),
                      chart_describe(chart, texts), error))
            return false;
        g_string_append(page->html, "</figure>\n");
    }
    g_string_append(page->html, "</div>\n");
    if (gallery->left_out)
        html_element(page->html, "p class=\"note\"",
                     say(texts, "Left out for size: %s. A report with --bench has more room.",
                         say_count(texts, gallery->left_out, "chart")));
    return true;
}

// The page may load nothing, and run no script but its own.
static void append_head(const Page *page, const char *title)
{
    guint8 digest[32];
    gsize size = sizeof digest;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)asset_sort_js, -1);
    g_checksum_get_digest(checksum, digest, &size);
    g_autofree char *hash = g_base64_encode(digest, size);
    g_string_append_printf(page->html,
                           PAGE_START "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                                      "style-src 'unsafe-inline'; img-src data:; script-src 'sha256-%s'\">\n"
                                      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                                      "<link rel=\"icon\" href=\"data:,\">\n",
                           hash);
    html_element(page->html, "title", say(page->survey->texts, "%s · cubench", title));
    g_string_append_printf(page->html, "<style>%s</style>\n</head>\n<body>\n", asset_report_css);
}

static void add_once(GPtrArray *strings, const char *text)
{
    if (text && !g_ptr_array_find_with_equal_func(strings, text, g_str_equal, NULL))
        add_text(strings, text);
}

static void append_header(const Page *page)
{
    enum { MOST_NAMES = 3 };
    const Survey *survey = page->survey;
    Pool *texts = survey->texts;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GPtrArray) gpus = g_ptr_array_new();
    for (guint file = 0; file < survey->count; file++) {
        const Run *run = survey->runs[file];
        add_once(names, run->name ? run->name : survey->labels[file]);
        for (guint i = 0; i < run->devices->len; i++)
            add_once(gpus, g_array_index(run->devices, Device, i).name);
    }
    const char *title = say_list(texts, names, MOST_NAMES);
    const char *stamp = survey->count == 1 ? survey->runs[0]->started : NULL;
    g_autoptr(GDateTime) started = stamp ? g_date_time_new_from_iso8601(stamp, NULL) : NULL;
    append_head(page, title);
    g_string_append(page->html, "<header>");
    html_element(page->html, "h1", title);
    html_element(page->html, "p class=\"note\"",
                 say(texts, "%s%s · %s%s", say_count(texts, survey->entries->len, "point"),
                     gpus->len ? say(texts, " on %s", say_list(texts, gpus, MOST_NAMES)) : "",
                     survey->count == 1 ? survey->labels[0] : say_count(texts, survey->count, "file"),
                     started ? keep(texts, g_date_time_format(started, " · %F %H:%M %Z")) : ""));
    g_string_append(page->html, "</header>\n<main>\n");
}

// What limits the fastest point of each child.
static void append_limiters(const Page *page, const Family *family)
{
    enum { MOST_CHILDREN = 24 };
    Pool *texts = page->survey->texts;
    g_autoptr(GPtrArray) benches = entries_split(family->headline, ROLE_BENCH);
    for (guint i = 0; i < MIN(benches->len, MOST_CHILDREN); i++) {
        const Entry *best = entries_best(g_ptr_array_index(benches, i));
        if (!best)
            continue;
        const Limiter limiter = limiter_of(best, texts);
        const char *prefix = survey_file_prefix(page->survey, best->file);
        const char *name = keep(texts, point_name(best->point));
        append_claim(page->html, TONE_PLAIN,
                     limiter.cause ? say(texts, "%s%s is limited by %s.", prefix, name, limiter.cause)
                                   : say(texts, "%sWhat limits %s is not known.", prefix, name),
                     limiter.evidence);
    }
}

static bool append_family(const Page *page, guint index, GError **error)
{
    const Survey *survey = page->survey;
    const Family *family = g_ptr_array_index(survey->families, index);
    const double share = (double)family->entries->len / survey->entries->len;
    g_string_append_printf(page->html, "<section id=\"bench%u\">", index);
    html_element(page->html, "h2", family->name);
    append_limiters(page, family);
    if (family->files > MOST_OVERLAID_FILES)
        html_element(page->html, "p class=\"note\"",
                     say(survey->texts, "Of %u files, this section overlays the first and the last %d.", family->files,
                         MOST_OVERLAID_FILES - 1));
    if (!append_gallery(page, index + 1, error))
        return false;
    append_winners(page->html, survey, family, share);
    append_points(page->html, family, share);
    g_string_append(page->html, "</section>\n");
    return true;
}

static void append_contents(const Page *page)
{
    const GPtrArray *families = page->survey->families;
    g_string_append(page->html, "<nav>");
    for (guint i = 0; i + 1 < page->galleries->len; i++)
        html_element(page->html, say(page->survey->texts, "a href=\"#bench%u\"", i),
                     ((const Family *)g_ptr_array_index(families, i))->name);
    g_string_append(page->html, "<a href=\"#machine\">Machine and commands</a></nav>\n");
    if (families->len > MOST_FAMILIES)
        html_element(page->html, "p class=\"note\"",
                     say(page->survey->texts, "Only the first %d of %u benches have a section; --bench selects others.",
                         MOST_FAMILIES, families->len));
}

static bool append_page(const Page *page, GError **error)
{
    const Survey *survey = page->survey;
    append_header(page);
    if (!append_gallery(page, 0, error))
        return false;
    for (guint file = 0; file < survey->count; file++)
        append_comparisons(page->html, survey, survey->runs[file],
                           say(survey->texts, "%sTable of the gate's verdicts", survey_file_prefix(survey, file)));
    append_comparisons(page->html, survey, survey->drift, "Table of each point's last run against its first");
    append_contents(page);
    for (guint i = 0; i + 1 < page->galleries->len; i++)
        if (!append_family(page, i, error))
            return false;
    append_failures(page->html, survey);
    g_string_append(page->html, "<section id=\"machine\"><h2>Machine and commands</h2>\n");
    for (guint file = 0; file < survey->count; file++)
        append_provenance(page->html, survey, file);
    g_string_append_printf(page->html, "</section>\n</main>\n<script>%s</script>\n</body>\n</html>\n", asset_sort_js);
    return true;
}

bool report_write(const Run *const *runs, const char *const *labels, size_t count, const char *path, GError **error)
{
    g_autoptr(Survey) survey = survey_new(runs, labels, count);
    g_autoptr(GString) html = g_string_new(NULL);
    g_autoptr(GPtrArray) charts = charts_new();
    g_autoptr(GArray) galleries = g_array_new(FALSE, FALSE, sizeof(Gallery));
    Page page = {.survey = survey, .html = html, .charts = charts, .galleries = galleries};
    choose_charts(&page);
    g_autoptr(GPtrArray) pictures = gnuplot_draw(charts, PICTURE_INLINE, error);
    page.pictures = pictures;
    if (!pictures || !append_page(&page, error))
        return false;
    g_autoptr(GBytes) contents = g_bytes_new_static(html->str, html->len);
    return place_write(path, contents, error);
}

char *report_path_beside(const char *results_path)
{
    const size_t length = strlen(results_path) - (g_str_has_suffix(results_path, ".h5") ? strlen(".h5") : 0);
    return g_strdup_printf("%.*s.html", (int)length, results_path);
}

bool report_is_at(const char *path)
{
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    return file && g_mapped_file_get_length(file) > strlen(PAGE_START) &&
           strncmp(g_mapped_file_get_contents(file), PAGE_START, strlen(PAGE_START)) == 0;
}
