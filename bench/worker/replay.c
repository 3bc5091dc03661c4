#include "bench/worker/replay.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

// The runtime has these, but some toolkits keep their header in a package of its own.
cudaError_t cudaProfilerStart(void);
cudaError_t cudaProfilerStop(void);

#define DAMAGED "it is damaged, or not of cubench " CUBENCH_VERSION

static bool refuse(const char *path, const char *cause, GError **error)
{
    return fail_with(error, EXIT_BAD_INPUT, "cannot replay '%s': %s; make it again with 'cubench debug'", path, cause);
}

// Keeps the blobs, and returns the `open` that follows them, or NULL.
static json_t *read_opening(int file, Code *code)
{
    for (;;) {
        g_autoptr(GBytes) bytes = NULL;
        json_t *request = channel_receive(file, &bytes);
        if (!member_text(request, "hash"))
            return request;
        code_add_blob(code, member_text(request, "hash"), bytes);
        json_decref(request);
    }
}

static bool open_gpu(Gpu *gpu, int device, GError **error)
{
    json_auto_t *facts = gpu_find(gpu, device, error);
    g_autoptr(GError) cause = NULL;
    return facts &&
           (gpu_open(gpu, &cause) || fail_with(error, EXIT_MACHINE, "cannot use GPU %d: %s", device, cause->message));
}

// The tools take their cue from the signal and from the profiler's start, so nothing else of the worker's follows them.
static bool launch_once(Gpu *gpu, const Program *program, bool poisoned, GError **error)
{
    if (poisoned)
        program_poison(program);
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

static bool replay_point(Problem *problem, json_t *request, bool poisoned, GError **error)
{
    json_auto_t *opened = problem_open(problem, request, error);
    const char *reason = member_text(json_array_get(json_object_get(opened, "points"), 0), "reason");
    if (reason)
        fail_with(error, EXIT_FAILED, "%s", reason);
    if (opened && !reason)
        return launch_once(problem->gpu, g_array_index(problem->rivals, Rival, 0).program, poisoned, error);
    g_prefix_error(error, "the point did not get as far as its launch: ");
    return false;
}

static bool replay_points(Problem *problem, int file, const char *path, GError **error)
{
    json_auto_t *start = channel_receive(file, NULL);
    const int64_t count = member_integer(start, "points");
    if (g_strcmp0(member_text(start, "version"), CUBENCH_VERSION) != 0 || count < 1)
        return refuse(path, DAMAGED, error);
    for (int64_t i = 0; i < count; i++) {
        json_auto_t *request = read_opening(file, problem->code);
        if (!request)
            return refuse(path, DAMAGED, error);
        if ((i == 0 && !open_gpu(problem->gpu, (int)member_integer(start, "device"), error)) ||
            !replay_point(problem, request, member_flag(start, "poisoned"), error))
            return false;
    }
    return true;
}

static bool replay(Problem *problem, const char *path, GError **error)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return refuse(path, g_strerror(errno), error);
    const bool clean = replay_points(problem, file, path, error);
    close(file);
    return clean;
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
