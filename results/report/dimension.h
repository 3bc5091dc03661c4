// The ways in which entries differ, and grouping by them. Every function that returns an array returns a new one.
#pragma once

#include "results/report/survey.h"

// Bits, so that a set of roles is their sum.
typedef enum {
    ROLE_FILE = 1 << 0,
    ROLE_FAMILY = 1 << 1,
    ROLE_BENCH = 1 << 2,
    ROLE_VARIANT = 1 << 3,
    ROLE_SETTING = 1 << 4, // A variant's parameter.
    ROLE_AXIS = 1 << 5,
    ROLE_TUNE = 1 << 6,
    ROLE_STATUS = 1 << 7,
    ROLE_REASON = 1 << 8,
} Role;

enum {
    ROLES_VARIANT = ROLE_VARIANT | ROLE_SETTING,
    ROLES_CODE = ROLE_FILE | ROLE_BENCH | ROLES_VARIANT, // What tells one piece of code from another.
    ROLES_PARAM = ROLE_SETTING | ROLE_AXIS | ROLE_TUNE,
    ROLES_POINT = ROLES_CODE | ROLES_PARAM,
};

// "Dimensions" are a GArray of these.
typedef struct {
    Role role;
    const char *name;
} Dimension;

static inline Dimension dimension_at(const GArray *dimensions, guint index)
{
    return g_array_index(dimensions, Dimension, index);
}

// The entry's parameter, or NULL if it has none or the dimension is not a parameter.
const Param *dimension_param(Dimension dimension, const Entry *entry);

// "256", "release". NULL if the entry lacks the parameter.
const char *dimension_text(Dimension dimension, const Entry *entry, Pool *texts);

// An array of entries for each value that the entries have: ascending if all are numbers, else as they first appear.
GPtrArray *dimension_values(Dimension dimension, const GPtrArray *entries);

bool dimension_is_numeric(Dimension dimension, const GPtrArray *entries);
bool dimension_varies(Dimension dimension, const GPtrArray *entries);

// Appends it, unless it is there.
void dimensions_add(GArray *dimensions, Dimension dimension);

// Those of the given roles that the entries have; and those among them in which the entries differ.
GArray *dimensions_of(const GPtrArray *entries, unsigned roles);
GArray *dimensions_varying(const GPtrArray *entries, unsigned roles);

// The varying ones, those with the most values first, and without those that only move along with an earlier one.
GArray *dimensions_free(const GPtrArray *entries, unsigned roles);

// Removes `leader`, and the parameters of its role whose values follow from its value.
void dimensions_drop(GArray *dimensions, Dimension leader, const GPtrArray *entries);

// `leader`, and then the parameters that change along with it.
GArray *dimensions_zipped(Dimension leader, const GPtrArray *entries);

// "m, n, k", and what an entry that has them all has under that heading: "4000, 500, 250".
const char *dimensions_heading(const GArray *dimensions, Pool *texts);
const char *entry_values(const Entry *entry, const GArray *dimensions, Pool *texts);

// "block and tile".
const char *dimensions_names(const GArray *dimensions, Pool *texts);

// "release n=1Mi block=256"; empty for no dimensions.
const char *entry_describe(const Entry *entry, const GArray *dimensions, Pool *texts);

// An array of entries for each combination of values, as they first appear.
GPtrArray *entries_group(const GPtrArray *entries, const GArray *dimensions);

// The same, by every dimension of the given roles.
GPtrArray *entries_split(const GPtrArray *entries, unsigned roles);

// The entries that agree with `model` in every dimension of the given roles, or in the given dimensions.
GPtrArray *entries_like(const GPtrArray *entries, const Entry *model, unsigned roles);
GPtrArray *entries_matching(const GPtrArray *entries, const Entry *model, const GArray *dimensions);
