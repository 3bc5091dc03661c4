#include "results/export/export.h"

#include "results/error.h"

static const struct {
    const char *name;
    Exporter *export;
} formats[] = {
    {"json", export_json},
    {"csv", export_csv},
    {"md", export_markdown},
};

Exporter *exporter_find(const char *format, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (g_ascii_strcasecmp(format, formats[i].name) == 0)
            return formats[i].export;
        g_string_append_printf(names, "%s%s", i ? ", " : "", formats[i].name);
    }
    fail_with(error, EXIT_BAD_INPUT, "unknown format '%s'; the formats are %s", format, names->str);
    return NULL;
}
