// What a bench takes from a project's own build. All of it is only a default for what the suite says.
#pragma once

#include "bench/suite/env.h"

// Gives each scope that has a compilation database its nvcc line.
void suite_inherit(const Reader *reader, SuiteFile *suite, const Project *project);

// A switch that no line of the scope sets. It gives way to those that it would conflict with.
bool inherited_switch(const Env *env, KeyId key);

// The line that a recipe starts from, or NULL. A truth has the same one in all of a bench's variants.
const NvccLine *inherited_line(const Scope *scope, bool truth);

// Puts the line's flags beside the recipe's own, without those that these replace.
void recipe_inherit_flags(Recipe *recipe, const NvccLine *line, bool truth);
