#include "bench/compile/command_line.h"

#include "bench/compile/workspace.h"
#include "bench/compile/wrapper.h"

#include <string.h>

#define COMPILE_FILE "%s/compile.options"
#define LINK_FILE "%s/link.options"

// The flags that take a path, with the host compiler's spelling.
static const struct {
    const char *const *names;
    const char *host_name;
    bool links;
} path_flags[] = {
    {(const char *const[]){"-I", "--include-path", NULL}, "-I", false},
    {(const char *const[]){"-isystem", "--system-include", NULL}, "-isystem", false},
    {(const char *const[]){"-include", "--pre-include", NULL}, "-include", false},
    {library_folder_flags, "-L", true},
};

static const struct {
    const char *words; // Between spaces.
    bool preprocesses, links;
} steps[] = {
    [STEP_PTX] = {"-ptx -D" ABOUT_MACRO, true, false},
    [STEP_CUBIN] = {"-cubin -Xptxas=-v", false, false},
    [STEP_RELOCATABLE] = {"-fatbin -Xptxas=-v", false, false},
    [STEP_LTO] = {"-fatbin", true, false},
    [STEP_LINK] = {"-dlink -cubin", false, true},
    [STEP_LINK_PTX] = {"-dlink -cubin -Xnvlink=-emit-ptx", false, true},
    // Without -fno-gnu-unique, two shared objects share their templates' statics, CUB's caches among them. Sections
    // let the linker drop a source's main, with whatever only that needs.
    [STEP_OBJECT] = {"-c -Xptxas=-v -Xcompiler=-O2,-fPIC,-fvisibility=hidden,-ffunction-sections,-fdata-sections", true,
                     false},
    [STEP_SHARED] = {"-shared -cudart=static -Xcompiler=-fPIC -Xlinker=--no-undefined,--gc-sections,--strip-all "
                     "-Xlinker=--exclude-libs=ALL",
                     false, true},
};

static char *gencode(Arch arch, const char *code_pattern)
{
    g_autofree char *name = arch_name((Arch){arch.cc, arch.suffix, true, true});
    GString *flag = g_string_new("-gencode=arch=compute_#,code=");
    g_string_replace(g_string_append(flag, code_pattern), "#", name, 0);
    return g_string_free(flag, FALSE);
}

char *arch_gencode(Arch arch)
{
    return gencode(arch, !arch.ptx ? "sm_#" : !arch.real ? "compute_#" : "[sm_#,compute_#]");
}

static char *step_gencode(const Recipe *recipe, BuildStep step)
{
    if (step == STEP_LTO || (step == STEP_OBJECT && recipe->lto))
        return gencode(recipe->arch, "lto_#");
    if (step == STEP_OBJECT || step == STEP_SHARED)
        return arch_gencode(recipe->arch);
    return gencode(recipe->arch, step == STEP_PTX ? "compute_#" : "sm_#");
}

static void add_taken(GStrvBuilder *argv, char *word)
{
    g_strv_builder_add(argv, word);
    g_free(word);
}

void options_file_add(GString *file, const char *option, const char *path)
{
    g_autoptr(GString) word = g_string_new(path);
    g_string_replace(word, "\\", "\\\\", 0);
    g_string_replace(word, "\"", "\\\"", 0);
    g_string_append_printf(file, "%s\"%s\"\n", option, word->str);
}

// If the flag at `*index` has a path that nvcc would mangle, moves to its last argument and returns its row; else -1.
static int odd_path_flag(const Order *order, guint *index, const char **path)
{
    for (int row = 0; row < (int)G_N_ELEMENTS(path_flags); row++) {
        guint last = *index;
        *path = flag_value(order->flags, &last, path_flags[row].names);
        if (!*path || path_is_plain(*path))
            continue;
        g_autofree char *whole = g_canonicalize_filename(*path, order->recipe->folder);
        if (g_file_test(whole, G_FILE_TEST_EXISTS)) {
            *index = last;
            return row;
        }
    }
    return -1;
}

// __FILE__ would put the checkout's path in the code, through any assert.
static void hide_folder(GString *file, const char *folder)
{
    g_autofree char *map = g_strconcat(folder, "/=", NULL);
    options_file_add(file, "-fmacro-prefix-map=", map);
}

bool command_files_write(const Site *site, GError **error)
{
    const Order *order = site->order;
    const Recipe *recipe = order->recipe;
    g_autoptr(GString) compile =
        g_string_new(strstr(order->toolchain->host_version, "clang") ? "" : "-fno-gnu-unique\n");
    g_autoptr(GString) link = g_string_new(NULL);
    hide_folder(compile, site->folder);
    hide_folder(compile, recipe->folder);
    for (guint i = 0; i < recipe->includes->len; i++) {
        hide_folder(compile, recipe->includes->pdata[i]);
        if (!path_is_plain(recipe->includes->pdata[i]))
            options_file_add(compile, "-I", recipe->includes->pdata[i]);
    }
    for (guint i = 0; i < recipe->sources->len; i++) {
        g_autofree char *folder = g_path_get_dirname(recipe->sources->pdata[i]);
        if (g_path_is_absolute(folder))
            hide_folder(compile, folder);
    }
    for (guint i = 0; i < order->flags->len; i++) {
        const char *path = NULL;
        const int row = odd_path_flag(order, &i, &path);
        if (row >= 0)
            options_file_add(path_flags[row].links ? link : compile, path_flags[row].host_name, path);
    }
    g_autoptr(GPtrArray) folders = order_paths(order, library_folder_flags);
    for (char **folder = order->toolchain->library_folders; *folder; folder++)
        g_ptr_array_add(folders, g_canonicalize_filename(*folder, "/"));
    for (guint i = 0; i < folders->len; i++)
        options_file_add(link, "-Xlinker -rpath=", folders->pdata[i]);

    g_autofree char *compile_path = g_strdup_printf(COMPILE_FILE, site->folder);
    g_autofree char *link_path = g_strdup_printf(LINK_FILE, site->folder);
    return work_file_write(compile_path, compile->str, error) && work_file_write(link_path, link->str, error);
}

static void add_own_flags(GStrvBuilder *argv, const Order *order, bool links)
{
    for (guint i = 0; i < order->flags->len; i++) {
        const char *text = g_array_index(order->flags, Flag, i).text, *path = NULL;
        const bool linked = text[0] != '-' && (g_str_has_suffix(text, ".a") || g_str_has_suffix(text, ".o") ||
                                               g_str_has_suffix(text, ".so"));
        if (odd_path_flag(order, &i, &path) < 0 && (links || !linked))
            g_strv_builder_add(argv, text);
    }
}

static void add_link_flags(GStrvBuilder *argv, const Site *site, BuildStep step)
{
    const Recipe *recipe = site->order->recipe;
    // No host code tells the linker which kernels are used. Without -opt it would forget -ftz and -fmad.
    if (recipe->lto)
        g_strv_builder_add_many(argv, "-dlto", "-Xptxas=-v", "-Xnvlink=-Xnvvm=-opt=3", NULL);
    if (step != STEP_SHARED)
        g_strv_builder_add(argv, "-Xnvlink=-ignore-host-info");
    else if (!site->separable)
        g_strv_builder_add(argv, "-nodlink");
    if (step == STEP_SHARED)
        add_taken(argv, g_strdup_printf("-Xcompiler=@" LINK_FILE, site->folder));
}

GStrv command_line(const Site *site, BuildStep step, const char *const *inputs, const char *output)
{
    const Order *order = site->order;
    const Recipe *recipe = order->recipe;
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
    g_auto(GStrv) words = g_strsplit(steps[step].words, " ", -1);
    g_strv_builder_add(argv, steps[step].links ? site->nvcc : order->toolchain->nvcc);
    g_strv_builder_addv(argv, (const char **)words);
    add_taken(argv, step_gencode(recipe, step));
    if (order->toolchain->host_is_chosen)
        g_strv_builder_add_many(argv, "-ccbin", order->toolchain->host, NULL);
    if (site->separable && !steps[step].links)
        g_strv_builder_add(argv, "-rdc=true");
    if (recipe->debug)
        g_strv_builder_add(argv, "-G");
    if (recipe->kind == RECIPE_FORMULAS)
        g_strv_builder_add(argv, "--expt-relaxed-constexpr");
    if (steps[step].preprocesses || step == STEP_SHARED)
        g_strv_builder_add_many(argv, "--keep", "--keep-dir", site->folder, NULL);
    if (steps[step].preprocesses)
        add_taken(argv, g_strdup_printf("-Xcompiler=@" COMPILE_FILE, site->folder));
    for (guint i = 0; steps[step].preprocesses && i < recipe->includes->len; i++)
        if (path_is_plain(recipe->includes->pdata[i]))
            add_taken(argv, g_strconcat("-I", recipe->includes->pdata[i], NULL));
    if (steps[step].links)
        add_link_flags(argv, site, step);
    // A library has to follow the objects that need it.
    g_strv_builder_addv(argv, (const char **)inputs);
    add_own_flags(argv, order, steps[step].links);
    for (guint i = 0; steps[step].links && i < recipe->libraries->len; i++)
        add_taken(argv, g_strconcat("-l", recipe->libraries->pdata[i], NULL));
    if (step == STEP_SHARED)
        g_strv_builder_add_many(argv, "-lstdc++", "-lm", NULL);
    g_strv_builder_add_many(argv, "-o", output, NULL);
    return g_strv_builder_end(argv);
}

const char *command_hazard(const char *const *argv)
{
    for (; *argv; argv++)
        if (strchr(*argv, '`') || strstr(*argv, "$("))
            return *argv;
    return NULL;
}
