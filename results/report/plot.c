#include "results/report/plot.h"

#include "results/error.h"
#include "results/report/charts.h"
#include "results/report/gnuplot.h"

#include "results/report/sweep.h"
#include "results/store/place.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

// Finds `name` among `names`, an array of strings, which gains a NULL at its end.
static bool find_name(GPtrArray *names, const char *name, const char *option, guint *index, GError **error)
{
    if (g_ptr_array_find_with_equal_func(names, name, g_str_equal, index))
        return true;
    g_ptr_array_add(names, NULL);
    const char *nearest = nearest_word(name, (const char *const *)names->pdata);
    g_autofree char *guess = nearest ? g_strdup_printf("did you mean '%s'? ", nearest) : g_strdup("");
    g_autofree char *list = g_strjoinv(", ", (char **)names->pdata);
    return fail_with(error, EXIT_BAD_INPUT, "%s cannot be '%s' here; %sthe choices are: %s", option, name, guess,
                     *list ? list : "none");
}

static bool find_picture(const char *path, Picture *picture, GError **error)
{
    const char *dot = strrchr(path, '.');
    for (*picture = 0; dot && picture_extensions[*picture]; ++*picture)
        if (g_ascii_strcasecmp(dot + 1, picture_extensions[*picture]) == 0)
            return true;
    return fail_with(error, EXIT_BAD_INPUT, "cannot tell the format of '%s'; end its name with .svg, .png or .pdf",
                     path);
}

// The first chart of a kind, or NULL.
static Chart *first_of(const Survey *survey, const ChartKind *kind)
{
    g_autoptr(GPtrArray) charts = charts_new();
    if (!kind->of_family)
        kind->make(survey, NULL, charts);
    for (guint i = 0; kind->of_family && !charts->len && i < survey->families->len; i++)
        kind->make(survey, g_ptr_array_index(survey->families, i), charts);
    return charts->len ? g_ptr_array_steal_index(charts, 0) : NULL;
}

static Chart *chart_of_kind(const Survey *survey, const char *name, GError **error)
{
    g_autoptr(GPtrArray) charts = charts_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const ChartKind *kind = chart_kinds; kind->name; kind++) {
        Chart *chart = first_of(survey, kind);
        if (chart) {
            g_ptr_array_add(charts, chart);
            add_text(names, kind->name);
        }
    }
    guint index = 0;
    return find_name(names, name, "--chart", &index, error) ? g_ptr_array_steal_index(charts, index) : NULL;
}

// A parameter wins over `bench`, `variant` or `file` if it has that name.
static bool find_dimension(const GPtrArray *entries, const char *name, const char *option, Dimension *found,
                           GError **error)
{
    g_autoptr(GArray) dimensions = dimensions_of(entries, ROLES_PARAM);
    g_autoptr(GArray) others = dimensions_of(entries, ROLE_FILE | ROLE_BENCH | ROLE_VARIANT);
    g_array_append_vals(dimensions, others->data, others->len);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < dimensions->len; i++)
        add_text(names, dimension_at(dimensions, i).name);
    guint index = 0;
    if (!find_name(names, name, option, &index, error))
        return false;
    *found = dimension_at(dimensions, index);
    return true;
}

// With no name: time, or registers if nothing was timed.
static bool find_quantity(const GPtrArray *entries, const char *name, Quantity *found, GError **error)
{
    g_autoptr(GArray) known = quantities_of(entries);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < known->len; i++)
        add_text(names, g_array_index(known, Quantity, i).name);
    guint index = 0;
    if (!name && !known->len)
        return fail_with(error, EXIT_BAD_INPUT, "no selected point has a figure to draw; 'cubench show' says why");
    if (name && !find_name(names, name, "--y", &index, error))
        return false;
    *found = g_array_index(known, Quantity, index);
    return true;
}

static Dimension default_x(const GPtrArray *entries, const char *series)
{
    static const Role roles[] = {ROLE_TUNE, ROLE_AXIS, ROLE_SETTING};
    for (size_t r = 0; r < G_N_ELEMENTS(roles); r++) {
        g_autoptr(GArray) dimensions = dimensions_free(entries, roles[r]);
        for (guint i = 0; i < dimensions->len; i++)
            if (g_strcmp0(dimension_at(dimensions, i).name, series) != 0)
                return dimension_at(dimensions, i);
    }
    return (Dimension){ROLE_VARIANT, "variant"};
}

// The entries of the families that have `x`, with the axes that are not `named` held at each one's headline problem.
static GPtrArray *entries_to_draw(const Survey *survey, Dimension x, const GArray *named)
{
    GPtrArray *chosen = g_ptr_array_new();
    for (guint i = 0; i < survey->families->len; i++) {
        const Family *family = g_ptr_array_index(survey->families, i);
        g_autoptr(GPtrArray) entries = entries_like(survey->entries, entry_at(family->entries, 0), ROLE_FAMILY);
        g_autoptr(GPtrArray) values = dimension_values(x, entries);
        g_autoptr(GArray) held = dimensions_varying(entries, ROLE_AXIS);
        for (guint d = 0; d < named->len; d++)
            dimensions_drop(held, dimension_at(named, d), entries);
        if (values->len)
            g_ptr_array_extend_and_steal(chosen, entries_matching(entries, entry_at(family->headline, 0), held));
    }
    return chosen;
}

static Chart *chart_of_names(const Survey *survey, const PlotRequest *request, GError **error)
{
    Dimension x = default_x(survey->entries, request->series);
    Dimension series = x;
    if ((request->x && !find_dimension(survey->entries, request->x, "--x", &x, error)) ||
        (request->series && !find_dimension(survey->entries, request->series, "--series", &series, error)))
        return NULL;
    g_autoptr(GArray) named = g_array_new(FALSE, FALSE, sizeof(Dimension));
    dimensions_add(named, x);
    dimensions_add(named, request->series ? series : x);
    g_autoptr(GPtrArray) entries = entries_to_draw(survey, x, named);
    Quantity y = {0};
    if (!find_quantity(entries, request->y, &y, error))
        return NULL;
    if (dimension_is_numeric(x, entries))
        return sweep_lines(survey, entries, x, &y, named);
    g_autoptr(GArray) rows = dimensions_varying(entries, ROLES_CODE | ROLE_AXIS);
    for (guint i = 0; i < named->len; i++)
        dimensions_add(rows, dimension_at(named, i));
    return sweep_bars(survey, entries, rows, &y, false);
}

static Chart *choose_chart(const Survey *survey, const PlotRequest *request, GError **error)
{
    if (request->kind && (request->x || request->y || request->series)) {
        fail_with(error, EXIT_BAD_INPUT, "--chart chooses its own axes; give either it, or --x, --y and --series");
        return NULL;
    }
    return request->kind ? chart_of_kind(survey, request->kind, error) : chart_of_names(survey, request, error);
}

static bool write_script(const Chart *chart, Picture picture, const PlotRequest *request, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(request->script);
    if (g_mkdir_with_parents(folder, ACCESSPERMS) != 0)
        return fail_with(error, EXIT_BAD_INPUT, "cannot make the folder '%s': %s; give --keep another", folder,
                         g_strerror(errno));
    g_autoptr(GString) script = g_string_new(NULL);
    g_autofree char *name = g_filename_display_basename(request->path);
    // gnuplot takes a name that starts with | for a command.
    g_autofree char *output = g_strconcat("./", name, NULL);
    script_append(script, chart, picture, output);
    g_autoptr(GBytes) contents = g_bytes_new_static(script->str, script->len);
    return place_write(request->script, contents, error);
}

char *plot_write(const Run *const *runs, const char *const *labels, size_t count, const PlotRequest *request,
                 GError **error)
{
    Picture picture = PICTURE_SVG;
    if (!find_picture(request->path, &picture, error))
        return NULL;
    g_autoptr(Survey) survey = survey_new(runs, labels, count);
    g_autoptr(Chart) chart = choose_chart(survey, request, error);
    if (!chart || (request->script && !write_script(chart, picture, request, error)))
        return NULL;
    g_autoptr(GPtrArray) charts = g_ptr_array_new();
    g_ptr_array_add(charts, chart);
    g_autoptr(GPtrArray) pictures = gnuplot_draw(charts, picture, error);
    if (!pictures || !place_write(request->path, g_ptr_array_index(pictures, 0), error))
        return NULL;
    return g_strconcat(chart->title, ". ", chart->note, NULL);
}
