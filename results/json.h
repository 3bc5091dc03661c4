// What the printers of JSON share.
#pragma once

#include <jansson.h>
#include <math.h>

// What is not known is null, never 0.
static inline json_t *number_or_null(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}
