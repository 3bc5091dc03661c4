// The manual, as a man page and as Markdown.
#include "bench/cli/manual/manual.h"
#include "bench/cli/print/help.h"

#include <string.h>

// How a language spells the parts of a page. A % stands for the text.
typedef struct {
    const char *section, *subsection, *paragraph, *code;
    const char *list; // Begins a list of terms, with their heading.
    const char *term, *meaning;
    const char *const *escapes; // Pairs of a character and its spelling in prose. Ends with NULL.
    bool escapes_code;
} Markup;

typedef struct {
    GString *out;
    const Markup *markup;
} Page;

static const Markup man = {
    .section = ".SH %\n",
    .subsection = ".SS %\n",
    .paragraph = ".PP\n\\&%\n",
    .code = ".PP\n.RS\n.EX\n%\n.EE\n.RE\n",
    .list = "",
    .term = ".TP\n\\fB%\\fR\n",
    .meaning = "\\&%\n",
    .escapes = (const char *const[]){"\\", "\\e", "-", "\\-", "'", "\\(aq", NULL},
    .escapes_code = true,
};

static const Markup markdown = {
    .section = "\n## %\n",
    .subsection = "\n### %\n",
    .paragraph = "\n%\n",
    .code = "\n```\n%\n```\n",
    .list = "\n| % | Meaning |\n|---|---|\n",
    .term = "| `%` ",
    .meaning = "| % |\n",
    .escapes = (const char *const[]){"\\", "\\\\", "|", "\\|", "*", "\\*", "<", "\\<", NULL},
};

static const char *const status_meanings[STATUS_COUNT] = {
    [STATUS_BUILT] = "Compiled, and not yet measured",
    [STATUS_OK] = "Measured, and no check failed",
    [STATUS_PRUNED] = "Dropped by a search as slower than the best",
    [STATUS_INFEASIBLE] = "This GPU cannot launch it. Fails the run only if that holds for all of a bench",
    [STATUS_BUILD_FAILED] = "The compiler refused it. Fails the run",
    [STATUS_CRASHED] = "It faulted on the GPU. Fails the run",
    [STATUS_TIMEOUT] = "A launch outlasted the suite's timeout. Fails the run",
    [STATUS_WRONG] = "Its answer failed a check. Fails the run",
};

static const struct {
    const char *name, *meaning;
} variables[] = {
    {"CUBENCH_CACHE", "The compile cache's folder (default: cubench in XDG_CACHE_HOME, or in ~/.cache). It may be "
                      "deleted between runs"},
    {"CUBENCH_WORKER", "The path of cubench-worker (default: beside cubench, or in ../libexec/cubench)"},
    {"CUDACXX, PATH, CUDA_HOME, CUDA_PATH", "Where nvcc is looked for, in this order, unless the suite names it; then "
                                            "/usr/local/cuda"},
    {"CUDAHOSTCXX, NVCC_CCBIN", "The host compiler, unless the suite names it"},
    {"NVCC_PREPEND_FLAGS, NVCC_APPEND_FLAGS", "Flags that nvcc adds itself. They are part of the cache's key"},
    {"CUDA_VISIBLE_DEVICES", "The GPUs that --device counts"},
    {"NO_COLOR", "Turns colour off. Only a terminal ever gets colour"},
};

static void put(const Page *page, const char *form, const char *text)
{
    const Markup *markup = page->markup;
    const char *gap = strchr(form, '%');
    if (!gap)
        return;
    g_autoptr(GString) escaped = g_string_new(text);
    if (markup->escapes_code || (form != markup->code && form != markup->term))
        for (const char *const *escape = markup->escapes; *escape; escape += 2)
            g_string_replace(escaped, escape[0], escape[1], 0);
    g_string_append_printf(page->out, "%.*s%s%s", (int)(gap - form), form, escaped->str, gap + 1);
}

static void put_entry(const Page *page, const char *term, const char *meaning)
{
    put(page, page->markup->term, term);
    put(page, page->markup->meaning, meaning);
}

static void put_command(const Page *page, const Command *command)
{
    const Markup *markup = page->markup;
    g_autofree char *usage = command_usage(command);
    g_autofree char *description = g_strconcat(command->summary, command->details ? ". " : ".", command->details, NULL);
    put(page, markup->subsection, command->name);
    put(page, markup->code, usage);
    put(page, markup->paragraph, description);
    if (*command->options)
        put(page, markup->list, "Option");
    for (const OptionId *id = command->options; *id; id++) {
        g_autofree char *spelling = option_spelling(&option_table[*id]);
        put_entry(page, spelling, option_table[*id].help);
    }
    if (command->example) {
        g_autofree char *example = g_strconcat("cubench ", command->example, NULL);
        put(page, markup->paragraph, "For example:");
        put(page, markup->code, example);
    }
}

static void put_body(const Page *page)
{
    const Markup *markup = page->markup;
    put(page, markup->paragraph,
        "Results go to standard output; progress and messages go to standard error. A run is saved in runs/, and a "
        "command that is given no results file takes the newest there. No file is replaced without --force.");
    put(page, markup->paragraph,
        "A results file holds machine code, so running one is running a program: run only files that you trust. "
        "Commands that only read a file execute nothing of it.");

    put(page, markup->section, "Commands");
    for (const Command *const *command = commands; *command; command++)
        put_command(page, *command);

    put(page, markup->section, "Exit codes");
    put(page, markup->list, "Code");
    for (size_t code = 0; code < G_N_ELEMENTS(exit_code_meanings); code++)
        put_entry(page, (const char[]){(char)('0' + code), '\0'}, exit_code_meanings[code]);

    put(page, markup->section, "Statuses of a point");
    put(page, markup->list, "Status");
    for (size_t status = 0; status < STATUS_COUNT; status++)
        put_entry(page, status_names[status], status_meanings[status]);

    put(page, markup->section, "Environment");
    put(page, markup->list, "Variable");
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        put_entry(page, variables[i].name, variables[i].meaning);
}

void manual_man(GString *out)
{
    g_string_append(out, ".TH CUBENCH 1 \"\" \"cubench " CUBENCH_VERSION "\"\n"
                         ".nr HY 0\n.nh\n.ad l\n"
                         ".SH Name\ncubench \\- benchmark harness for CUDA kernels\n"
                         ".SH Synopsis\n.B cubench\nCOMMAND [ARGUMENTS] [OPTIONS]\n"
                         ".SH Description\n");
    put_body(&(Page){out, &man});
}

void manual_markdown(GString *out)
{
    g_string_append(out, "<!-- Generated from bench/cli by the build target cubench_docs. -->\n"
                         "# The command line\n");
    put_body(&(Page){out, &markdown});
}
