#include "bench/compile/diagnosis.h"

#include <string.h>

enum { MOST_LINES = 12, MOST_KERNELS = 20 };

#define RESOURCE_ERROR                                                                                                 \
    "uses too much (shared|local|parameter|constant)|uses too much global constant data|Formal parameter space "       \
    "overflowed|Insufficient registers|Register allocation failed|calls function .* with regcount"

static bool says(const char *log, const char *pattern)
{
    return g_regex_match_simple(pattern, log, G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

bool log_is_resource_error(const char *log)
{
    return says(log, "^(ptxas|nvlink).*(error|fatal).*(" RESOURCE_ERROR ")");
}

bool log_is_lasting_error(const char *log)
{
    return says(log, "^\\d+ errors? detected in the compilation") || log_is_resource_error(log);
}

bool log_needs_separable(const char *log, const Recipe *recipe)
{
    return says(log, "requires separate compilation|Unresolved extern function '(__cudaCDP|cuda)") ||
           (recipe->sources->len > 1 && says(log, "has already been (defined|declared)|invalid redeclaration"));
}

static gboolean to_decimal(const GMatchInfo *match, GString *out, G_GNUC_UNUSED gpointer data)
{
    g_autofree char *hex = g_match_info_fetch(match, 0);
    g_string_append_printf(out, "%" G_GUINT64_FORMAT, g_ascii_strtoull(hex, NULL, 16));
    return FALSE;
}

static char *first_errors(const char *log)
{
    g_autoptr(GRegex) error =
        g_regex_new("\\b(error|fatal)\\b *[:#]|undefined reference|cannot find -l|multiple definition",
                    G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GRegex) noise = g_regex_new(
        "^\\s*$|^(ptxas|nvlink) info|bytes stack frame|errors? detected in|^compilation terminated|^Remark:|"
        "^collect2:|Ptx assembly aborted",
        G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) lines = g_strsplit(log, "\n", -1);
    char **line = lines;
    while (*line && !g_regex_match(error, *line, 0, NULL))
        line++;
    GString *text = g_string_new(NULL);
    guint count = 0;
    for (line = *line ? line : lines; *line && count < MOST_LINES; line++) {
        // What follows in the wrapper is only a consequence.
        if (count && (strstr(*line, ": warning") || g_str_has_prefix(*line, "cubench-wrapper")))
            break;
        if (!g_regex_match(noise, *line, 0, NULL))
            g_string_append_printf(text, "%s%s", count++ ? "\n" : "", *line);
    }
    if (!count)
        g_string_append(text, "nvcc failed and gave no reason");
    return g_string_free(text, FALSE);
}

// The signatures of the sources' kernels, or of those whose own name is that of `kernel`.
static GPtrArray *signatures(const Sources *sources, const char *kernel, bool *templated)
{
    g_autofree char *bare = kernel ? g_strndup(kernel, strcspn(kernel, "<")) : NULL;
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < sources->all->len; i++) {
        const Scan *scan = ((const Source *)g_ptr_array_index(sources->all, i))->scan;
        for (guint k = 0; k < scan->kernels->len; k++) {
            const ScannedKernel *scanned = &g_array_index(scan->kernels, ScannedKernel, k);
            if (!scanned->defined || (bare && !g_str_equal(scanned->name, bare)))
                continue;
            g_ptr_array_add(found, scan_signature(scan, scanned));
            if (templated)
                *templated |= scanned->is_template;
        }
    }
    return found;
}

static char *listed(const char *heading, const GPtrArray *items)
{
    GString *text = g_string_new(heading);
    for (guint i = 0; i < MIN(items->len, MOST_KERNELS); i++)
        g_string_append_printf(text, "\n  %s", (const char *)g_ptr_array_index(items, i));
    if (items->len > MOST_KERNELS)
        g_string_append_printf(text, "\n  and %u more", items->len - MOST_KERNELS);
    return g_string_free(text, FALSE);
}

char *explain_missing_kernel(const Sources *sources, const char *kernel)
{
    g_autoptr(GPtrArray) all = signatures(sources, NULL, NULL);
    g_autofree char *heading = g_strdup_printf("the build has no kernel '%s'; its sources have%s", kernel,
                                               all->len ? ":" : " no __global__ function");
    return listed(heading, all);
}

static char *explain_launch(const Sources *sources, const char *kernel, const char *errors)
{
    bool templated = false;
    g_autoptr(GPtrArray) named = signatures(sources, kernel, &templated);
    if (!named->len || says(errors, "is undefined|has no member"))
        return explain_missing_kernel(sources, kernel);
    g_autofree char *heading =
        named->len > 1 ? g_strdup_printf("'%s' is overloaded; in a header of the bench's own, name the one to launch, "
                                         "as in 'constexpr auto mine = static_cast<void (*)(float *, int)>(%s);':",
                                         kernel, kernel)
        : templated    ? g_strdup("a launch deduces no template arguments, so give them all:")
                       : g_strdup("the kernel is:");
    return listed(heading, named);
}

// The first of the suite's `definitions` that the errors show the source declaring as a constant of its own, or NULL.
static const char *clashing_name(const GArray *definitions, const char *errors, bool expanded)
{
    for (guint i = 0; i < definitions->len; i++) {
        const Definition *definition = &g_array_index(definitions, Definition, i);
        g_autofree char *shown = g_regex_escape_string(expanded ? definition->value : definition->name, -1);
        g_autofree char *pattern = g_strdup_printf(
            "error: (expected an identifier|variable .* already been defined).*\\n.*\\w %s *[={]", shown);
        if (says(errors, pattern))
            return definition->name;
    }
    return NULL;
}

static char *remedy(const Order *order, const Sources *sources, const char *errors, const char *log, bool separable)
{
    const Recipe *recipe = order->recipe;
    if (g_str_has_prefix(errors, LAUNCH_LABEL)) {
        const guint64 index = g_ascii_strtoull(errors + strlen(LAUNCH_LABEL), NULL, 10);
        if (index < recipe->entries->len)
            return explain_launch(sources, g_array_index(recipe->entries, Entry, index).kernel, errors);
    }
    const char *clash = clashing_name(recipe->defines, errors, true);
    if (clash || (clash = clashing_name(recipe->constants, errors, false)))
        return g_strdup_printf("the source declares '%s' itself, and a suite can replace only a #define; make it one, "
                               "or a template parameter",
                               clash);
    if (says(log, "Unsupported gpu architecture"))
        return g_strdup_printf("nvcc %s builds for %s; choose one of those with 'arch' or --arch, or another toolkit "
                               "with 'nvcc'",
                               order->toolchain->nvcc_version, order->toolchain->targets);
    if (says(log, "not allowed when compiling for multiple GPU architectures"))
        return g_strdup("a flag names another arch; choose it with the variant's 'arch' or with --arch instead");
    if (recipe->lto && !recipe->arch.real && order_is_shared_object(order))
        return g_strdup("nvcc cannot link a 'call' with LTO to PTX alone; choose an arch with machine code");
    if (!separable && log_needs_separable(log, recipe))
        return g_strdup("the sources were compiled as one whole program; if they need separable compilation, set "
                        "'separable = on' in the variant");
    if (says(errors, "Unresolved extern function|[Uu]ndefined reference"))
        return g_strdup("add the file that defines it to 'source', or its library to 'libraries'");
    if (says(errors, "fatal error: .*No such file"))
        return g_strdup("add the header's folder to 'include'");
    if (separable && recipe->sources->len > 1 && says(errors, "^cubench-(call|setup|formula).* is undefined"))
        return g_strdup("with separable compilation, the suite's C++ sees one source and the headers in 'source'; "
                        "add a header that declares the rest");
    return NULL;
}

char *diagnose(const Order *order, const Sources *sources, const char *log, bool separable)
{
    g_autofree char *errors = first_errors(log);
    if (log_is_resource_error(log)) {
        g_autoptr(GRegex) hex = g_regex_new("\\b0x[0-9a-f]+", G_REGEX_RAW, 0, NULL);
        return g_regex_replace_eval(hex, errors, -1, 0, 0, to_decimal, NULL, NULL);
    }
    // The rest would show the wrapper's code in place of the launch.
    if (g_str_has_prefix(errors, LAUNCH_LABEL))
        errors[strcspn(errors, "\n")] = '\0';
    g_autofree char *advice = remedy(order, sources, errors, log, separable);
    return g_strjoin("\n", errors, advice, NULL);
}

void note_lost_macros(const char *log, Run *run)
{
    g_autoptr(GRegex) warning =
        g_regex_new("([^/\\n]+:\\d+)(?::\\d+)?: warning: [\"'](\\w+)[\"'] (?:macro )?redefined.*\\n"
                    "(?:[ \\t].*\\n|\\n)*<command.line>",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(warning, log, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_auto(GStrv) groups = g_match_info_fetch_all(match);
        run_note(run, "the flag -D%s loses to the #define at %s; 'define %s = ...' in the bench would win", groups[2],
                 groups[1], groups[2]);
    }
}

static bool suite_mentions(const Recipe *recipe, const char *pattern)
{
    g_autoptr(GString) code = g_string_new(recipe->setup);
    g_string_append_printf(code, " %s", recipe->call ? recipe->call : "");
    for (guint i = 0; i < recipe->entries->len; i++)
        g_string_append_printf(code, " %s", g_array_index(recipe->entries, Entry, i).kernel);
    const GArray *const definitions[] = {recipe->defines, recipe->constants};
    for (size_t i = 0; i < G_N_ELEMENTS(definitions); i++)
        for (guint k = 0; k < definitions[i]->len; k++)
            g_string_append_printf(code, " %s", g_array_index(definitions[i], Definition, k).value);
    return says(code->str, pattern);
}

static bool files_mention(const Sources *sources, GHashTable *files, const char *pattern)
{
    // Nearly always it is there, and the system's headers need not be read.
    for (guint i = 0; i < sources->all->len; i++)
        if (says(((const Source *)g_ptr_array_index(sources->all, i))->text, pattern))
            return true;
    GHashTableIter paths;
    g_hash_table_iter_init(&paths, files);
    for (gpointer path; g_hash_table_iter_next(&paths, &path, NULL);) {
        g_autofree char *text = NULL;
        if (g_file_get_contents(path, &text, NULL, NULL) && says(text, pattern))
            return true;
    }
    return false;
}

void note_unread_defines(const Recipe *recipe, const Sources *sources, GHashTable *files, Run *run)
{
    for (guint i = 0; recipe->sources->len > 0 && i < recipe->defines->len; i++) {
        const char *name = g_array_index(recipe->defines, Definition, i).name;
        g_autofree char *pattern = g_strdup_printf("\\b%s\\b", name);
        if (suite_mentions(recipe, pattern) || files_mention(sources, files, pattern))
            continue;
        g_autofree char *source = g_path_get_basename(g_ptr_array_index(recipe->sources, 0));
        run_note(run,
                 "'define %s' changes no machine code: nothing that is compiled with %s has that name; check its "
                 "spelling, or make it a 'let'",
                 name, source);
    }
}
