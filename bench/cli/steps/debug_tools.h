// How each tool wants a point to be built and started.
#pragma once

#include "bench/cli/steps/tools.h"
#include "bench/suite/recipe.h"

typedef struct {
    const char *word; // For --tool.
    Tool tool;
    void (*amend)(Recipes *recipes, const Point *point);
    // Adds the tool's own options. `given` are the user's, which will follow.
    void (*add_options)(GStrvBuilder *argv, const Build *build, const char *const *given);
} Watcher;

// `word` is the value of --tool, or NULL. Fails on another word, and on `given` arguments that cubench will not pass.
const Watcher *watcher_find(const char *word, const char *const *given, GError **error);

// The whole command line, for `program`, the tool, to run `worker` on the file `replay`. If that is NULL, the
// line ends just before it. Only gdb needs `build`. The caller frees the line.
GStrv watcher_command(const Watcher *watcher, const char *program, const Build *build, const char *const *given,
                      const char *worker, const char *replay);

// Whether these arguments for the sanitizer select initcheck, to which poisoned buffers would count as written.
bool asks_for_initcheck(const char *const *given);

// Whether the point's code has more registers than its block allows. Amending it again then limits them.
bool lacks_registers(const Point *point);

// What the tool will not be able to show of code that was built so, or NULL.
const char *watcher_blindness(const Watcher *watcher, const Build *build);
