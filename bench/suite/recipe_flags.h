// A `flags` line as the arguments of one recipe.
#pragma once

#include "bench/suite/env.h"

// For a `truth`, flags that loosen arithmetic, limit registers or debug are left out.
void recipe_add_flags(Recipe *recipe, const Env *env, const Line *line, bool truth);
