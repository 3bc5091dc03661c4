// The texts of prelude/*.cuh, which CMake turns into arrays.
#pragma once

extern const char prelude_about[], prelude_angles[], prelude_call[], prelude_defines[], prelude_formulas[],
    prelude_math[], prelude_pack[], prelude_types[];
