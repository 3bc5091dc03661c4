// The command line's --bench, --variant and --set, read.
#pragma once

#include "bench/suite/model.h"
#include "bench/suite/plan.h"

typedef struct {
    const char *text; // "n=1Mi,2Mi"
    GPtrArray *names; // Several for names that move together.
    Document *document;
    Span values;
    const List *lists[KEY_COUNT]; // The values as each key reads them, once it has.
} Override;

typedef struct {
    Pool *pool;
    GPtrArray *benches, *variants; // Names; none if all are wanted.
    GPtrArray *overrides;          // Override.
} Choice;

// All that it makes belongs to `pool`. `selection` may be NULL.
Choice *choice_new(Pool *pool, const Selection *selection, GError **error);

bool choice_has_bench(const Choice *choice, const char *bench, const char *family);
bool choice_has_variant(const Choice *choice, const char *variant);

// The --set that names `name`, or NULL.
Override *choice_override(const Choice *choice, const char *name);

// The values, in the syntax of `key`.
const List *override_list(const Choice *choice, Override *override, KeyId key, GError **error);

// Fails, with a suggestion, on a name that is not in its set.
bool choice_check_names(const Choice *choice, GHashTable *benches, GHashTable *variants, GHashTable *parameters,
                        GError **error);

// Adds a value so that equal numbers read the same, whether they are integers or doubles.
void append_comparable(GString *out, Value value);
void append_comparable_row(GString *out, const List *list, uint64_t row);
