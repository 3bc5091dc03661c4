#include "bench/cli/steps/tools.h"

#include "bench/compile/toolchain.h"

const ToolFacts tool_facts[TOOL_COUNT] = {
    [TOOL_GDB] = {"cuda-gdb", "cuda-gdb", "'cubench debug'"},
    [TOOL_SANITIZER] = {"compute-sanitizer", "cuda-sanitizer-api", "sanitizing"},
    [TOOL_NCU] = {"ncu", "nsight-compute", "'cubench debug --tool ncu'"},
    [TOOL_NVDISASM] = {"nvdisasm", "cuda-nvdisasm", "'cubench show --sass'"},
    [TOOL_CUOBJDUMP] = {"cuobjdump", "cuda-cuobjdump", "'cubench show --sass' on a call"},
};

char *tool_find(Tool tool, GError **error)
{
    return toolkit_program(tool_facts[tool].program, tool_facts[tool].package, error);
}
