// C's expressions, on 64-bit integers and doubles.
#pragma once

#include "bench/expr/value.h"

enum { EXPR_MOST_NESTING = 64 };

typedef struct Expr Expr;

// Reads all of `span`, whose document must outlive the result. Complains and returns NULL if it is no expression.
const Expr *expr_parse(const Reader *reader, Span span);

// `indices` maps each name, "device.sm_count" included, to its index in `values` plus one. Any other name is a fault,
// as every name is if `indices` is NULL.
Value expr_evaluate(const Expr *expr, GHashTable *indices, const Value *values);

// Whether expressions give the word a meaning of their own: a type, a function or a constant.
bool expr_reserves(const char *word);

// Adds the functions' names.
void expr_function_names(GPtrArray *names);

// If `rest` starts with a name, takes it off and returns a copy. "device.sm_count" is one name.
const char *expr_read_name(const Reader *reader, Span *rest);
