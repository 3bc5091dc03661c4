// Reads a C++ source's outline from its text, with no preprocessor: its directives, its names and its kernels.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *word;    // "define"
    const char *operand; // The first token after it: a name, or an include's "path" or <name> with its marks.
    size_t start, end;   // In the text, without the last newline.
    guint line;
    bool guarded; // It is inside `#ifndef OPERAND`, or the same spelt with `defined`.
} Directive;

// A run of a scan's tokens.
typedef struct {
    guint first, end;
} Stretch;

typedef struct {
    const char *name;          // With its namespaces, but for anonymous ones.
    Stretch templates;         // Between the angle brackets.
    Stretch parameters, body;  // Between the parentheses, and the braces.
    bool is_template, defined; // Whether it has a template head, and a body.
} ScannedKernel;

typedef struct {
    GPtrArray *tokens;  // Strings, outside directives and comments.
    GArray *directives; // Directive.
    GArray *kernels;    // ScannedKernel.
    GHashTable *names;  // Each identifier -> Acquaintance.
    GStringChunk *texts;
} Scan;

// How well a source knows a name. The values are weights, to be added over several names.
typedef enum { NAME_UNKNOWN = 0, NAME_MENTIONED = 1, NAME_DECLARED = 100, NAME_DEFINED = 120 } Acquaintance;

Scan *scan_new(const char *text);
void scan_free(Scan *scan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scan, scan_free)

// "" past either end.
const char *scan_token(const Scan *scan, guint index);
bool scan_is(const Scan *scan, guint index, const char *token);

// The index of the bracket that closes the `(`, `[`, `{` or `<` at `open`, or the number of tokens.
guint scan_closing(const Scan *scan, guint open);

// The parts of a list between its commas, as a new array of Stretch.
GArray *scan_split(const Scan *scan, Stretch list);

// These return a string that the caller frees.
char *scan_spell(const Scan *scan, Stretch span);                    // "const float *x"
char *scan_signature(const Scan *scan, const ScannedKernel *kernel); // "reduce<int BLOCK>(float *y, int n)"

bool is_identifier(const char *token);
