// Where compilers run: a temporary folder, and a limited number of processes that end when cubench does.
#pragma once

#include "results/temporary.h"

typedef struct Workspace Workspace;

Workspace *workspace_new(guint jobs, GError **error);
// Removes the folder.
void workspace_free(Workspace *workspace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workspace, workspace_free)

// Kills the programs that are running.
void workspace_halt(const Workspace *workspace);

// A new empty folder whose path nvcc can be given. The caller frees the path. Any thread may call this.
char *workspace_folder(Workspace *workspace, GError **error);

// Runs a program in `folder` when a processor is free, and adds what it printed to `log`. Returns whether it succeeded.
// Any thread may call this.
bool workspace_run(Workspace *workspace, const char *folder, char **argv, GString *log);

// Starts a program and returns at once. `*output` becomes a pipe with all that it prints. The caller reaps it.
bool workspace_start(Workspace *workspace, char **argv, GPid *pid, int *output, GError **error);

// Fails with EXIT_MACHINE.
bool work_file_write(const char *path, const char *text, GError **error);

// For a compiler that has failed and printed `log`: fails with EXIT_MACHINE if a full disk may be why.
bool work_check_room(const char *log, GError **error);

// The paths in a folder that end in `suffix`, sorted, as a new array that owns them.
GPtrArray *folder_list(const char *folder, const char *suffix);
