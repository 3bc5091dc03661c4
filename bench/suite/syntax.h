// A suite's lines as they were written, before their names are looked up.
#pragma once

#include "bench/expr/expr.h"
#include "bench/protocol/kinds.h"
#include "bench/suite/recipe.h"

enum { MOST_SUITE_BYTES = 1 << 20, MOST_SPACE = 1000000000 };

// The kinds of sections. Each inherits from those before it.
typedef enum { LEVEL_SUITE, LEVEL_VARIANT, LEVEL_BENCH, LEVEL_CHILD, LEVEL_COUNT } Level;

typedef enum {
    KEY_NAME,
    KEY_SEED,
    KEY_SEPARABLE,
    KEY_LTO,
    KEY_DEBUG,
    KEY_ARCH,
    KEY_NVCC,
    KEY_HOST_COMPILER,
    KEY_COMPILE_COMMANDS,
    KEY_FLAGS,
    KEY_VARIANTS,
    KEY_SOURCE,
    KEY_INCLUDE,
    KEY_LIBRARIES,
    KEY_AXIS,
    KEY_TUNE,
    KEY_LET,
    KEY_WHERE,
    KEY_DEFINE,
    KEY_CONST,
    KEY_IN, // The buffers, in the order of Role.
    KEY_OUT,
    KEY_INOUT,
    KEY_SCRATCH,
    KEY_SYMBOL,
    KEY_LAUNCH,
    KEY_CALL,
    KEY_SETUP,
    KEY_REFERENCE,
    KEY_EXPECT,
    KEY_TOLERANCE,
    KEY_ORDER,
    KEY_LENGTH,
    KEY_SANITIZE,
    KEY_BYTES,
    KEY_FLOPS,
    KEY_ITEMS,
    KEY_METRICS,
    KEY_CACHE,
    KEY_PRECISION,
    KEY_SAMPLES,
    KEY_MAX_TIME,
    KEY_TIMEOUT,
    KEY_THRESHOLD,
    KEY_COUNT,
} KeyId;

typedef struct {
    const char *text;
    const char *at;
} Word;

// Values that are evenly spaced, or one value.
typedef struct {
    Value first, step;
    bool times;
    uint64_t start, count; // Its place in the list.
} Range;

// The values of one name, or the rows of several that move together. Ranges are not listed, however long they are.
typedef struct {
    GArray *ranges; // Range: row after row.
    guint width;
    uint64_t rows;
} List;

// Where an expression or a piece of C++ stands, which decides what it may mention.
typedef enum {
    TERM_NUMBER,   // An expression.
    TERM_ARGUMENT, // One that may name buffers.
    TERM_TYPE,     // One that gives a buffer's type.
    TERM_SNIPPET,  // A template argument or a macro's value: an expression if all its names are the suite's.
    TERM_FLAGS,    // Text with {name}.
    TERM_HOST,     // C++ statements.
    TERM_FORMULA,  // A CUDA expression.
} TermKind;

// An identifier that may be one of the suite's names.
typedef struct {
    const char *name;
    Span span;
    bool called;
    bool qualifies; // `::` follows it.
    bool local;     // A formula declares it.
    bool sum_index;
    bool addressed; // `&` comes before it, and `[` after it.
} Mention;

typedef struct {
    TermKind kind;
    Span span;
    const Expr *expr; // NULL for C++.
    GArray *mentions; // Mention, in order.
    bool qualified;   // It holds a `::`.
} Term;

typedef struct {
    const Term *type, *count;
    FillKind fill;
    const char *fill_at;
    const Term *operands[2]; // The fill's.
    const char *path;        // FILL_FILE.
} BufferSyntax;

typedef struct {
    const char *at;
    const char *shape; // For a struct, its braces with `$` for each value.
    GPtrArray *values; // Term: the one value, or the struct's.
} ArgumentSyntax;

typedef struct {
    const char *kernel;
    GPtrArray *templates;                        // Term; NULL without angle brackets.
    const Term *grid[3], *block[3], *cluster[3]; // NULL for what is left out.
    const Term *shared;
    bool cooperative;
    GArray *arguments; // ArgumentSyntax.
} LaunchSyntax;

typedef struct {
    KeyId key;
    Level level;
    const char *at;
    Span value;
    const char *origin; // "suite.cfg:12"
    const char *where;  // Of the value: "suite.cfg:12:10".
    bool broken;        // It has an error. Its names are declared all the same, so that no others follow from it.
    GArray *names;      // Word: those before the `=`. For a setting that may be a list, its key.
    GPtrArray *terms;   // Term: all that the value holds.

    // What the key's reader found.
    GArray *words; // Word.
    const List *list;
    const BufferSyntax *buffer;
    const LaunchSyntax *launch;
    double number;
    uint64_t count;
    bool sum, any, on_host;
} Line;

typedef struct {
    Level level;
    const char *name;
    const char *at;
    GPtrArray *lines; // Line.
    bool damaged;     // A line has an error, so what seems to be missing may not be.
} Section;

// What stands between a key and its `=`.
typedef enum { NAMES_NONE, NAMES_OWN_KEY, NAMES_DECLARE, NAMES_DECLARE_MANY, NAMES_OUTPUT } Naming;

typedef enum {
    MERGE_REPLACE, // Once a section, and the innermost holds.
    MERGE_EXTEND,  // Once a section. A bench's replaces the suite's, and a child's adds to that.
    MERGE_REPEAT,  // All hold.
} Merge;

typedef struct {
    const char *name;
    unsigned levels; // A bit for each Level that may hold it.
    Naming naming;
    Merge merge;
    bool cpp; // `//` and `/*` start comments, where elsewhere they are mistakes.
    bool (*read)(const Reader *reader, Line *line);
    const char *example;
} Key;

extern const Key keys[KEY_COUNT];

// KEY_COUNT if there is none.
KeyId key_find(Span word);

static inline Word *word_at(const GArray *words, guint index)
{
    return &g_array_index(words, Word, index);
}

// lines.c

typedef struct {
    Span span;
    bool broken;
} LogicalLine;

// Joins a document's lines and blanks its comments. Returns an array of LogicalLine.
GArray *document_lines(Document *document, Diagnostics *diagnostics);

// sections.c

// The document's sections, in order. The array belongs to the pool.
GPtrArray *sections_read(const Reader *reader, Document *document);

// A line with no names and no terms yet.
Line *line_new(const Reader *reader, KeyId key, Span value);

// "suite.cfg:12:10"
const char *position_text(Pool *pool, const Document *document, const char *at);

// list.c

// Reads the value of an `axis` or a `tune`.
bool read_list(const Reader *reader, Line *line);

// The items of the line's value, or NULL if one is empty.
GArray *line_items(const Reader *reader, const Line *line);

List *list_new(Pool *pool, guint width);
void list_append(List *list, Value value);
Value list_value(const List *list, uint64_t row, guint column);

// Equal for values that may share a list: numbers; on and off; types and words.
ValueKind list_sort(Value value);

// Evaluates an expression that has no names.
bool read_constant(const Reader *reader, Span span, Value *value);

// term.c

// Adds a term to the line, or complains and returns NULL.
const Term *term_read(const Reader *reader, Line *line, TermKind kind, Span span);

// The first {name} of a flag, with its braces; an empty span at the end if there is none.
Span flag_placeholder(Span text);

// read_buffer.c and read_launch.c

bool read_buffer(const Reader *reader, Line *line);
bool read_launch(const Reader *reader, Line *line);
bool read_reference(const Reader *reader, Line *line);

// The fills' names, by FillKind.
const char *fill_name(FillKind kind);

// arch.c

// Reads any spelling but `native`.
bool arch_parse(const char *text, Arch *arch);
#define ARCH_SPELLINGS "write 90, sm_90, 90a, 80-real, 80-virtual, compute_80 or native"
