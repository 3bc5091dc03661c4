#include "bench/suite/nvcc_line.h"

#include "bench/suite/syntax.h"
#include "results/error.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_OPTION_FILES = 64 };

typedef enum {
    USE_KEEP,
    USE_ONCE, // The last of several holds.
    USE_DROP,
    USE_MACRO,
    USE_FOLDER,
    USE_FILE,
    USE_FORWARD, // A list of another program's options.
    USE_OPTIONS_FILE,
    USE_HOST_COMPILER,
    USE_ARCH,
    USE_CODE,
    USE_GENCODE,
    USE_SEPARABLE,
    USE_LTO,
    USE_DEBUG,
} Use;

typedef struct {
    const char *spelling; // Ends with `=` if it takes a value, unless that may follow a single letter directly.
    const char *long_name;
    Use use;
} Known;

// nvcc's other options pass as they are.
static const Known known_options[] = {
    {"-D", "define-macro", USE_MACRO},
    {"-U", "undefine-macro", USE_MACRO},
    {"-I", "include-path", USE_FOLDER},
    {"-L", "library-path", USE_FOLDER},
    {"-isystem=", "system-include", USE_FOLDER},
    {"-include=", "pre-include", USE_FILE},
    {"-O", "optimize", USE_ONCE},
    {"-std=", "std", USE_ONCE},
    {"-maxrregcount=", "maxrregcount", USE_ONCE},
    {"-ftz=", "ftz", USE_ONCE},
    {"-fmad=", "fmad", USE_ONCE},
    {"-prec-div=", "prec-div", USE_ONCE},
    {"-prec-sqrt=", "prec-sqrt", USE_ONCE},
    {"-dopt=", "dopt", USE_ONCE},
    {"-Ofc=", "Ofast-compile", USE_ONCE},
    {"-default-stream=", "default-stream", USE_ONCE},
    {"-Xcompiler=", "compiler-options", USE_FORWARD},
    {"-Xptxas=", "ptxas-options", USE_FORWARD},
    {"-Xlinker=", "linker-options", USE_KEEP},
    {"-Xnvlink=", "nvlink-options", USE_KEEP},
    {"-Xcudafe=", "Xcudafe", USE_KEEP},
    {"-Xcicc=", "Xcicc", USE_KEEP},
    {"-Xfatbin=", "Xfatbin", USE_KEEP},
    {"-optf=", "options-file", USE_OPTIONS_FILE},
    {"-ccbin=", "compiler-bindir", USE_HOST_COMPILER},
    {"-arch=", "gpu-architecture", USE_ARCH},
    {"-code=", "gpu-code", USE_CODE},
    {"-gencode=", "generate-code", USE_GENCODE},
    {"-rdc=", "relocatable-device-code", USE_SEPARABLE},
    {"-dc", "device-c", USE_SEPARABLE},
    {"-dlto", "dlink-time-opt", USE_LTO},
    {"-lto", "lto", USE_LTO},
    {"-G", "device-debug", USE_DEBUG},
    // A source that is compiled inside a wrapper has warnings that it has not alone, such as for its renamed main.
    {"-Werror=", "Werror", USE_DROP},
    {"-o=", "output-file", USE_DROP},
    {"-odir=", "output-directory", USE_DROP},
    {"-x=", "x", USE_DROP},
    {"-c", "compile", USE_DROP},
    {"-dw", "device-w", USE_DROP},
    {"-ptx", "ptx", USE_DROP},
    {"-cubin", "cubin", USE_DROP},
    {"-fatbin", "fatbin", USE_DROP},
    {"-shared", "shared", USE_DROP},
    {"-cudart=", "cudart", USE_DROP},
    {"-keep", "keep", USE_DROP},
    {"-keep-dir=", "keep-dir", USE_DROP},
    {"-save-temps", "save-temps", USE_DROP},
    {"-MD", "generate-dependencies-with-compile", USE_DROP},
    {"-MMD", "generate-nonsystem-dependencies-with-compile", USE_DROP},
    {"-MP", "generate-dependency-targets", USE_DROP},
    {"-MF=", "dependency-output", USE_DROP},
    {"-MT=", "dependency-target-name", USE_DROP},
    {"-MQ=", "MQ", USE_DROP},
};

static bool joins_value(const Known *known)
{
    return strlen(known->spelling) == 2 && known->use != USE_DROP && known->use != USE_DEBUG;
}

static bool has_name(const Known *known, const char *name, size_t length)
{
    const char *own = known->spelling + 1;
    return (strcspn(own, "=") == length && strncmp(own, name, length) == 0) ||
           (strlen(known->long_name) == length && strncmp(known->long_name, name, length) == 0);
}

// The option at `*cursor`, which moves to its last argument; NULL if it is not known.
static const Known *read_option(const char *const **cursor, const char **value)
{
    const char *word = **cursor;
    const char *name = word + strspn(word, "-");
    const size_t length = strcspn(name, "=");
    const Known *joined = NULL;
    for (const Known *known = known_options; name > word && known < known_options + G_N_ELEMENTS(known_options);
         known++) {
        if (has_name(known, name, length)) {
            const bool takes_value = joins_value(known) || g_str_has_suffix(known->spelling, "=");
            *value = name[length] ? name + length + 1 : takes_value && (*cursor)[1] ? *++*cursor : "";
            return known;
        }
        if (joins_value(known) && g_str_has_prefix(word, known->spelling))
            joined = known;
    }
    *value = joined ? word + 2 : "";
    return joined;
}

static char *setting_of(const Known *known, const char *value)
{
    if (known && known->use == USE_MACRO)
        return g_strdup_printf("-D%.*s", (int)strcspn(value, "=("), value);
    return known && known->use == USE_ONCE ? g_strndup(known->spelling, strcspn(known->spelling, "=")) : NULL;
}

char *nvcc_setting(const char *const *arguments)
{
    const char *value = NULL;
    const Known *known = read_option(&arguments, &value);
    return setting_of(known, value);
}

const char *nvcc_arch_option(const char *const *arguments)
{
    for (; *arguments; arguments++) {
        const char *word = *arguments, *value = NULL;
        const Known *known = read_option(&arguments, &value);
        if (known && (known->use == USE_ARCH || known->use == USE_CODE || known->use == USE_GENCODE))
            return word;
    }
    return NULL;
}

char *real_path_from(const char *folder, const char *path)
{
    g_autofree char *whole = g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(folder, path, NULL);
    char *real = realpath(whole, NULL);
    return real ? real : g_canonicalize_filename(whole, NULL);
}

const char *program_from(Pool *pool, const char *folder, const char *program)
{
    return pool_keep(pool, strchr(program, '/') ? g_canonicalize_filename(program, folder) : g_strdup(program));
}

typedef struct {
    Pool *pool;
    const char *folder;
    NvccLine *line;
    const char *arch, *code; // The values of -arch and -code.
    guint files;
} Reading;

static void add_flag(const Reading *reading, NvccFlagKind kind, const Known *known, const char *value)
{
    const NvccFlag flag = {kind, known->spelling, pool_keep(reading->pool, g_strdup(value)),
                           pool_keep(reading->pool, setting_of(known, value))};
    g_array_append_val(reading->line->flags, flag);
}

// nvcc takes a list. A file that is not there may be one to search the include folders for.
static void add_paths(const Reading *reading, const Known *known, const char *value)
{
    g_autofree char *whole = real_path_from(reading->folder, value);
    g_auto(GStrv) parts = g_strsplit(value, ",", g_file_test(whole, G_FILE_TEST_EXISTS) ? 1 : -1);
    for (char **part = parts; *part; part++) {
        g_autofree char *path = real_path_from(reading->folder, *part);
        if (known->use == USE_FOLDER)
            add_flag(reading, NVCC_FOLDER, known, path);
        else
            add_flag(reading, NVCC_FILE, known, g_file_test(path, G_FILE_TEST_EXISTS) ? path : *part);
    }
}

static void add_forwarded(const Reading *reading, const Known *known, const char *value)
{
    g_autoptr(GRegex) strict =
        g_regex_new("(^|[, ]+)(-Werror(=[^, ]*)?|--warning-as-error|-pedantic-errors)(?=[, ]|$)", G_REGEX_RAW, 0, NULL);
    g_autofree char *rest = g_regex_replace_literal(strict, value, -1, 0, "", 0, NULL);
    const char *options = rest + strspn(rest, ", ");
    if (*options)
        add_flag(reading, NVCC_OPTION, known, options);
}

static void add_arch(NvccLine *line, Arch arch)
{
    for (guint i = 0; i < line->arches->len; i++) {
        Arch *same = &g_array_index(line->arches, Arch, i);
        if (same->cc == arch.cc && same->suffix == arch.suffix) {
            same->real |= arch.real;
            same->ptx |= arch.ptx;
            return;
        }
    }
    g_array_append_val(line->arches, arch);
}

// "[compute_90,sm_90]", or one of them. As -arch alone, "sm_90" stands for both.
static void add_codes(NvccLine *line, const char *codes, bool with_ptx)
{
    g_auto(GStrv) words = g_strsplit_set(codes, "[],\" ", -1);
    for (char **word = words; *word; word++) {
        const bool lto = g_str_has_prefix(*word, "lto_");
        Arch arch = {0};
        if (!arch_parse(*word + (lto ? strlen("lto_") : 0), &arch))
            continue;
        arch.ptx = with_ptx || !arch.real;
        line->lto |= lto;
        add_arch(line, arch);
    }
}

static bool read_arguments(Reading *reading, const char *const *arguments, GError **error);

static bool read_options_file(Reading *reading, const char *name, GError **error)
{
    g_autofree char *path = real_path_from(reading->folder, name);
    g_autofree char *text = NULL;
    g_auto(GStrv) words = NULL;
    if (++reading->files > MOST_OPTION_FILES)
        return fail_with(error, EXIT_BAD_INPUT, "'%s' is past the limit of %d files of options; does it name itself?",
                         path, MOST_OPTION_FILES);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &text, NULL, NULL))
        return fail_with(error, EXIT_BAD_INPUT, "cannot read the file of options '%s'; configure the project again",
                         path);
    if (*g_strstrip(g_strdelimit(text, "\r", ' ')) && !g_shell_parse_argv(text, NULL, &words, NULL))
        return fail_with(error, EXIT_BAD_INPUT, "the file of options '%s' has a quote that is not closed", path);
    return !words || read_arguments(reading, (const char *const *)words, error);
}

static void apply(Reading *reading, const Known *known, const char *value)
{
    NvccLine *line = reading->line;
    const char *codes = strstr(value, "code=");
    switch (known->use) {
    case USE_KEEP:
    case USE_ONCE:
    case USE_MACRO:
        add_flag(reading, known->use == USE_MACRO ? NVCC_MACRO : NVCC_OPTION, known, value);
        break;
    case USE_FOLDER:
    case USE_FILE:
        add_paths(reading, known, value);
        break;
    case USE_FORWARD:
        add_forwarded(reading, known, value);
        break;
    case USE_HOST_COMPILER:
        line->host_compiler = program_from(reading->pool, reading->folder, value);
        break;
    case USE_ARCH:
    case USE_CODE:
        *(known->use == USE_ARCH ? &reading->arch : &reading->code) = pool_keep(reading->pool, g_strdup(value));
        break;
    case USE_GENCODE:
        add_codes(line, codes ? codes + strlen("code=") : "", false);
        break;
    case USE_SEPARABLE:
        line->separable = !g_str_equal(value, "false");
        break;
    case USE_LTO:
    case USE_DEBUG:
        *(known->use == USE_LTO ? &line->lto : &line->debug) = true;
        break;
    case USE_OPTIONS_FILE:
    case USE_DROP:
        break;
    }
}

static bool is_input(const Reading *reading, const char *word)
{
    g_autofree char *path = real_path_from(reading->folder, word);
    return *word != '-' && (g_regex_match_simple("\\.(cu|c|cc|cpp|cxx|o)$", word, G_REGEX_RAW, 0) ||
                            g_file_test(path, G_FILE_TEST_IS_REGULAR));
}

static bool read_arguments(Reading *reading, const char *const *arguments, GError **error)
{
    for (const char *const *cursor = arguments; *cursor; cursor++) {
        const char *value = NULL;
        const Known *known = read_option(&cursor, &value);
        if (known ? known->use == USE_OPTIONS_FILE : **cursor == '@') {
            if (!read_options_file(reading, known ? value : *cursor + 1, error))
                return false;
        } else if (known) {
            apply(reading, known, value);
        } else if (!is_input(reading, *cursor)) {
            const NvccFlag flag = {NVCC_OPTION, pool_keep(reading->pool, g_strdup(*cursor)), "", NULL};
            g_array_append_val(reading->line->flags, flag);
        }
    }
    return true;
}

NvccLine *nvcc_line_read(Pool *pool, const char *folder, const char *const *arguments, GError **error)
{
    NvccLine *line = POOL_NEW(pool, NvccLine);
    *line = (NvccLine){.arches = pool_array(pool, sizeof(Arch)), .flags = pool_array(pool, sizeof(NvccFlag))};
    Reading reading = {pool, folder, line, NULL, NULL, 0};
    if (!read_arguments(&reading, arguments, error))
        return NULL;
    if (reading.arch)
        add_codes(line, reading.code ? reading.code : reading.arch, !reading.code);
    line->separable |= line->lto;
    return line;
}

// 2 if the GPU runs the arch's machine code, 1 if its driver can compile the PTX, else 0.
static int fitness(Arch arch, int cc)
{
    const bool family = arch.cc / 10 == cc / 10;
    if (arch.cc > cc || (arch.suffix == 'a' && arch.cc != cc) || (arch.suffix == 'f' && !family))
        return 0;
    return arch.real && family ? 2 : arch.ptx;
}

static int preference(Arch arch, int cc)
{
    enum { PAST_ANY_CC = 1000 };
    return 2 * (fitness(arch, cc) * PAST_ANY_CC + arch.cc) + (arch.suffix != 0);
}

Arch nvcc_line_arch(const NvccLine *line, int cc)
{
    Arch best = g_array_index(line->arches, Arch, 0);
    for (guint i = 1; i < line->arches->len; i++)
        if (preference(g_array_index(line->arches, Arch, i), cc) > preference(best, cc))
            best = g_array_index(line->arches, Arch, i);
    return best;
}
