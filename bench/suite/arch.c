// Compile targets.
#include "bench/suite/syntax.h"

#include <string.h>

char *arch_name(Arch arch)
{
    const char suffix[] = {arch.suffix, '\0'};
    const char *kind = arch.real == arch.ptx ? "" : arch.real ? "-real" : "-virtual";
    return g_strdup_printf("%d%s%s", arch.cc, suffix, kind);
}

static bool skip(const char **text, const char *word)
{
    const bool found = g_ascii_strncasecmp(*text, word, strlen(word)) == 0;
    *text += found ? strlen(word) : 0;
    return found;
}

bool arch_parse(const char *text, Arch *arch)
{
    const bool compute = !skip(&text, "sm_") && skip(&text, "compute_");
    const size_t digits = strspn(text, "0123456789");
    if (digits < 2 || digits > 3 || *text == '0')
        return false;
    *arch = (Arch){.cc = (int)g_ascii_strtoll(text, NULL, 10), .real = !compute, .ptx = true};
    text += digits;
    if (skip(&text, "a") || skip(&text, "f"))
        arch->suffix = g_ascii_tolower(text[-1]);
    if (skip(&text, "-virtual"))
        arch->real = false;
    else if (!compute && skip(&text, "-real"))
        arch->ptx = false;
    return !*text;
}

Arch plan_truth_arch(const Run *run, const char *arch, int64_t native_cc)
{
    Arch oldest = {0};
    bool alike = true;
    for (guint i = 0; i < run->points->len; i++) {
        Arch target = {0};
        if (!arch_parse(((const Point *)g_ptr_array_index(run->points, i))->arch, &target))
            continue;
        alike &= !oldest.cc || (target.cc == oldest.cc && target.suffix == oldest.suffix);
        oldest = !oldest.cc || target.cc < oldest.cc ? target : oldest;
    }
    Arch given = oldest;
    if (arch && !arch_parse(arch, &given))
        given = oldest;
    Arch truth = {.cc = native_cc ? (int)native_cc : given.cc, .real = true, .ptx = true};
    // Sources that are only ever built for 90a may not compile for 90.
    if (alike && truth.cc == oldest.cc)
        truth.suffix = oldest.suffix;
    return truth;
}
