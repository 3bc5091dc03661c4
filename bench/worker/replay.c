#include "bench/worker/replay.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

// The runtime has these, but some toolkits keep their header in a package of its own.
cudaError_t cudaProfilerStart(void);
cudaError_t cudaProfilerStop(void);

// Keeps the blobs, and returns the `open` with the `device` added.
static json_t *read_requests(int file, Code *code)
{
    json_auto_t *start = channel_receive(file, NULL);
    if (g_strcmp0(member_text(start, "version"), CUBENCH_VERSION) != 0)
        return NULL;
    for (;;) {
        g_autoptr(GBytes) bytes = NULL;
        json_t *request = channel_receive(file, &bytes);
        if (!member_text(request, "hash")) {
            json_object_set(request, "device", json_object_get(start, "device"));
            return request;
        }
        code_add_blob(code, member_text(request, "hash"), bytes);
        json_decref(request);
    }
}

static json_t *read_file(const char *path, Code *code, GError **error)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    const char *cause = file < 0 ? g_strerror(errno) : "it is damaged, or not of cubench " CUBENCH_VERSION;
    json_t *request = file < 0 ? NULL : read_requests(file, code);
    if (file >= 0)
        close(file);
    if (!request)
        fail_with(error, EXIT_BAD_INPUT, "cannot replay '%s': %s; make it again with 'cubench debug'", path, cause);
    return request;
}

static bool open_gpu(Gpu *gpu, int device, GError **error)
{
    json_auto_t *facts = gpu_find(gpu, device, error);
    g_autoptr(GError) cause = NULL;
    return facts &&
           (gpu_open(gpu, &cause) || fail_with(error, EXIT_MACHINE, "cannot use GPU %d: %s", device, cause->message));
}

// The tools take their cue from the signal and from the profiler's start, so nothing else of the worker's follows them.
static bool launch_once(Gpu *gpu, const Program *program, GError **error)
{
    program_poison(gpu, program, false);
    program_restore(gpu, program);
    if (!gpu_wait(gpu, error))
        return false;
    signal(REPLAY_SIGNAL, SIG_IGN);
    raise(REPLAY_SIGNAL);
    cudaProfilerStart();
    const bool clean = program_enqueue(program, error) && gpu_wait(gpu, error);
    cudaProfilerStop();
    g_prefix_error(error, "the launch failed: ");
    return clean;
}

static bool replay(Problem *problem, const char *path, GError **error)
{
    json_auto_t *request = read_file(path, problem->code, error);
    if (!request || !open_gpu(problem->gpu, (int)member_integer(request, "device"), error))
        return false;
    json_auto_t *opened = problem_open(problem, request, error);
    const char *reason = member_text(json_array_get(json_object_get(opened, "points"), 0), "reason");
    if (reason)
        fail_with(error, EXIT_FAILED, "%s", reason);
    if (opened && !reason)
        return launch_once(problem->gpu, g_array_index(problem->rivals, Rival, 0).program, error);
    g_prefix_error(error, "the point did not get as far as its launch: ");
    return false;
}

ExitCode replay_main(Problem *problem, const char *path)
{
    g_autoptr(GError) error = NULL;
    problem->gpu->replaying = true;
    code_init(problem->code);
    const bool clean = replay(problem, path, &error);
    fflush(stdout);
    fprintf(stderr, "cubench: %s\n",
            clean ? "the launch ended with no fault; its answer was not checked" : error->message);
    if (clean)
        return EXIT_PASSED;
    return error->domain == CUBENCH_ERROR ? (ExitCode)error->code : EXIT_FAILED;
}
