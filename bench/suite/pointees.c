// A buffer fits any pointer, so floats of one width given to a kernel of another would otherwise go unnoticed.
#include "bench/suite/evaluation.h"

#include <string.h>

static const char *const float_names[SCALAR_COUNT] = {[SCALAR_HALF] = "__half",
                                                      [SCALAR_BFLOAT16] = "__nv_bfloat16",
                                                      [SCALAR_FLOAT] = "float",
                                                      [SCALAR_DOUBLE] = "double"};

// Counted from the signature's end, since the kernel's name may hold anything. Empty if there is no such parameter.
static Span parameter_from_end(const char *signature, guint place)
{
    const char *end = strrchr(signature, ')');
    int depth = 0;
    for (const char *at = end; at && at > signature; at--) {
        if (depth == 0 && (at[-1] == ',' || at[-1] == '(')) {
            if (place-- == 0)
                return span_trim((Span){at, end});
            end = at - 1;
        }
        depth += (strchr(")>", at[-1]) != NULL) - (strchr("(<", at[-1]) != NULL);
    }
    return span_of("");
}

// The float that a parameter points to, or SCALAR_COUNT.
static Scalar pointee(Span parameter)
{
    token_accept(&parameter, "const");
    for (Scalar scalar = 0; scalar < SCALAR_COUNT; scalar++)
        if (float_names[scalar] && token_accept(&parameter, float_names[scalar]))
            return token_accept(&parameter, "*") && !token_accept(&parameter, "*") ? scalar : SCALAR_COUNT;
    return SCALAR_COUNT;
}

void note_other_pointees(const Program *program, const GArray *buffers, Run *run)
{
    const guint count =
        program->build && program->launches ? MIN(program->launches->len, program->build->kernels->len) : 0;
    for (guint i = 0; i < count; i++) {
        const GArray *arguments = g_array_index(program->launches, Launch, i).arguments;
        const char *signature = g_array_index(program->build->kernels, Kernel, i).signature;
        for (guint k = 0; signature && k < arguments->len; k++) {
            const Argument *argument = &g_array_index(arguments, Argument, k);
            if (argument->kind != ARGUMENT_BUFFER)
                continue;
            const JobBuffer *buffer = &g_array_index(buffers, JobBuffer, argument->buffer);
            const Scalar taken = pointee(parameter_from_end(signature, arguments->len - 1 - k));
            if (taken != SCALAR_COUNT && taken != buffer->scalar && float_names[buffer->scalar])
                run_note(run,
                         "'%s' holds %s, and argument %u of %s points to %s; nothing converts it, so check the "
                         "buffer's type",
                         buffer->name, float_names[buffer->scalar], k + 1, signature, float_names[taken]);
        }
    }
}
