// One bench in one variant, as a search sees it: a grid whose cells are numbered with the last knob changing fastest.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// A tune, or several that move together.
typedef struct {
    const char *name;
    uint64_t size;
    bool ordered; // Its values are numbers, so neighbours in its list are likely to behave alike.
} Knob;

typedef struct {
    const char *bench, *variant;
    const Knob *knobs;
    guint knob_count;
} Region;
