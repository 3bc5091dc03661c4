#include "bench/compile/workspace.h"

#include "results/error.h"
#include "results/order.h"

#include <errno.h>
#include <fcntl.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

// About what preprocessing CUDA's headers takes. Not every step of nvcc says why it could not write.
enum { LEAST_ROOM_BYTES = 4 << 20 };

struct Workspace {
    Temporary *folder;
    pid_t warden; // Leads the compilers' process group.
    int lifeline; // A pipe to the warden.
    GStrv environment;
    sem_t processors;
    gint folders;
};

static bool fail_to_write(const char *path, const char *cause, GError **error)
{
    return fail_with(error, EXIT_MACHINE,
                     "cannot write the compiler's files in '%s': %s; free some space, or set TMPDIR", path, cause);
}

bool work_file_write(const char *path, const char *text, GError **error)
{
    g_autoptr(GError) cause = NULL;
    // Some GLibs do not truncate a file that they write in place.
    unlink(path);
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, &cause) ||
           fail_to_write(temporary_root(), cause->message, error);
}

bool work_check_room(const char *log, GError **error)
{
    struct statvfs space;
    const bool full = (statvfs(temporary_root(), &space) == 0 && space.f_blocks &&
                       space.f_bavail * space.f_frsize < LEAST_ROOM_BYTES) ||
                      strstr(log, "No space left on device") || strstr(log, "Disk quota exceeded");
    return !full || fail_to_write(temporary_root(), "there is no room", error);
}

GPtrArray *folder_list(const char *folder, const char *suffix)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));)
        if (g_str_has_suffix(name, suffix))
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    g_ptr_array_sort(paths, compare_texts);
    return paths;
}

// A parent's death signal reaches nvcc, but not the programs that nvcc starts. So they all join the group of a process
// that kills it once the pipe from cubench closes, however that comes about.
static bool start_warden(Workspace *workspace, GError **error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_with(error, EXIT_MACHINE, "cannot start the compilers: %s", g_strerror(errno));
    workspace->warden = fork();
    if (workspace->warden == 0) {
        char byte;
        sigset_t signals;
        sigfillset(&signals);
        sigprocmask(SIG_BLOCK, &signals, NULL);
        close(ends[1]);
        if (setpgid(0, 0) != 0)
            _exit(0);
        while (read(ends[0], &byte, 1) < 0 && errno == EINTR)
            ;
        kill(0, SIGKILL);
    }
    const int cause = errno;
    close(ends[0]);
    workspace->lifeline = ends[1];
    if (workspace->warden < 0)
        return fail_with(error, EXIT_MACHINE, "cannot start the compilers: %s", g_strerror(cause));
    setpgid(workspace->warden, workspace->warden);
    return true;
}

Workspace *workspace_new(guint jobs, GError **error)
{
    g_autoptr(Workspace) workspace = g_new(Workspace, 1);
    *workspace = (Workspace){.warden = -1, .lifeline = -1};
    sem_init(&workspace->processors, 0, jobs);
    if (!start_warden(workspace, error) || !(workspace->folder = temporary_new(error)))
        return NULL;
    GStrv environment = g_environ_setenv(g_get_environ(), "TMPDIR", workspace->folder->path, TRUE);
    environment = g_environ_setenv(environment, "LC_ALL", "C", TRUE);
    // Their words are on the command lines.
    environment = g_environ_unsetenv(environment, "NVCC_PREPEND_FLAGS");
    workspace->environment = g_environ_unsetenv(environment, "NVCC_APPEND_FLAGS");
    return g_steal_pointer(&workspace);
}

void workspace_halt(const Workspace *workspace)
{
    kill(-workspace->warden, SIGKILL);
}

void workspace_free(Workspace *workspace)
{
    if (workspace->warden > 0) {
        workspace_halt(workspace);
        waitpid(workspace->warden, NULL, 0);
    }
    if (workspace->lifeline >= 0)
        close(workspace->lifeline);
    g_clear_pointer(&workspace->folder, temporary_free);
    sem_destroy(&workspace->processors);
    g_strfreev(workspace->environment);
    g_free(workspace);
}

char *workspace_folder(Workspace *workspace, GError **error)
{
    g_autofree char *path = g_strdup_printf("%s/%d", workspace->folder->path, g_atomic_int_add(&workspace->folders, 1));
    if (mkdir(path, 0700) == 0)
        return g_steal_pointer(&path);
    fail_to_write(temporary_root(), g_strerror(errno), error);
    return NULL;
}

static void join_warden(gpointer data)
{
    const Workspace *workspace = data;
    setpgid(0, workspace->warden);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(STDOUT_FILENO, STDERR_FILENO);
}

bool workspace_run(Workspace *workspace, const char *folder, char **argv, GString *log)
{
    g_autofree char *printed = NULL;
    g_autoptr(GError) error = NULL;
    int status = 0;
    while (sem_wait(&workspace->processors) != 0)
        ;
    const bool ran = g_spawn_sync(folder, argv, workspace->environment, G_SPAWN_DEFAULT, join_warden, workspace,
                                  &printed, NULL, &status, &error);
    sem_post(&workspace->processors);
    g_string_append(log, printed ? printed : "");
    if (!ran)
        g_string_append_printf(log, "error: %s\n", error->message);
    else if (WIFSIGNALED(status))
        g_string_append_printf(log, "error: '%s' was ended by signal %d\n", argv[0], WTERMSIG(status));
    return ran && status == 0;
}

bool workspace_start(Workspace *workspace, char **argv, GPid *pid, int *output, GError **error)
{
    return g_spawn_async_with_pipes(NULL, argv, workspace->environment, G_SPAWN_DO_NOT_REAP_CHILD, join_warden,
                                    workspace, pid, NULL, output, NULL, error);
}
