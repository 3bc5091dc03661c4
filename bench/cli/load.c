#include "bench/cli/command.h"
#include "results/store/store.h"

Run *load_selected(const char *path, const Arguments *arguments, GError **error)
{
    g_autofree char *chosen = path ? g_strdup(path) : store_newest(error);
    g_autoptr(Run) run = chosen ? store_load(chosen, error) : NULL;
    return run && plan_narrow(run, &arguments->selection, true, error) ? g_steal_pointer(&run) : NULL;
}
