#include "bench/cli/steps/git.h"

#include "bench/suite/nvcc_line.h"
#include "results/error.h"

#include <stdio.h>
#include <string.h>

// Where git runs.
typedef struct {
    const char *folder;
    const char *index; // In place of the repository's own, or NULL.
} Place;

// Runs git with `arguments`, which end with NULL. Returns what it printed, without the last newline.
static char *git_run(Place place, const char *const *arguments, GError **error)
{
    // With these, git takes no lock, runs no hook, and writes no second index or sparse tree.
    static const char *const start[] = {"git", "--no-optional-locks",  "-c", "core.hooksPath=/dev/null",
                                        "-c",  "core.fsmonitor=",      "-c", "core.splitIndex=false",
                                        "-c",  "core.quotePath=false", "-C", NULL};
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)start);
    g_strv_builder_add(builder, place.folder);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) argv = g_strv_builder_end(builder);

    // A hook that starts cubench sets these, for a repository that need not be the suite's.
    g_auto(GStrv) environment = g_environ_unsetenv(g_environ_unsetenv(g_get_environ(), "GIT_DIR"), "GIT_WORK_TREE");
    environment = place.index ? g_environ_setenv(environment, "GIT_INDEX_FILE", place.index, TRUE)
                              : g_environ_unsetenv(environment, "GIT_INDEX_FILE");
    g_autofree char *out = NULL;
    g_autofree char *err = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, argv, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, &err, &status, NULL)) {
        fail_with(error, EXIT_MACHINE, "cannot run 'git'; install it, or give --against a results file");
        return NULL;
    }
    if (status) {
        fail_with(error, EXIT_BAD_INPUT, "git failed in '%s': %s", place.folder, g_strchomp(err));
        return NULL;
    }
    if (g_str_has_suffix(out, "\n"))
        out[strlen(out) - 1] = '\0';
    return g_steal_pointer(&out);
}

#define GIT(place, error, ...) git_run(place, (const char *const[]){__VA_ARGS__, NULL}, error)

struct GitQuery {
    GThread *thread; // Returns git's output; NULL once joined.
};

static gpointer ask_status(gpointer data)
{
    g_autofree char *folder = data;
    return GIT(((Place){folder, NULL}), NULL, "status", "--porcelain=v2", "--branch", "--no-ahead-behind",
               "--untracked-files=no", "--no-renames");
}

GitQuery *git_query_start(const char *suite_path)
{
    GitQuery *query = g_new(GitQuery, 1);
    query->thread = g_thread_new("git", ask_status, g_path_get_dirname(suite_path));
    return query;
}

void git_query_finish(GitQuery *query, Run *run)
{
    g_autofree char *status = g_thread_join(g_steal_pointer(&query->thread));
    // Headers start with '#', and every other line is a change. Before the first commit, the id is "(initial)".
    static const char header[] = "# branch.oid ";
    g_auto(GStrv) lines = g_strsplit(status ? status : "", "\n", -1);
    bool dirty = false;
    for (GStrv line = lines; *line; line++) {
        if (g_str_has_prefix(*line, header) && g_ascii_isxdigit((*line)[strlen(header)]))
            run->git_commit = run_text(run, *line + strlen(header));
        dirty = dirty || **line != '#';
    }
    if (status && run->git_commit)
        run->git_dirty = dirty;
}

void git_query_free(GitQuery *query)
{
    if (query->thread)
        g_free(g_thread_join(query->thread));
    g_free(query);
}

static bool lay_out(Place repository, const char *commit, const char *target, GError **error);

// `entry` is a line of ls-tree: "160000 commit HASH\tPATH". A submodule that is not at hand stays empty, and the
// compiler names what it misses.
static bool lay_out_submodule(Place repository, const char *entry, const char *target, GError **error)
{
    static const char gitlink[] = "160000 commit ";
    if (!g_str_has_prefix(entry, gitlink))
        return true;
    g_auto(GStrv) fields = g_strsplit(entry + strlen(gitlink), "\t", 2);
    g_autofree char *folder = g_build_filename(repository.folder, fields[1], NULL);
    g_autofree char *marker = g_build_filename(folder, ".git", NULL);
    g_autofree char *subtarget = g_build_filename(target, fields[1], NULL);
    const Place submodule = {folder, repository.index};
    g_autofree char *found =
        g_file_test(marker, G_FILE_TEST_EXISTS) ? GIT(submodule, NULL, "cat-file", "-e", fields[0]) : NULL;
    return !found || lay_out(submodule, fields[0], subtarget, error);
}

// Through an index of its own, since an archive would leave out what .gitattributes marks as export-ignore.
static bool lay_out(Place repository, const char *commit, const char *target, GError **error)
{
    g_autofree char *prefix = g_strconcat("--prefix=", target, "/", NULL);
    remove(repository.index);
    g_autofree char *read = GIT(repository, error, "-c", "core.sparseCheckout=false", "read-tree", commit);
    g_autofree char *written =
        read ? GIT(repository, error, "-c", "core.sparseCheckout=false", "checkout-index", "--all", prefix) : NULL;
    g_autofree char *folders = written ? GIT(repository, error, "ls-tree", "-r", "-d", commit) : NULL;
    if (!folders)
        return false;
    for (char *rest = folders; rest;)
        if (!lay_out_submodule(repository, strsep(&rest, "\n"), target, error))
            return false;
    return true;
}

static char *resolve(Place repository, const char *ref, GError **error)
{
    g_autofree char *spelling = g_strconcat(ref, "^{commit}", NULL);
    char *commit = GIT(repository, NULL, "rev-parse", "--verify", "--quiet", spelling);
    if (commit && g_ascii_isxdigit(*commit))
        return commit;
    g_free(commit);
    g_autofree char *shallow = GIT(repository, NULL, "rev-parse", "--is-shallow-repository");
    if (g_strcmp0(shallow, "true") == 0)
        fail_with(error, EXIT_BAD_INPUT,
                  "the shallow clone '%s' has no commit '%s'; fetch it, or run 'git fetch --unshallow' (on GitHub "
                  "Actions, check out with 'fetch-depth: 0'; on GitLab, set 'GIT_DEPTH: 0')",
                  repository.folder, ref);
    else
        fail_with(error, EXIT_BAD_INPUT, "the repository '%s' has no commit '%s'; check the name, or fetch it",
                  repository.folder, ref);
    return NULL;
}

static bool fill_tree(GitTree *tree, const char *suite_path, const char *ref, GError **error)
{
    if (!*ref || *ref == '-')
        return fail_with(error, EXIT_BAD_INPUT, "'git:%s' names no commit; write it like 'git:main' or 'git:HEAD~1'",
                         ref);
    g_autofree char *suite_folder = g_path_get_dirname(suite_path);
    g_autofree char *top = GIT(((Place){suite_folder, NULL}), error, "rev-parse", "--show-toplevel");
    g_autofree char *prefix = top ? GIT(((Place){suite_folder, NULL}), error, "rev-parse", "--show-prefix") : NULL;
    if (!prefix) {
        g_prefix_error(error, "'git:%s' needs the suite's repository: ", ref);
        return false;
    }
    if (!(tree->commit = resolve((Place){top, NULL}, ref, error)))
        return false;
    if (!(tree->folder = temporary_new(error)))
        return false;
    g_autofree char *folder = real_path_from(".", tree->folder->path);
    g_autofree char *index = g_build_filename(folder, "index", NULL);
    const char *target = tree->copy = g_build_filename(folder, "tree", NULL);
    tree->checkout = g_strdup(top);
    g_autofree char *name = g_path_get_basename(suite_path);
    tree->suite_path = g_build_filename(target, prefix, name, NULL);
    return lay_out((Place){top, index}, tree->commit, target, error) &&
           (g_file_test(tree->suite_path, G_FILE_TEST_IS_REGULAR) ||
            fail_with(error, EXIT_BAD_INPUT,
                      "commit '%s' has no suite '%s%s'; choose a commit that has it, or give --against a results file",
                      ref, prefix, name));
}

GitTree *git_tree_new(const char *suite_path, const char *ref, GError **error)
{
    g_autoptr(GitTree) tree = g_new0(GitTree, 1);
    return fill_tree(tree, suite_path, ref, error) ? g_steal_pointer(&tree) : NULL;
}

void git_tree_free(GitTree *tree)
{
    g_clear_pointer(&tree->folder, temporary_free);
    g_free(tree->commit);
    g_free(tree->suite_path);
    g_free(tree->copy);
    g_free(tree->checkout);
    g_free(tree);
}
