// NVML comes with the driver, and its header not with every toolkit. Its functions return 0 for success.
#include "bench/worker/nvml.h"

#include "results/error.h"

#include <dlfcn.h>

typedef struct NvmlDevice NvmlDevice;
typedef struct NvmlProcess NvmlProcess;

enum { WATCH_INTERVAL_US = 100000, NVML_INSUFFICIENT_SIZE = 7 };

typedef struct {
    unsigned long long throttle;
    unsigned processes;
} Sighting;

struct Nvml {
    char *pci_bus_id;
    NvmlDevice *device;
    int (*throttle_reasons)(NvmlDevice *, unsigned long long *);
    int (*processes)(NvmlDevice *, unsigned *, NvmlProcess *);
    int (*energy_mj)(NvmlDevice *, unsigned long long *);
    char driver[80];

    GMutex lock;
    GCond changed;
    bool wanted, started;
    Sighting latest, worst;
};

static bool load(Nvml *nvml)
{
    void *library = dlopen("libnvidia-ml.so.1", RTLD_LAZY);
    if (!library)
        return false;
    int (*init)(void) = dlsym(library, "nvmlInit_v2");
    int (*find)(const char *, NvmlDevice **) = dlsym(library, "nvmlDeviceGetHandleByPciBusId_v2");
    int (*version)(char *, unsigned) = dlsym(library, "nvmlSystemGetDriverVersion");
    nvml->throttle_reasons = dlsym(library, "nvmlDeviceGetCurrentClocksEventReasons");
    nvml->processes = dlsym(library, "nvmlDeviceGetComputeRunningProcesses_v3");
    nvml->energy_mj = dlsym(library, "nvmlDeviceGetTotalEnergyConsumption");
    return init && find && version && nvml->throttle_reasons && nvml->processes && nvml->energy_mj && init() == 0 &&
           version(nvml->driver, sizeof nvml->driver) == 0 && find(nvml->pci_bus_id, &nvml->device) == 0;
}

static Sighting look(const Nvml *nvml)
{
    Sighting sighting = {0};
    nvml->throttle_reasons(nvml->device, &sighting.throttle);
    // Given no room for the list, it says how long that is.
    if (nvml->processes(nvml->device, &sighting.processes, NULL) != NVML_INSUFFICIENT_SIZE)
        sighting.processes = 0;
    return sighting;
}

static gpointer watch(gpointer data)
{
    Nvml *nvml = data;
    const bool loaded = load(nvml);
    g_mutex_lock(&nvml->lock);
    while (!nvml->wanted)
        g_cond_wait(&nvml->changed, &nvml->lock);
    g_mutex_unlock(&nvml->lock);
    for (;;) {
        const Sighting sighting = loaded ? look(nvml) : (Sighting){0};
        g_mutex_lock(&nvml->lock);
        nvml->latest = sighting;
        nvml->worst.throttle |= sighting.throttle;
        nvml->worst.processes = MAX(nvml->worst.processes, sighting.processes);
        nvml->started = true;
        g_cond_signal(&nvml->changed);
        g_mutex_unlock(&nvml->lock);
        if (!loaded)
            return NULL;
        g_usleep(WATCH_INTERVAL_US);
    }
}

Nvml *nvml_new(const char *pci_bus_id)
{
    Nvml *nvml = g_new0(Nvml, 1);
    nvml->pci_bus_id = g_strdup(pci_bus_id);
    g_thread_unref(g_thread_new("nvml", watch, nvml));
    return nvml;
}

void nvml_watch(Nvml *nvml)
{
    g_mutex_lock(&nvml->lock);
    nvml->wanted = true;
    g_cond_signal(&nvml->changed);
    g_mutex_unlock(&nvml->lock);
}

static Sighting take_worst(Nvml *nvml)
{
    g_mutex_lock(&nvml->lock);
    while (!nvml->started)
        g_cond_wait(&nvml->changed, &nvml->lock);
    const Sighting worst = nvml->worst;
    nvml->worst = nvml->latest;
    g_mutex_unlock(&nvml->lock);
    return worst;
}

void nvml_report(Nvml *nvml, json_t *answer)
{
    const Sighting worst = take_worst(nvml);
    if (nvml->device)
        json_object_update_new(answer, json_pack("{so sI si}", "driver", json_text(nvml->driver), "throttle",
                                                 (json_int_t)worst.throttle, "other_processes",
                                                 (int)MAX(worst.processes, 1) - 1));
}

bool nvml_energy_j(Nvml *nvml, double *energy_j, GError **error)
{
    unsigned long long energy_mj = 0;
    take_worst(nvml);
    if (!nvml->device || nvml->energy_mj(nvml->device, &energy_mj) != 0)
        return fail_with(error, EXIT_MACHINE,
                         "no energy counter: that takes the driver's libnvidia-ml.so.1, and a whole GPU of Volta's "
                         "generation or later");
    *energy_j = (double)energy_mj / 1e3;
    return true;
}
