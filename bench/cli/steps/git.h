// The repository that holds a suite. Nothing here changes its working tree, index or refs.
#pragma once

#include "results/record.h"
#include "results/temporary.h"

// Asks git for the commit and whether tracked files differ from it, while the caller does other work.
typedef struct GitQuery GitQuery;
GitQuery *git_query_start(const char *suite_path);

// Waits for the answer and records it in the run. With no git, repository or commit, the run stays as it is.
void git_query_finish(GitQuery *query, Run *run);

// Needed whether or not the query was finished.
void git_query_free(GitQuery *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GitQuery, git_query_free)

// A commit's files in a temporary folder.
typedef struct {
    char *commit;          // The full hash.
    char *suite_path;      // The suite's, in the folder.
    char *copy, *checkout; // The real paths of the top of the files, and of the working tree.
    Temporary *folder;
} GitTree;

// Lays out commit `ref` of the suite's repository, with those of its submodules that are at hand.
GitTree *git_tree_new(const char *suite_path, const char *ref, GError **error);

// Removes the folder too.
void git_tree_free(GitTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GitTree, git_tree_free)
