// A suite with its names looked up: one scope for each bench in each of its variants.
#pragma once

#include "bench/suite/nvcc_line.h"
#include "bench/suite/syntax.h"

typedef enum {
    NAME_PARAMETER,
    NAME_LET, // Also a `define` or a `const`.
    NAME_BUFFER,
    NAME_CC,
    NAME_DEVICE,
    NAME_WORD, // A value of a parameter, so that `where = op == Add` reads as it should.
} NameKind;

// What a name's value changes with.
enum {
    FOLLOWS_AXIS = 1 << 0,      // One of numbers.
    FOLLOWS_TYPE_AXIS = 1 << 1, // One of types or words.
    FOLLOWS_TUNE = 1 << 2,      // Or the variant.
    FOLLOWS_CHILD = 1 << 3,
    FOLLOWS_DEVICE = 1 << 4,
};

typedef struct {
    const char *text;
    const char *slot; // As C++ spells it.
    NameKind kind;
    const Line *line; // That declares it, if one does.
    const char *at;
    guint column;      // Among the names of its line.
    const Line *macro; // The `define` or `const` of this name.
    ParamRole role;    // A let has one too, since --set can make it a parameter.
    unsigned follows;  // For a buffer, what its size and its contents do.
    Value value;       // NAME_WORD and NAME_BUFFER.
    size_t offset;     // NAME_DEVICE: in a Device.
    const Line *expect, *tolerance, *order, *length;
} Name;

typedef struct Scope Scope;

// What is timed, or what gives the truth.
typedef struct {
    const Scope *scope; // NULL if there is no such work. A child's, if it is its siblings' reference.
    RecipeKind kind;
    Level level;      // The last whose sources and flags it is built with.
    GPtrArray *lines; // The launches, or the setups and then the call.
} Work;

typedef struct {
    const Section *section, *family;
    GPtrArray *scopes;
    GHashTable *by_variant; // Scope.
} Bench;

struct Scope {
    const Bench *bench;
    const Section *variant;
    GPtrArray *lines;                // Those in force, the outermost first.
    const Line *settings[KEY_COUNT]; // The last line of each key, leaving out tolerances with a name.
    GArray *names;                   // Name. Those that move together are neighbours.
    GHashTable *indices;             // For expr_evaluate().
    GArray *lets;                    // guint: indices of names, each after those that it needs.
    GArray *where_lets;              // Those of them that a `where` needs.
    GArray *buffers;                 // guint: indices of names.
    GPtrArray *wheres;               // Line.
    Work work, reference;
    const NvccLine *inherited; // From a compilation database, if the suite was loaded from its file; or NULL.
    bool damaged;
};

struct SuiteFile {
    Pool *pool;
    Document *document;
    const char *text;
    const char *name;
    const char *folder;
    uint64_t seed;
    GPtrArray *sections;
    const Section *defaults; // [suite], or NULL.
    GPtrArray *variants;     // Section.
    GPtrArray *benches;      // Bench: those that run.
    GHashTable *by_name;     // Bench.
    GArray *metrics;         // Flag.
    GPtrArray *notes;        // Strings, for the run.
};

static inline Name *name_at(const Scope *scope, guint index)
{
    return &g_array_index(scope->names, Name, index);
}

static inline guint name_index(const Scope *scope, const Name *name)
{
    return (guint)(name - name_at(scope, 0));
}

static inline Name *buffer_at(const Scope *scope, guint index)
{
    return name_at(scope, g_array_index(scope->buffers, guint, index));
}

static inline Role buffer_role(const Name *buffer)
{
    return (Role)(buffer->line->key - KEY_IN);
}

static inline bool role_is_output(Role role)
{
    return role == ROLE_OUT || role == ROLE_INOUT;
}

static inline const Line *line_at(const GPtrArray *lines, guint index)
{
    return g_ptr_array_index(lines, index);
}

static inline const Term *term_at(const GPtrArray *terms, guint index)
{
    return g_ptr_array_index(terms, index);
}

static inline const Mention *mention_at(const Term *term, guint index)
{
    return &g_array_index(term->mentions, Mention, index);
}

// <cub/cub.cuh>, as against a path.
static inline bool source_is_library(const char *source)
{
    return *source == '<' && g_str_has_suffix(source, ">");
}

// suite.c

// The last line of a section with this key, or NULL, also if there is no section.
const Line *section_line(const Section *section, KeyId key);

// An absolute path for one that the suite holds. The caller frees it.
char *suite_path(const SuiteFile *suite, const char *path);

// scope.c

Scope *scope_new(const Reader *reader, const SuiteFile *suite, const Bench *bench, const Section *variant);

// NULL if the scope has no such name. The second also passes over words, which only expressions know.
Name *scope_find(const Scope *scope, const char *name);
const Name *scope_find_declared(const Scope *scope, const char *name);

// Whether cubench evaluates the term, or passes it to the compiler.
bool term_is_expression(const Scope *scope, const Term *term);
unsigned term_follows(const Scope *scope, const Term *term);

// work.c

// Finds what a scope runs. References are found once every scope has its work.
void scope_find_work(const Reader *reader, Scope *scope);
void scope_find_reference(const Reader *reader, const SuiteFile *suite, Scope *scope);

// mentions.c

// Checks every name that the scope's lines mention.
void scope_check_mentions(const Reader *reader, const Scope *scope);

// Whether a formula mentions something that only the bench's sources can declare.
bool formula_is_foreign(const Scope *scope, const Term *formula);

// rules.c

void scope_check_buffers(const Reader *reader, Scope *scope);
void suite_check_uses(const Reader *reader, const SuiteFile *suite);
