// cubench-worker DEVICE [METRIC...]: holds one GPU for cubench, and serves its requests until it hangs up.
#include "bench/worker/check.h"
#include "bench/worker/energy.h"
#include "bench/worker/profile.h"
#include "bench/worker/replay.h"
#include "bench/worker/timing.h"
#include "cupti/catalog.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    Gpu gpu;
    Code code;
    Problem problem;
    Nvml *nvml;
    Counters *counters; // NULL until some are wanted.
} Server;

static json_t *answer_to(Server *server, const char *kind, json_t *request, GError **error)
{
    Problem *problem = &server->problem;
    // The profiler takes long to set up, so it stays from one problem to the next, but for nothing else.
    if (server->counters && !g_str_equal(kind, "open") && !g_str_equal(kind, "count"))
        counters_close(server->counters);
    if (g_str_equal(kind, "open"))
        return problem_open(problem, request, error);
    if (g_str_equal(kind, "check"))
        return check_points(problem, request, error);
    if (g_str_equal(kind, "trace"))
        return profile_trace(problem, request, error);
    if (g_str_equal(kind, "count") && !server->counters)
        server->counters = counters_new(server->gpu.index);
    if (g_str_equal(kind, "count"))
        return profile_count(problem, server->counters, request, error);
    if (g_str_equal(kind, "energy"))
        return energy_measure(problem, server->nvml, request, error);
    if (!g_str_equal(kind, "time")) {
        fail_with(error, EXIT_MACHINE, "the worker cannot serve '%s'; install cubench and its worker together", kind);
        return NULL;
    }
    json_t *answer = timing_take(problem, request, error);
    if (answer)
        nvml_report(server->nvml, answer);
    return answer;
}

static void send_refusal(ExitCode code, const char *words)
{
    json_auto_t *refusal = json_pack("{so si}", "error", json_text(words), "code", code);
    channel_send(CHANNEL_FD, refusal, NULL);
}

static void serve(Server *server)
{
    for (;;) {
        g_autoptr(GBytes) bytes = NULL;
        g_autoptr(GError) error = NULL;
        json_auto_t *request = channel_receive(CHANNEL_FD, &bytes);
        const char *kind = member_text(request, "request");
        if (!kind)
            return;
        if (g_str_equal(kind, "blob")) {
            code_add_blob(&server->code, member_text(request, "hash"), bytes);
            continue;
        }
        json_auto_t *answer = answer_to(server, kind, request, &error);
        fflush(stdout);
        if (answer) {
            channel_send(CHANNEL_FD, answer, NULL);
        } else if (error->domain == CUBENCH_ERROR) {
            send_refusal((ExitCode)error->code, error->message);
        } else {
            json_auto_t *fault = json_pack("{so}", "fault", json_text(error->message));
            channel_send(CHANNEL_FD, fault, NULL);
            return;
        }
    }
}

static bool start(Server *server, int device, const char *const *metrics, GError **error)
{
    json_auto_t *facts = gpu_find(&server->gpu, device, error);
    if (!facts)
        return false;
    channel_send(CHANNEL_FD, facts, NULL);
    json_auto_t *turn = channel_receive(CHANNEL_FD, NULL);
    if (!turn)
        return true;
    server->nvml = nvml_new(member_text(facts, "pci_bus_id"));
    if (*metrics) {
        server->counters = counters_new(device);
        counters_prepare(server->counters, metrics);
    }
    code_init(&server->code);
    const bool opened = gpu_open(&server->gpu, error);
    g_prefix_error(error, "cannot use GPU %d; see 'nvidia-smi' for its memory and compute mode: ", device);
    nvml_watch(server->nvml);
    return opened;
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    gint64 device = 0;
    if (argc > 1 && g_str_equal(argv[1], "--list-metrics")) {
        const ExitCode code = catalog_main(argc - 2, argv + 2, &error);
        if (error)
            fprintf(stderr, "cubench: %s\n", error->message);
        return error ? error->code : (int)code;
    }
    Server server = {.problem = {.gpu = &server.gpu, .code = &server.code}};
    // The tools that watch a replay report from exit handlers.
    if (argc == 3 && g_str_equal(argv[1], "--replay"))
        exit((int)replay_main(&server.problem, argv[2]));
    if (argc < 2 || !g_ascii_string_to_signed(argv[1], 10, 0, G_MAXINT, &device, NULL)) {
        fputs("cubench-worker is started by cubench; run 'cubench --help'\n", stderr);
        return EXIT_BAD_INPUT;
    }
    if (start(&server, (int)device, (const char *const *)argv + 2, &error))
        serve(&server);
    else
        send_refusal(EXIT_MACHINE, error->message);
    // Whoever reads cubench's output need not wait for the context to go.
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    // The kernel gives the GPU back sooner than the libraries' own teardown, which may wait on a poisoned context.
    _exit(error ? EXIT_MACHINE : EXIT_PASSED);
}
