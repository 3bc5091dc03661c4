// The toolkit's programs that only some commands need.
#pragma once

#include <glib.h>

typedef enum { TOOL_GDB, TOOL_SANITIZER, TOOL_NCU, TOOL_NVDISASM, TOOL_CUOBJDUMP, TOOL_COUNT } Tool;

typedef struct {
    const char *program;
    const char *package; // On conda-forge.
    const char *use;     // What needs it.
} ToolFacts;

extern const ToolFacts tool_facts[TOOL_COUNT];

// Its path, which the caller frees. The error is EXIT_MACHINE, and says where it was looked for.
char *tool_find(Tool tool, GError **error);
