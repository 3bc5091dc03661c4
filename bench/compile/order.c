#include "bench/compile/order.h"

#include "bench/compile/command_line.h"
#include "bench/compile/wrapper.h"

#include <string.h>

const char *const include_flags[] = {"-I", "--include-path", "-isystem", "--system-include", NULL};
const char *const library_folder_flags[] = {"-L", "--library-path", NULL};
const char *const library_flags[] = {"-l", "--library", NULL};

// What nvcc and the host compiler read from the environment. The first two hold flags for nvcc's own steps.
static const char *const variables[] = {"PTXAS_FLAGS",   "CUDAFE_FLAGS",       "INCLUDES",     "SYSTEM_INCLUDES",
                                        "LIBRARIES",     "CPLUS_INCLUDE_PATH", "CPATH",        "LIBRARY_PATH",
                                        "COMPILER_PATH", "GCC_EXEC_PREFIX",    "NVLINK_FLAGS", "OCG_FLAGS"};

static void spell(GString *out, const char *text)
{
    // No suite's text has these two control characters.
    g_string_append_c(text ? g_string_append(out, text) : out, text ? '\1' : '\2');
}

static void spell_all(GString *out, const GPtrArray *texts)
{
    for (guint i = 0; texts && i < texts->len; i++)
        spell(out, g_ptr_array_index(texts, i));
    g_string_append_c(out, '\3');
}

static void spell_flags(GString *out, const GArray *flags)
{
    for (guint i = 0; i < flags->len; i++)
        spell(out, g_array_index(flags, Flag, i).text);
    g_string_append_c(out, '\3');
}

static void spell_definitions(GString *out, const GArray *definitions)
{
    for (guint i = 0; i < definitions->len; i++) {
        spell(out, g_array_index(definitions, Definition, i).name);
        spell(out, g_array_index(definitions, Definition, i).value);
    }
    g_string_append_c(out, '\3');
}

static char digit(unsigned value)
{
    return (char)('0' + value);
}

void recipe_spell(const Recipe *recipe, Purpose purpose, GString *out)
{
    const Arch *arch = &recipe->arch;
    const unsigned cc = (unsigned)arch->cc;
    const char settings[] = {digit(purpose),     digit(recipe->kind),  digit(recipe->separable),
                             digit(recipe->lto), digit(recipe->debug), digit(arch->real),
                             digit(arch->ptx),   digit(cc / 100),      digit(cc / 10 % 10),
                             digit(cc % 10),     arch->suffix,         '\0'};
    const char *const texts[] = {settings,      recipe->folder, recipe->nvcc, recipe->host_compiler,
                                 recipe->setup, recipe->call};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        spell(out, texts[i]);
    spell_all(out, recipe->sources);
    spell_all(out, recipe->includes);
    spell_all(out, recipe->libraries);
    spell_all(out, recipe->symbols);
    spell_flags(out, recipe->flags);
    spell_definitions(out, recipe->defines);
    spell_definitions(out, recipe->constants);
    for (guint i = 0; i < recipe->entries->len; i++) {
        spell(out, g_array_index(recipe->entries, Entry, i).kernel);
        spell_all(out, g_array_index(recipe->entries, Entry, i).structs);
    }
    for (guint i = 0; i < recipe->bindings->len; i++) {
        const Binding *binding = &g_array_index(recipe->bindings, Binding, i);
        spell(out, binding->name);
        spell(out, binding->type);
        spell(out, binding->value);
    }
    for (guint i = 0; i < recipe->formulas->len; i++) {
        const Formula *formula = &g_array_index(recipe->formulas, Formula, i);
        g_string_append_c(g_string_append_c(g_string_append_c(out, '\3'), digit(formula->kind)),
                          digit(formula->is_float));
        spell(out, formula->buffer);
        spell(out, formula->type);
        spell(out, formula->code);
    }
}

const char *flag_value(const GArray *flags, guint *index, const char *const *names)
{
    const char *text = g_array_index(flags, Flag, *index).text;
    // These begin as -l does.
    if (g_strv_contains((const char *const[]){"-lineinfo", "-lib", "-link", "-lto", "-ltoir", NULL}, text))
        return NULL;
    for (; *names; names++) {
        if (!g_str_has_prefix(text, *names))
            continue;
        const char *rest = text + strlen(*names);
        if (!*rest && *index + 1 < flags->len)
            return g_array_index(flags, Flag, ++*index).text;
        if (*rest == '=' || (*rest && strlen(*names) == 2))
            return rest + (*rest == '=');
    }
    return NULL;
}

// nvcc would add these to every build. They are put on the command line so that a truth can go without some.
static void add_environment_flags(Order *order, const char *variable)
{
    g_auto(GStrv) words = NULL;
    if (!g_getenv(variable) || !g_shell_parse_argv(g_getenv(variable), NULL, &words, NULL))
        return;
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (char **word = words; *word; word++)
        g_ptr_array_add(all, *word);
    g_autoptr(GPtrArray) kept = order->purpose == PURPOSE_WORK ? g_ptr_array_ref(all) : without_loosening(all);
    for (guint i = 0; i < kept->len; i++) {
        const Flag flag = {g_string_chunk_insert(order->recipe->texts, g_ptr_array_index(kept, i)), variable};
        g_array_append_val(order->flags, flag);
    }
}

Order order_new(Recipe *recipe, Purpose purpose)
{
    Order order = {.recipe = recipe,
                   .purpose = purpose,
                   .flags = g_array_new(FALSE, FALSE, sizeof(Flag)),
                   .host_compiler = recipe->host_compiler,
                   .host_origin = recipe->host_compiler ? recipe->origins.host_compiler : NULL};
    add_environment_flags(&order, "NVCC_PREPEND_FLAGS");
    g_array_append_vals(order.flags, recipe->flags->data, recipe->flags->len);
    add_environment_flags(&order, "NVCC_APPEND_FLAGS");
    for (guint i = 0; i < order.flags->len;) {
        guint last = i;
        const char *host = flag_value(order.flags, &last, (const char *const[]){"-ccbin", "--compiler-bindir", NULL});
        if (!host) {
            i++;
            continue;
        }
        // The environment's choice is only a default.
        if (!recipe->host_compiler || !g_str_has_prefix(g_array_index(order.flags, Flag, i).origin, "NVCC_")) {
            g_autofree char *path = strchr(host, '/') ? g_canonicalize_filename(host, recipe->folder) : g_strdup(host);
            order.host_compiler = g_string_chunk_insert(recipe->texts, path);
            order.host_origin = g_array_index(order.flags, Flag, i).origin;
        }
        g_array_remove_range(order.flags, i, last - i + 1);
    }
    return order;
}

void order_release(Order *order)
{
    g_array_unref(order->flags);
    recipe_free(order->recipe);
}

char *order_key(const Order *order)
{
    GString *key = g_string_new(order->toolchain->identity);
    recipe_spell(order->recipe, order->purpose, key);
    spell_flags(key, order->flags);
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        spell(key, g_getenv(variables[i]));
    return g_string_free(key, FALSE);
}

bool order_is_shared_object(const Order *order)
{
    return order->recipe->kind == RECIPE_CALL || order->recipe->kind == RECIPE_HOST;
}

GPtrArray *order_paths(const Order *order, const char *const *names)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < order->flags->len; i++) {
        const char *value = flag_value(order->flags, &i, names);
        g_autofree char *path = value ? g_canonicalize_filename(value, order->recipe->folder) : NULL;
        if (!path)
            continue;
        // nvcc takes a list.
        g_auto(GStrv) parts = g_strsplit(value, ",", g_file_test(path, G_FILE_TEST_EXISTS) ? 1 : -1);
        for (char **part = parts; *part; part++)
            g_ptr_array_add(paths, g_canonicalize_filename(*part, order->recipe->folder));
    }
    return paths;
}

static void add_flag(Run *run, Build *build, const char *text, const char *origin)
{
    const Flag flag = {run_text(run, text), run_text(run, origin)};
    g_array_append_val(build->flags, flag);
}

// "separable = on, from suite.cfg:4"
static const char *traced(Run *run, const char *setting, const char *origin)
{
    return origin ? run_printf(run, "%s, from %s", setting, origin) : setting;
}

static void describe_settings(const Order *order, Run *run, Build *build)
{
    const Recipe *recipe = order->recipe;
    const Origins *origins = &recipe->origins;
    g_autofree char *gencode = arch_gencode(recipe->arch);
    add_flag(run, build, gencode, traced(run, run_printf(run, "arch = %s", build->arch), origins->arch));
    if (order->toolchain->host_is_chosen)
        add_flag(run, build, run_printf(run, "-ccbin=%s", order->toolchain->host),
                 traced(run, "the host compiler", order->host_origin ? order->host_origin : toolchain_host_variable()));
    const char *lto = traced(run, "lto = on", origins->lto);
    if (recipe->separable || recipe->lto)
        add_flag(run, build, "-rdc=true", recipe->lto ? lto : traced(run, "separable = on", origins->separable));
    if (recipe->lto)
        add_flag(run, build, "-dlto", lto);
    if (recipe->debug)
        add_flag(run, build, "-G", traced(run, "debug = on", origins->debug));
}

static void describe_words(const Recipe *recipe, const GPtrArray *words, const char *option, const char *key, Run *run,
                           Build *build)
{
    for (guint i = 0; i < words->len; i++)
        add_flag(run, build, run_printf(run, "%s%s", option, (const char *)words->pdata[i]),
                 traced(run, key, g_hash_table_lookup(recipe->origins.words, words->pdata[i])));
}

void order_describe(const Order *order, Run *run, Build *build)
{
    const Recipe *recipe = order->recipe;
    g_autofree char *arch = arch_name(recipe->arch);
    build->arch = run_text(run, arch);
    build->compiler = run_printf(run, "nvcc %s, %s", order->toolchain->nvcc_version, order->toolchain->host_version);
    describe_settings(order, run, build);
    describe_words(recipe, recipe->includes, "-I", "include", run, build);
    for (guint i = 0; i < order->flags->len; i++)
        add_flag(run, build, g_array_index(order->flags, Flag, i).text, g_array_index(order->flags, Flag, i).origin);
    for (size_t i = 0; i < 2; i++)
        if (g_getenv(variables[i]))
            add_flag(run, build, g_getenv(variables[i]), variables[i]);
    for (guint i = 0; i < recipe->defines->len; i++) {
        const Definition *define = &g_array_index(recipe->defines, Definition, i);
        add_flag(run, build, run_printf(run, "-D%s=%s", define->name, define->value),
                 traced(run, run_printf(run, "define %s", define->name), define->origin));
    }
    for (guint i = 0; i < recipe->constants->len; i++) {
        const Definition *constant = &g_array_index(recipe->constants, Definition, i);
        add_flag(run, build, run_printf(run, "constexpr auto %s = %s;", constant->name, constant->value),
                 traced(run, run_printf(run, "const %s", constant->name), constant->origin));
    }
    describe_words(recipe, recipe->libraries, "-l", "libraries", run, build);
    for (guint i = 0; i < recipe->bindings->len; i++)
        if (binding_is_slot(&g_array_index(recipe->bindings, Binding, i)))
            g_ptr_array_add(build->slots, (char *)run_text(run, g_array_index(recipe->bindings, Binding, i).name));
}
