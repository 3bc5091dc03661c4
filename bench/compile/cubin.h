// What a linked cubin says of its kernels. NVIDIA does not document it, so the tests compare it with ptxas's words.
#pragma once

#include "bench/compile/object.h"
#include "results/record.h"

bool symbol_is_kernel(const Symbol *symbol);

// The size of each parameter, as a new array of guint.
GArray *cubin_parameter_sizes(const Object *cubin, const Symbol *kernel);

// From __launch_bounds__; NAN without.
double cubin_max_threads(const Object *cubin, const Symbol *kernel);

// The functions that it may call, as a new array of Symbol.
GPtrArray *cubin_callees(const Object *cubin, const Symbol *kernel);

// Those of the kernel with all that it calls. Only `log`, from ptxas -v, knows the spills.
Resources cubin_resources(const Object *cubin, const Symbol *kernel, const char *log);
