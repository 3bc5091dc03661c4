#include "bench/sanitize/process.h"

#include "bench/compile/workspace.h"
#include "bench/sanitize/log.h"
#include "results/error.h"

#include <errno.h>
#include <glib-unix.h>
#include <math.h>
#include <sys/wait.h>
#include <unistd.h>

// After a finding, a small launch is left to end by itself. A large one would only repeat the finding for minutes.
#define AFTER_FINDING_S 2.0
// How long a killed process may take to close its output.
#define AFTER_KILL_S 10.0
// Any more between two looks is time that the job was suspended, and does not count.
#define LONGEST_STEP_S 0.5

struct ToolProcess {
    Workspace *workspace;
    GPid pid;
    int output;
    ToolLog *log;
    gint64 looked_us;
    double limit_s, left_s;
    bool killed;
};

static bool spawn(ToolProcess *process, const char *const *command, const GString *transcript, GError **error)
{
    g_autofree char *folder = workspace_folder(process->workspace, error);
    if (!folder)
        return false;
    g_autofree char *path = g_build_filename(folder, "points.replay", NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)command);
    g_strv_builder_add(builder, path);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    return g_file_set_contents_full(path, transcript->str, (gssize)transcript->len, G_FILE_SET_CONTENTS_NONE, 0600,
                                    error) &&
           workspace_start(process->workspace, argv, &process->pid, &process->output, error) &&
           g_unix_set_fd_nonblocking(process->output, TRUE, error);
}

ToolProcess *tool_process_start(const char *const *command, const GString *transcript, double limit_s, GError **error)
{
    ToolProcess *process = g_new(ToolProcess, 1);
    *process = (ToolProcess){.workspace = workspace_new(1, error),
                             .output = -1,
                             .log = tool_log_new(),
                             .looked_us = g_get_monotonic_time(),
                             .limit_s = limit_s,
                             .left_s = limit_s};
    if (!process->workspace || !spawn(process, command, transcript, error))
        g_clear_pointer(&process, tool_process_free);
    return process;
}

static int reap(ToolProcess *process)
{
    int status = 0;
    while (waitpid(process->pid, &status, 0) < 0 && errno == EINTR)
        ;
    process->pid = 0;
    return status;
}

void tool_process_free(ToolProcess *process)
{
    if (process->pid) {
        workspace_halt(process->workspace);
        reap(process);
    }
    if (process->output >= 0)
        close(process->output);
    g_clear_pointer(&process->workspace, workspace_free);
    tool_log_free(process->log);
    g_free(process);
}

int tool_process_fd(const ToolProcess *process)
{
    return process->output;
}

static ToolResult result_of(const ToolProcess *process, int status)
{
    char *finding = tool_log_finding(process->log);
    if (finding)
        return (ToolResult){TOOL_FOUND, finding, tool_log_has_lines(process->log)};
    if (status == 0 && tool_log_is_clean(process->log))
        return (ToolResult){.outcome = TOOL_CLEAN};
    if (process->killed)
        return (ToolResult){.outcome = TOOL_TIMED_OUT,
                            .words = g_strdup_printf("it was still running after %g s", process->limit_s)};
    g_autofree char *complaint = tool_log_complaint(process->log);
    g_autofree char *end = WIFSIGNALED(status)
                               ? g_strdup_printf("it died: %s", g_strsignal(WTERMSIG(status)))
                               : g_strdup_printf("it exited with code %d and no verdict", WEXITSTATUS(status));
    return (ToolResult){.outcome = TOOL_FAILED,
                        .words = complaint ? g_strdup_printf("%s (%s)", end, complaint) : g_steal_pointer(&end)};
}

bool tool_process_advance(ToolProcess *process, ToolResult *result)
{
    char bytes[1 << 16];
    const ssize_t length = read(process->output, bytes, sizeof bytes);
    tool_log_add(process->log, bytes, (size_t)MAX(length, 0));
    const gint64 now_us = g_get_monotonic_time();
    process->left_s -= fmin((double)(now_us - process->looked_us) / G_USEC_PER_SEC, LONGEST_STEP_S);
    process->looked_us = now_us;
    g_autofree char *finding = tool_log_finding(process->log);
    if (finding)
        process->left_s = fmin(process->left_s, AFTER_FINDING_S);
    if (length != 0 && process->left_s <= 0 && !process->killed) {
        workspace_halt(process->workspace);
        process->killed = true;
    }
    if (length != 0 && process->left_s > -AFTER_KILL_S)
        return false;
    *result = result_of(process, reap(process));
    return true;
}
