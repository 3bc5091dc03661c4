#include "bench/measure/crew.h"

struct Crew {
    GPtrArray *workers;
    bool wants_all; // The first worker says how many GPUs there are.
    GStrv metrics;
    const volatile sig_atomic_t *stop;
};

static bool add_worker(Crew *crew, int device, GError **error)
{
    Worker *worker = worker_start(device, (const char *const *)crew->metrics, crew->stop, error);
    if (worker)
        g_ptr_array_add(crew->workers, worker);
    return worker;
}

static GArray *parse_devices(const char *devices, GError **error)
{
    enum { HIGHEST_DEVICE = 255 };
    g_autoptr(GArray) indices = g_array_new(FALSE, FALSE, sizeof(int));
    g_auto(GStrv) words = g_strsplit(*devices ? devices : " ", ",", -1);
    bool seen[HIGHEST_DEVICE + 1] = {false};
    for (char **word = words; *word; word++) {
        guint64 number = 0;
        if (!g_ascii_string_to_unsigned(g_strstrip(*word), 10, 0, HIGHEST_DEVICE, &number, NULL) || seen[number]) {
            fail_with(error, EXIT_BAD_INPUT, "--device takes 'all', or GPUs' numbers once each as in '0,1', not '%s'",
                      devices);
            return NULL;
        }
        seen[number] = true;
        const int index = (int)number;
        g_array_append_val(indices, index);
    }
    return g_steal_pointer(&indices);
}

Crew *crew_start(const char *devices, const char *const *metrics, const volatile sig_atomic_t *stop, GError **error)
{
    g_autoptr(Crew) crew = g_new(Crew, 1);
    *crew = (Crew){g_ptr_array_new_with_free_func((GDestroyNotify)worker_free), !g_strcmp0(devices, "all"),
                   g_strdupv((char **)metrics), stop};
    g_autoptr(GArray) indices = parse_devices(!devices || crew->wants_all ? "0" : devices, error);
    for (guint i = 0; indices && i < indices->len; i++)
        if (!add_worker(crew, g_array_index(indices, int, i), error))
            return NULL;
    return indices ? g_steal_pointer(&crew) : NULL;
}

void crew_dismiss(const Crew *crew)
{
    for (guint i = 0; i < crew->workers->len; i++)
        worker_dismiss(g_ptr_array_index(crew->workers, i));
}

void crew_free(Crew *crew)
{
    g_ptr_array_unref(crew->workers);
    g_strfreev(crew->metrics);
    g_free(crew);
}

bool crew_device(Crew *crew, Run *run, Device *device, GError **error)
{
    Worker *first = g_ptr_array_index(crew->workers, 0);
    if (!worker_device(first, run, device, error))
        return false;
    while (crew->wants_all && (int)crew->workers->len < worker_device_count(first))
        if (!add_worker(crew, (int)crew->workers->len, error))
            return false;
    for (guint i = 1; i < crew->workers->len; i++) {
        Device other = {0};
        if (!worker_device(g_ptr_array_index(crew->workers, i), run, &other, error))
            return false;
        if (g_strcmp0(other.name, device->name) != 0)
            return fail_with(error, EXIT_BAD_INPUT,
                             "the GPUs are of different models, '%s' and '%s', whose times cannot be compared; name "
                             "those of one model with --device",
                             device->name, other.name);
    }
    return true;
}

void crew_take_turns(Crew *crew, Run *run, bool calls)
{
    Device device = {0};
    for (guint i = 0; calls && i < crew->workers->len; i++)
        worker_allow_streams(g_ptr_array_index(crew->workers, i));
    if (crew_device(crew, run, &device, NULL))
        for (guint i = 0; i < crew->workers->len; i++)
            worker_take_turn(g_ptr_array_index(crew->workers, i));
}

const GPtrArray *crew_workers(const Crew *crew)
{
    return crew->workers;
}
