#include "bench/cli/steps/file_kind.h"

#include <string.h>

enum { MOST_EXTENSIONS = 8 };

static const struct {
    const char *what;
    const char *writer;                          // The command that makes one, or NULL.
    const char *extensions[MOST_EXTENSIONS + 1]; // The usual one first.
} kinds[] = {
    [FILE_SOURCE] = {"a source", NULL, {".cu", ".cuh", ".c", ".cc", ".cpp", ".cxx", ".h", ".hpp"}},
    [FILE_SUITE] = {"a suite", NULL, {".cfg"}},
    [FILE_RESULTS] = {"a results file", NULL, {".h5", ".hdf5"}},
    [FILE_REPORT] = {"a report", "report", {".html", ".htm"}},
    [FILE_CHART] = {"a chart", "plot", {".svg", ".png", ".pdf"}},
    [FILE_EXPORT] = {"a table", "export", {".csv", ".json", ".md"}},
    [FILE_JUNIT] = {"JUnit XML", NULL, {".xml"}},
};

FileKind file_kind(const char *path)
{
    const char *dot = strrchr(path, '.');
    for (FileKind kind = FILE_OTHER; dot && kind < G_N_ELEMENTS(kinds); kind++)
        for (const char *const *extension = kinds[kind].extensions; *extension; extension++)
            if (g_ascii_strcasecmp(dot, *extension) == 0)
                return kind;
    return FILE_OTHER;
}

bool file_kind_check(const char *path, FileKind kind, GError **error)
{
    const FileKind named = path ? file_kind(path) : FILE_OTHER;
    if (named == FILE_OTHER || named == kind)
        return true;
    g_autofree char *hint =
        kinds[named].writer ? g_strdup_printf(", or see 'cubench help %s'", kinds[named].writer) : NULL;
    return fail_with(error, EXIT_BAD_INPUT, "'%s' is named like %s, and would hold %s; end its name with %s%s", path,
                     kinds[named].what, kinds[kind].what, kinds[kind].extensions[0], hint ? hint : "");
}
