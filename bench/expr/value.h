// What an expression gives.
#pragma once

#include "bench/expr/diagnostics.h"
#include "bench/expr/types.h"

typedef enum { VALUE_INTEGER, VALUE_BOOL, VALUE_DOUBLE, VALUE_TYPE, VALUE_WORD, VALUE_POINTER } ValueKind;

// A value has its kind in every state. A fault is a value so that it counts only where it is used.
typedef enum {
    VALUE_KNOWN,
    VALUE_PENDING, // It depends on the GPU, and none is at hand.
    VALUE_FAULT,
} ValueState;

enum { NO_BUFFER = -1 };

typedef struct {
    ValueKind kind;
    ValueState state;
    bool single; // A double that was written as a float, and is one again in C++.
    int buffer;  // VALUE_POINTER: which one, or NO_BUFFER for nullptr.
    union {
        int64_t integer; // Also a bool, and a pointer's offset in elements.
        double real;     // Finite.
        const Type *type;
        const char *word;
        struct {
            const char *message, *at;
        } fault;
    };
} Value;

Value value_integer(int64_t integer);
Value value_bool(bool truth);
Value value_double(double real);

// A bool for on, off, true, false, yes and no in any letter case, a type for its name, otherwise a word that points at
// `text`.
Value value_word(const char *text);

bool value_is_number(Value value);

// These two take a known number. The second is false if it has a fraction or is past 64 bits.
double value_real(Value value);
bool value_whole(Value value, int64_t *integer);

// A known value other than a pointer, as results hold it ("2.0", "on", "half") and as C++ ("2.0f", "true", "__half").
void value_append_text(GString *out, Value value);
void value_append_cpp(GString *out, Value value);
char *value_text(Value value);

// Reads a number token.
bool value_read_number(const Reader *reader, Span token, Value *value);
