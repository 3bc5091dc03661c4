#include "bench/measure/describe.h"

#include "bench/check/message.h"

#include <inttypes.h>
#include <math.h>

bool is_output(const JobBuffer *buffer)
{
    return buffer->role == ROLE_OUT || buffer->role == ROLE_INOUT;
}

static const JobBuffer *buffer_of(const Rival *rival, guint index)
{
    return &g_array_index(rival->job->buffers, JobBuffer, index);
}

static json_t *describe_value(const Rival *rival, const Argument *argument, bool *used)
{
    json_t *description = json_pack("{si sI}", "kind", argument->kind, "bits", (json_int_t)argument->bits);
    if (argument->kind == ARGUMENT_BUFFER) {
        json_object_set(description, "buffer", json_array_get(rival->buffers, argument->buffer));
        used[argument->buffer] = true;
    }
    return description;
}

// Marks the job's buffers that the arguments name in `used`.
static json_t *describe_arguments(const Rival *rival, const GArray *arguments, bool *used)
{
    json_t *descriptions = json_array();
    for (guint i = 0; arguments && i < arguments->len; i++) {
        const Argument *argument = &g_array_index(arguments, Argument, i);
        json_t *description = describe_value(rival, argument, used);
        json_array_append_new(descriptions, description);
        if (argument->kind != ARGUMENT_STRUCT)
            continue;
        json_t *fields = json_array();
        for (guint field = 0; field < argument->fields->len; field++)
            json_array_append_new(fields,
                                  describe_value(rival, &g_array_index(argument->fields, Argument, field), used));
        json_object_set_new(description, "fields", fields);
    }
    return descriptions;
}

static json_t *describe_sides(const int64_t sides[3])
{
    return json_pack("[III]", (json_int_t)sides[0], (json_int_t)sides[1], (json_int_t)sides[2]);
}

static json_t *describe_launches(const Rival *rival, const Program *program, bool *used)
{
    json_t *descriptions = json_array();
    for (guint i = 0; program->launches && i < program->launches->len; i++) {
        const Launch *launch = &g_array_index(program->launches, Launch, i);
        const Kernel *kernel = &g_array_index(program->build->kernels, Kernel, i);
        json_array_append_new(
            descriptions,
            json_pack("{ss? ss? so* so so so so sI sb so}", "symbol", kernel->symbol, "signature", kernel->signature,
                      "max_threads", json_real(kernel->max_threads), "where", json_text(launch->where), "grid",
                      describe_sides(launch->grid), "block", describe_sides(launch->block), "cluster",
                      describe_sides(launch->cluster), "shared_bytes", (json_int_t)launch->shared_bytes, "cooperative",
                      launch->cooperative, "arguments", describe_arguments(rival, launch->arguments, used)));
    }
    return descriptions;
}

// A cubin lists its variables; a shared object is asked for each by name.
static json_t *describe_variables(const Rival *rival, const Program *program, bool *used)
{
    const Build *build = program->build;
    json_t *descriptions = json_array();
    for (guint i = 0; i < rival->job->buffers->len && !program->on_host; i++) {
        const JobBuffer *buffer = buffer_of(rival, i);
        const char *symbol = NULL;
        for (guint v = 0; v < build->variables->len; v++)
            if (g_str_equal(g_array_index(build->variables, Variable, v).name, buffer->name))
                symbol = g_array_index(build->variables, Variable, v).symbol;
        if (buffer->role != ROLE_SYMBOL || (!symbol && !build->host))
            continue;
        used[i] = true;
        json_array_append_new(descriptions,
                              json_pack("{ss? sO}", "symbol", symbol, "buffer", json_array_get(rival->buffers, i)));
    }
    return descriptions;
}

// A truth may reach any of the problem's data through a table of pointers, so it lists that even if it does not name
// it.
static json_t *describe_program(const Rival *rival, const Program *program, bool is_truth)
{
    const Build *build = program->build;
    const Job *job = rival->job;
    g_autofree bool *used = g_new(bool, job->buffers->len + 1);
    for (guint i = 0; i < job->buffers->len; i++)
        used[i] = program == &job->work || (is_truth && buffer_of(rival, i)->role <= ROLE_INOUT);
    // Each side, and the truth, has its own copy of equal code, and so its own __device__ variables.
    g_autoptr(GString) module = g_string_new(program != &job->work ? "truth" : rival->is_base ? "base" : "new");
    json_t *ptx = json_array();
    for (guint i = 0; i < build->ptx->len; i++) {
        json_array_append_new(ptx, json_string(g_ptr_array_index(build->ptx, i)));
        g_string_append(module, g_ptr_array_index(build->ptx, i));
    }
    g_string_append(module, build->host ? build->host : build->cubin ? build->cubin : "");
    json_t *buffers = json_array();
    json_t *description = json_pack(
        "{ss ss ss* ss* so sb sb sb so so so so}", "module", module->str, "arch", build->arch ? build->arch : "",
        "cubin", build->cubin, "host", build->host, "ptx", ptx, "relocatable", build->relocatable, "on_host",
        program->on_host, "setup_reads_data", program->setup_reads_data, "launches",
        describe_launches(rival, program, used), "slots", describe_arguments(rival, program->slots, used), "variables",
        describe_variables(rival, program, used), "buffers", buffers);
    for (guint i = 0; i < job->buffers->len; i++)
        if (used[i])
            json_array_append(buffers, json_array_get(rival->buffers, i));
    return description;
}

// A buffer's data follows from the seed, the problem and its name, and from nothing else.
static json_int_t fill_key(const Problem *problem, const Rival *rival, const JobBuffer *buffer)
{
    g_autofree char *key = problem_key(rival->point);
    g_autofree char *text = g_strdup_printf("%" PRIu64 " %s %s", problem_run(problem)->seed, key, buffer->name);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    hash[16] = '\0';
    return (json_int_t)g_ascii_strtoull(hash, NULL, 16);
}

static json_t *describe_buffer(const Problem *problem, const Rival *rival, const JobBuffer *buffer)
{
    const Fill *fill = &buffer->fill;
    return json_pack("{ss si si sI sI si sI s[ff] s[II] ss* so*}", "name", buffer->name, "role", buffer->role, "scalar",
                     buffer->scalar, "lanes", (json_int_t)buffer->lanes, "count", (json_int_t)buffer->count, "fill",
                     fill->kind, "key", fill_key(problem, rival, buffer), "reals",
                     isfinite(fill->reals[0]) ? fill->reals[0] : 0, isfinite(fill->reals[1]) ? fill->reals[1] : 0,
                     "integers", (json_int_t)fill->integers[0], (json_int_t)fill->integers[1], "blob", fill->blob,
                     "each", fill->kind == FILL_EACH ? describe_program(rival, &rival->job->formulas, false) : NULL);
}

static void add_blob(GHashTable *blobs, const Rival *rival, const char *hash)
{
    if (hash)
        g_hash_table_insert(blobs, (char *)hash, run_blob(rival->run, hash));
}

static void add_code(GHashTable *blobs, const Rival *rival, const Build *build)
{
    if (!build)
        return;
    add_blob(blobs, rival, build->cubin);
    add_blob(blobs, rival, build->host);
    for (guint i = 0; i < build->ptx->len; i++)
        add_blob(blobs, rival, g_ptr_array_index(build->ptx, i));
}

// `indices` has the index of each key seen so far.
static void add_buffers(const Problem *problem, Rival *rival, json_t *indices, json_t *buffers, GHashTable *blobs)
{
    json_decref(rival->buffers);
    rival->buffers = json_array();
    for (guint i = 0; i < rival->job->buffers->len; i++) {
        const char *key = buffer_of(rival, i)->key;
        if (!json_object_get(indices, key))
            json_object_set_new(indices, key, json_integer((json_int_t)json_object_size(indices)));
        json_array_append(rival->buffers, json_object_get(indices, key));
    }
    EACH_ITEM (index, rival->buffers) {
        const JobBuffer *buffer = buffer_of(rival, (guint)index_index);
        if ((size_t)json_integer_value(index) == json_array_size(buffers))
            json_array_append_new(buffers, describe_buffer(problem, rival, buffer));
        add_blob(blobs, rival, buffer->fill.blob);
    }
}

static json_t *describe_point(const Problem *problem, Rival *rival, json_t *indices, json_t *buffers, GHashTable *blobs)
{
    if (!problem_has_in_play(problem, rival))
        return json_object();
    add_buffers(problem, rival, indices, buffers, blobs);
    add_code(blobs, rival, rival->job->work.build);
    add_code(blobs, rival, rival->job->formulas.build);
    add_code(blobs, rival, rival->job->reference.build);
    return json_pack("{so sb sb}", "work", describe_program(rival, &rival->job->work, false), "warm",
                     rival->point->warm, "fragile", rival->fragile);
}

static json_t *describe_hashes(GHashTable *blobs)
{
    json_t *hashes = json_object();
    g_autofree const char **keys = (const char **)g_hash_table_get_keys_as_array(blobs, NULL);
    for (const char **hash = keys; *hash; hash++)
        json_object_set_new(hashes, *hash, json_true());
    return hashes;
}

GString *describe_opening(Problem *problem, GHashTable *blobs, GError **error)
{
    const Worker *worker = problem->station->worker;
    json_auto_t *indices = json_object();
    json_auto_t *buffers = json_array();
    g_autoptr(GString) text = g_string_new("{\"request\":\"open\",\"points\":[");
    EACH_RIVAL (rival, problem->rivals) {
        if (worker && worker_stopped(worker, error))
            return NULL;
        json_auto_t *point = describe_point(problem, rival, indices, buffers, blobs);
        message_append(g_string_append(text, rival->id ? "," : ""), point);
    }
    json_auto_t *keep = describe_hashes(blobs);
    message_append(g_string_append(text, "],\"buffers\":"), buffers);
    message_append(g_string_append(text, ",\"keep\":"), keep);
    return g_string_append(g_steal_pointer(&text), problem->fragile_truth ? ",\"fragile\":true}" : "}");
}

static json_t *describe_output(const Rival *rival, guint index)
{
    const JobBuffer *buffer = buffer_of(rival, index);
    json_t *output = json_pack("{sO ss si sb}", "buffer", json_array_get(rival->buffers, index), "name", buffer->name,
                               "expect", buffer->expect, "unordered", buffer->unordered);
    tolerance_describe(buffer->tolerance, output);
    for (guint i = 0; i < rival->job->buffers->len; i++)
        if (!g_strcmp0(buffer_of(rival, i)->name, buffer->length))
            json_object_set(output, "length", json_array_get(rival->buffers, i));
    return output;
}

json_t *describe_truth(const Rival *rival)
{
    json_t *outputs = json_array();
    bool expects = false;
    for (guint i = 0; i < rival->job->buffers->len; i++) {
        const JobBuffer *buffer = buffer_of(rival, i);
        if (!is_output(buffer))
            continue;
        expects |= buffer->expect != EXPECT_NONE;
        json_array_append_new(outputs, describe_output(rival, i));
    }
    return json_pack("{so so*}", "outputs", outputs, "formulas",
                     expects ? describe_program(rival, &rival->job->formulas, true) : NULL);
}

json_t *describe_reference(const Rival *rival)
{
    return rival->job->reference.build ? describe_program(rival, &rival->job->reference, true) : NULL;
}

json_t *describe_inputs(const Rival *rival)
{
    json_t *inputs = json_array();
    for (guint i = 0; i < rival->job->buffers->len; i++)
        if (buffer_of(rival, i)->role == ROLE_IN || buffer_of(rival, i)->role == ROLE_SYMBOL)
            json_array_append(inputs, json_array_get(rival->buffers, i));
    return inputs;
}
