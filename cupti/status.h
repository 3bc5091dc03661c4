// Calling CUPTI, and explaining its failures.
#pragma once

#include "results/error.h"

#include <cupti_result.h>

// The initializer of one of CUPTI's parameter structs, which carry their own size.
#define CUPTI_PARAMS(Type, ...) ((Type){.structSize = Type##_STRUCT_SIZE, __VA_ARGS__})

// Whether `result` is a success. If not, the error is EXIT_MACHINE, with the cause and the remedy.
bool cupti_check(CUptiResult result, const char *function, GError **error);

#define CUPTI_CALL(error, function, ...) cupti_check(function(__VA_ARGS__), #function, error)

// Whether CUPTI may be called at all. In CUDA 13.2, each of its functions overflows the stack if there is no driver.
bool cupti_usable(GError **error);
