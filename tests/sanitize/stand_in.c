#include "tests/sanitize/stand_in.h"

void use_stand_in(void)
{
    use_scripted_worker();
    g_autofree char *script = read_text("tests/sanitize/stand_in.sh");
    g_free(test_write_script("bin/compute-sanitizer", script));
    g_free(test_write("tool.log", ""));
    g_autofree char *path = g_strconcat(test_folder(), "/bin:", g_getenv("PATH"), NULL);
    g_autofree char *recorded = source_path("tests/sanitize/recorded");
    g_setenv("PATH", path, TRUE);
    g_setenv("RECORDED", recorded, TRUE);
}

guint tool_starts(const char *pattern)
{
    g_autofree char *log = test_read("tool.log");
    g_autofree char *grouped = g_strdup_printf("(%s).*\n", pattern);
    g_autoptr(GPtrArray) matches = captures_of(log, grouped);
    return matches->len;
}
