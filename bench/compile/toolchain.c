#include "bench/compile/toolchain.h"

#include "bench/compile/workspace.h"
#include "results/error.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FACTS_FORMAT "(^ay^ay^ay^aay^ay^ay)"
#define HERE_PATTERN "^#\\$ _HERE_=(.*)$"
#define USUAL_FOLDER "/usr/local/cuda"
#define HOST_REMEDY                                                                                                    \
    "name it with 'host_compiler' in the suite or with CUDAHOSTCXX, or in a CMake project with "                       \
    "CMAKE_CUDA_HOST_COMPILER"

void toolchain_free(Toolchain *toolchain)
{
    g_free(toolchain->nvcc);
    g_free(toolchain->host);
    g_free(toolchain->nvcc_version);
    g_free(toolchain->host_version);
    g_free(toolchain->root);
    g_strfreev(toolchain->library_folders);
    g_free(toolchain->targets);
    g_free(toolchain->identity);
    g_free(toolchain);
}

static const char *setting(const char *variable)
{
    const char *value = g_getenv(variable);
    return value && *value ? value : NULL;
}

static char *program_in(const char *folder, const char *name)
{
    g_autofree char *path = folder ? g_build_filename(folder, name, NULL) : NULL;
    return path ? g_find_program_in_path(path) : NULL;
}

static char *find_nvcc(const char *chosen, GError **error)
{
    const char *name = chosen ? chosen : setting("CUDACXX");
    g_autofree char *path = g_find_program_in_path(name ? name : "nvcc");
    if (!path && name) {
        fail_with(error, EXIT_MACHINE, "cannot find '%s', which %s names; give the path of a CUDA Toolkit's nvcc", name,
                  chosen ? "the suite's 'nvcc' or its compilation database" : "CUDACXX");
        return NULL;
    }
    const char *const folders[] = {setting("CUDA_HOME"), setting("CUDA_PATH"), USUAL_FOLDER};
    for (size_t i = 0; !path && i < G_N_ELEMENTS(folders); i++)
        path = program_in(folders[i], "bin/nvcc");
    if (!path) {
        fail_with(error, EXIT_MACHINE,
                  "cannot find nvcc in CUDACXX, PATH, CUDA_HOME, CUDA_PATH or " USUAL_FOLDER "; install the CUDA "
                  "Toolkit, or set CUDACXX to its nvcc");
        return NULL;
    }
    // nvcc looks for its toolkit beside the link that it was started by. A link to another program is a launcher.
    g_autofree char *real = realpath(path, NULL);
    return real && g_str_has_suffix(real, "/nvcc") && g_file_test(path, G_FILE_TEST_IS_SYMLINK)
               ? g_steal_pointer(&real)
               : g_steal_pointer(&path);
}

const char *toolchain_host_variable(void)
{
    // nvcc itself ignores CUDAHOSTCXX.
    return setting("CUDAHOSTCXX") ? "CUDAHOSTCXX" : "NVCC_CCBIN";
}

static bool find_host(Toolchain *toolchain, const char *chosen, GError **error)
{
    const char *name = chosen ? chosen : setting(toolchain_host_variable());
    toolchain->host_is_chosen = name;
    name = name ? name : "gcc";
    const bool folder = strchr(name, '/') && g_file_test(name, G_FILE_TEST_IS_DIR);
    toolchain->host = folder ? program_in(name, "gcc") : g_find_program_in_path(name);
    return toolchain->host ||
           fail_with(error, EXIT_MACHINE,
                     "cannot find the host compiler '%s'; install g++, or another, and " HOST_REMEDY, name);
}

// All that a program printed, or NULL if it did not start. The caller frees it.
static char *words_of(const char *const *argv, bool *succeeded)
{
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", TRUE);
    environment = g_environ_setenv(environment, "TMPDIR", temporary_root(), TRUE);
    g_autofree char *out = NULL, *err = NULL;
    int status = 0;
    const bool ran =
        g_spawn_sync(NULL, (char **)argv, environment, G_SPAWN_DEFAULT, NULL, NULL, &out, &err, &status, NULL);
    if (succeeded)
        *succeeded = ran && status == 0;
    return g_strconcat(ran ? out : "", ran ? err : "", NULL);
}
#define WORDS_OF(succeeded, ...) words_of((const char *const[]){__VA_ARGS__, NULL}, succeeded)

// What the pattern's group takes in each of its matches.
static GStrv matches(const char *text, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *group = g_match_info_fetch(match, 1);
        g_strv_builder_add(found, group);
    }
    return g_strv_builder_end(found);
}

static char *first_match(const char *text, const char *pattern)
{
    g_auto(GStrv) found = matches(text, pattern);
    return g_strdup(found[0]);
}

char *toolkit_program(const char *name, const char *package, GError **error)
{
    char *path = g_find_program_in_path(name);
    if (path)
        return path;
    // What is found as nvcc may be a script in another folder. The real one says where it is before it rejects a file.
    g_autofree char *nvcc = find_nvcc(NULL, NULL);
    g_autofree char *words = nvcc ? WORDS_OF(NULL, nvcc, "--verbose", "none") : NULL;
    g_autofree char *beside = words ? first_match(words, HERE_PATTERN) : NULL;
    g_autofree char *in_bin = g_build_filename("bin", name, NULL);
    const char *const folders[] = {setting("CUDA_HOME"), setting("CUDA_PATH"), USUAL_FOLDER};
    path = program_in(beside, name);
    for (size_t i = 0; !path && i < G_N_ELEMENTS(folders); i++)
        path = program_in(folders[i], in_bin);
    if (!path)
        fail_with(error, EXIT_MACHINE,
                  "cannot find '%s' in PATH, %s, CUDA_HOME, CUDA_PATH or " USUAL_FOLDER "; it comes with the full CUDA "
                  "Toolkit, and as conda-forge's '%s'",
                  name, beside ? beside : "nvcc's folder", package);
    return path;
}

// The programs that do the work, which a launcher or a script at `nvcc` or `host` may hide.
static void identify(Toolchain *toolchain, const char *plan, Ingredients *inputs)
{
    g_autofree char *here = first_match(plan, HERE_PATTERN);
    g_autofree char *front_end = g_strchomp(WORDS_OF(NULL, toolchain->host, "-print-prog-name=cc1plus"));
    g_autofree char *cicc = first_match(plan, "^#\\$ CICC_PATH=(.*)$");
    const char *const programs[][2] = {{toolchain->nvcc, NULL}, {toolchain->host, NULL}, {front_end, NULL},
                                       {here, "nvcc"},          {here, "nvcc.profile"},  {here, "ptxas"},
                                       {here, "nvlink"},        {here, "cudafe++"},      {cicc, "cicc"}};
    GString *identity = g_string_new(NULL);
    g_string_printf(identity, "%s %s", toolchain->nvcc_version, toolchain->host_version);
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
        g_autofree char *path = programs[i][0] ? g_build_filename(programs[i][0], programs[i][1], NULL) : NULL;
        struct stat status;
        if (!path || !g_path_is_absolute(path) || stat(path, &status) != 0)
            continue;
        g_string_append_printf(identity, " %s %jd %jd.%ld", path, (intmax_t)status.st_size,
                               (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
        g_hash_table_add(inputs->files, g_steal_pointer(&path));
    }
    toolchain->identity = g_string_free(identity, FALSE);
}

// Even a dry run writes files, and fails as if the host compiler had.
static bool check_temporary_root(const char *log, GError **error)
{
    g_autoptr(Temporary) folder = temporary_new(error);
    return folder && work_check_room(log, error);
}

static bool ask(Toolchain *toolchain, Ingredients *inputs, GError **error)
{
    g_autofree char *banner = WORDS_OF(NULL, toolchain->nvcc, "--version");
    if (!(toolchain->nvcc_version = first_match(banner, "release .*, V([\\d.]+)")))
        return fail_with(error, EXIT_MACHINE, "'%s' does not answer as nvcc does; set CUDACXX to a CUDA Toolkit's nvcc",
                         toolchain->nvcc);
    g_autofree char *host_banner = WORDS_OF(NULL, toolchain->host, "--version");
    g_autofree char *version = first_match(host_banner, " (\\d+\\.\\d+\\.\\d+)(?:\\s|$)");
    g_autofree char *name = g_path_get_basename(toolchain->host);
    toolchain->host_version = g_strjoin(" ", name, version, NULL);

    bool planned = false;
    g_autofree char *plan =
        WORDS_OF(&planned, toolchain->nvcc, "-ccbin", toolchain->host, "-dryrun", "-E", "-x", "cu", "/dev/null");
    g_autofree char *top = first_match(plan, "^#\\$ TOP=(.*)$");
    if (!planned && !check_temporary_root(plan, error))
        return false;
    if (!planned)
        return fail_with(error, EXIT_MACHINE,
                         "nvcc cannot use the host compiler '%s'; install g++, and " HOST_REMEDY ":\n%s",
                         toolchain->host, g_strchomp(plan));
    toolchain->root = g_canonicalize_filename(top ? top : "/", "/");
    toolchain->library_folders = matches(plan, "\"?-L\"?(/[^\"\\n]*?)(?<!/stubs)(?:\"| |$)");
    g_autofree char *list = WORDS_OF(NULL, toolchain->nvcc, "--list-gpu-code");
    g_auto(GStrv) targets = matches(list, "^sm_(\\d+)$");
    toolchain->targets = g_strjoinv(" ", targets);
    identify(toolchain, plan, inputs);
    return true;
}

Toolchain *toolchain_find(const char *nvcc, const char *host, Cache *cache, GError **error)
{
    g_autoptr(Toolchain) toolchain = g_new0(Toolchain, 1);
    if (!(toolchain->nvcc = find_nvcc(nvcc, error)) || !find_host(toolchain, host, error))
        return NULL;
    // A launcher finds the real program on PATH.
    g_autofree char *key = g_strjoin("\n", "toolchain", toolchain->nvcc, toolchain->host, g_getenv("PATH"), NULL);
    g_autoptr(GVariant) facts = cache ? cache_get(cache, key) : NULL;
    if (facts) {
        g_variant_get(facts, FACTS_FORMAT, &toolchain->nvcc_version, &toolchain->host_version, &toolchain->root,
                      &toolchain->library_folders, &toolchain->targets, &toolchain->identity);
        return g_steal_pointer(&toolchain);
    }
    g_auto(Ingredients) inputs = ingredients_new();
    if (!ask(toolchain, &inputs, error))
        return NULL;
    facts = g_variant_ref_sink(g_variant_new(FACTS_FORMAT, toolchain->nvcc_version, toolchain->host_version,
                                             toolchain->root, toolchain->library_folders, toolchain->targets,
                                             toolchain->identity));
    if (cache)
        cache_put(cache, key, facts, &inputs);
    return g_steal_pointer(&toolchain);
}

bool toolchain_check_log(const Toolchain *toolchain, const char *log, GError **error)
{
    g_autofree char *refusal = first_match(log, "#error -- (unsupported [^!\\n]*![^!\\n]*?)(?:[!.] The nvcc flag|$)");
    if (!refusal && strstr(log, "cannot execute 'cc1plus'"))
        refusal = g_strdup("it has no C++ front end");
    return !refusal || fail_with(error, EXIT_MACHINE,
                                 "nvcc %s does not accept the host compiler %s ('%s'): %s; install a g++ that it "
                                 "accepts, and " HOST_REMEDY,
                                 toolchain->nvcc_version, toolchain->host_version, toolchain->host, refusal);
}

bool toolchain_check_host(const Toolchain *toolchain, GError **error)
{
    bool accepted = false;
    g_autofree char *log =
        WORDS_OF(&accepted, toolchain->nvcc, "-ccbin", toolchain->host, "-M", "-x", "cu", "/dev/null");
    return accepted || (toolchain_check_log(toolchain, log, error) &&
                        fail_with(error, EXIT_MACHINE,
                                  "nvcc fails with the host compiler '%s'; install another, and " HOST_REMEDY ":\n%s",
                                  toolchain->host, g_strchomp(log)));
}

// Links each of a folder's entries into its mirror, unless that has the name already.
static void mirror_folder(const char *root, const char *mirror, const char *name)
{
    g_autofree char *from = g_build_filename(root, name, NULL), *to = g_build_filename(mirror, name, NULL);
    g_autoptr(GPtrArray) entries = folder_list(from, "");
    g_mkdir_with_parents(to, 0700);
    for (guint i = 0; i < entries->len; i++) {
        g_autofree char *link = g_build_filename(to, strrchr(entries->pdata[i], '/'), NULL);
        if (symlink(entries->pdata[i], link) != 0)
            continue;
    }
}

char *toolchain_lto_nvcc(const Toolchain *toolchain, const char *folder)
{
    g_autofree char *expected = g_build_filename(toolchain->root, "nvvm/lib64/libnvvm.so", NULL);
    g_autofree char *library = g_build_filename(toolchain->root, "lib/libnvvm.so.4", NULL);
    if (!g_file_test(library, G_FILE_TEST_EXISTS)) {
        g_free(library);
        library = g_strconcat(expected, ".4", NULL);
    }
    if (g_file_test(expected, G_FILE_TEST_EXISTS) || !g_file_test(library, G_FILE_TEST_EXISTS))
        return g_strdup(toolchain->nvcc);
    g_autofree char *mirror = g_build_filename(folder, "toolkit", NULL);
    static const char *const folders[] = {"nvvm/lib64", "nvvm", "bin", ""};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        mirror_folder(toolchain->root, mirror, folders[i]);
    g_autofree char *link = g_build_filename(mirror, "nvvm/lib64/libnvvm.so", NULL);
    return symlink(library, link) == 0 ? g_build_filename(mirror, "bin/nvcc", NULL) : g_strdup(toolchain->nvcc);
}
