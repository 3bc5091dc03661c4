// Part of sanitized programs only. CUPTI opens its helper libraries with RTLD_DEEPBIND, at which AddressSanitizer ends
// the process, so this takes the flag out.
#include <dlfcn.h>

void *dlopen(const char *file, int mode)
{
    void *(*const next)(const char *, int) = (void *(*)(const char *, int))dlsym(RTLD_NEXT, "dlopen");
    return next(file, mode & ~RTLD_DEEPBIND);
}
