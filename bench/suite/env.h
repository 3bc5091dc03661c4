// The values of a scope's names at one point.
#pragma once

#include "bench/suite/model.h"

typedef struct {
    const SuiteFile *suite;
    Diagnostics *diagnostics;
    const Scope *scope;
    const Point *point; // Named in messages.
    Value *values;      // By the names' indices.
    bool *given;        // Whether a name is one of the point's parameters.
    Arch arch;
    const Device *device; // NULL until the point runs.
    bool failed;
    bool described_pending; // A description holds a name that has no value yet.
} Env;

void env_release(Env *env);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Env, env_release)

// To set up a point: enter its scope, give each parameter its value, and complete it.
void env_enter(Env *env, const Scope *scope);
void env_give(Env *env, guint index, Value value);
void env_complete(Env *env, Arch arch, const Device *device);

// Only as far as env_failing_where() needs, for sifting a large space.
void env_complete_for_wheres(Env *env, Arch arch);

Value param_value(const Param *param);

// The same from a point's record. False if the suite has no such point.
bool env_load(Env *env, const Point *point, const Device *device);

// The values that a point's reference sees: `env`, or `spare` if the reference is another child.
Env *env_of_reference(Env *env, Env *spare);

// Complains, naming the point, and returns false.
bool env_fail(Env *env, const char *at, const char *format, ...) G_GNUC_PRINTF(3, 4);

// The value of a key that may be a list, or `fallback` if no line has it.
Value env_setting(const Env *env, KeyId key, Value fallback);
bool env_switch(const Env *env, KeyId key);
bool env_is_warm(const Env *env);

// These complain of a fault, or of a value that is not what `what` has to be, and return a fault then.
Value env_evaluate(Env *env, const Term *term);
Value env_number(Env *env, const Term *term, const char *what);
Value env_whole(Env *env, const Term *term, const char *what, int64_t least);

// The index of the first `where` that is known not to hold, or -1.
int env_failing_where(const Env *env);

// Whether there is one that no tune has a part in.
bool env_fails_whatever_its_tunes(const Env *env);

// Complains of the faults among the values that reach the compiler.
void env_check_compiled(Env *env);

// render.c

typedef enum {
    RENDER_CODE,   // For a call or a formula, whose names are bound. Only words are put in their names' places.
    RENDER_VALUES, // With every value in its name's place.
    RENDER_KEY,    // The same, whatever its spacing, and with types by the names of type_of().
} Rendering;

void render_term(GString *out, Env *env, const Term *term, Rendering rendering);

// A known value as C++, in parentheses if it is negative.
void render_operand(GString *out, Value value);

// A term's value; or its text, if the value is not known yet.
void render_value(GString *out, Env *env, const Term *term, Value value);

// A template argument or a macro's value, as C++.
void render_snippet(GString *out, Env *env, const Term *term);

// "ns::reduce<256, float>"
void render_kernel(GString *out, Env *env, const LaunchSyntax *launch);

// "; blocks = 4 * device.sm_count" for each let that has no value yet.
void render_pending_lets(GString *out, Env *env);
