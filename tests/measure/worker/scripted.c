#include "bench/check/message.h"
#include "bench/protocol/mark.h"
#include "results/error.h"
#include "results/record.h"
#include "tests/measure/script.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    json_t *points;
    Processor *processor;
    GPtrArray *buffers; // Buffer.
    GPtrArray *none;    // What its sources may touch. They are fragile too, so that they are never run.
    GArray *candidates; // Candidate, for each point.
    AnswerSource truth;
    bool timed, other_data;
    volatile uint64_t *mark;
    uint32_t serial;
    GRand *random;
} Script;

typedef struct {
    int64_t time_ns, answer;
    Mishap mishap;
} Part;

static bool machine_is(const char *kind)
{
    return !g_strcmp0(g_getenv("SCRIPT_GPU"), kind);
}

static void log_line(const json_t *line)
{
    FILE *log = g_getenv("SCRIPT_LOG") ? fopen(g_getenv("SCRIPT_LOG"), "a") : NULL;
    if (!log)
        return;
    json_dumpf(line, log, JSON_COMPACT | JSON_ENCODE_ANY);
    fputc('\n', log);
    fclose(log);
}

static Part part_of(const Script *script, const json_t *id)
{
    const json_t *work = json_object_get(json_array_get(script->points, (size_t)json_integer_value(id)), "work");
    const json_t *arguments = json_object_get(json_array_get(json_object_get(work, "launches"), 0), "arguments");
    return (Part){member_integer(json_array_get(arguments, 1), "bits"),
                  (int32_t)member_integer(json_array_get(arguments, 2), "bits"),
                  (Mishap)member_integer(json_array_get(arguments, 3), "bits")};
}

static G_NORETURN void fault(void)
{
    json_auto_t *words = json_pack("{ss}", "fault", "a scripted fault");
    channel_send(CHANNEL_FD, words, NULL);
    _exit(0);
}

static Part launch(Script *script, const json_t *id)
{
    const Part part = part_of(script, id);
    *script->mark = mark_of(++script->serial, part.mishap == MISHAP_BAD_TRUTH ? ACTIVITY_TRUTH : ACTIVITY_KERNEL,
                            (uint32_t)json_integer_value(id));
    if (part.mishap == MISHAP_FRAGILE &&
        !member_flag(json_array_get(script->points, (size_t)json_integer_value(id)), "fragile")) {
        *script->mark |= MARK_PERTURBED;
        fault();
    }
    if (part.mishap == MISHAP_FAULT || part.mishap == MISHAP_BAD_TRUTH)
        fault();
    if (part.mishap == MISHAP_HANG)
        sleep(60);
    if (part.mishap == MISHAP_DEATH && script->timed)
        raise(SIGKILL);
    if (part.mishap == MISHAP_GARBAGE && write(CHANNEL_FD, "what a kernel printed\n", 22) > 0)
        sleep(60);
    *script->mark = mark_of(++script->serial, ACTIVITY_OWN, 0);
    return part;
}

static json_t *failure(Status status, const char *reason)
{
    return json_pack("{si ss}", "status", status, "reason", reason);
}

static void candidate_release(Candidate *candidate)
{
    g_array_unref(candidate->outputs);
}

static void make_buffers(Script *script, size_t count)
{
    g_ptr_array_set_size(script->buffers, 0);
    for (guint i = 0; i < script->candidates->len; i++)
        candidate_forget(&g_array_index(script->candidates, Candidate, i));
    const Buffer model = {"y", ROLE_OUT, 1, .array = {NULL, 1, SCALAR_FLOAT}};
    while (script->buffers->len < count)
        g_ptr_array_add(script->buffers, buffer_new(script->processor, model));
}

static json_t *open_problem(Script *script, const json_t *request)
{
    json_decref(script->points);
    script->points = json_incref(json_object_get(request, "points"));
    script->timed = script->other_data = false;
    g_array_set_size(script->candidates, 0);
    make_buffers(script, json_array_size(json_object_get(request, "buffers")));
    json_auto_t *size = json_pack("{si}", "opened", (int)json_array_size(script->points));
    if (g_getenv("SCRIPT_LOG_OPENS"))
        log_line(size);
    json_t *answers = json_array();
    for (size_t i = 0; i < json_array_size(script->points); i++) {
        json_auto_t *id = json_integer((json_int_t)i);
        const Candidate candidate = {{.buffers = script->none, .fragile = true},
                                     g_array_new(FALSE, FALSE, sizeof(Judged))};
        g_array_append_val(script->candidates, candidate);
        json_array_append_new(answers, part_of(script, id).mishap == MISHAP_INFEASIBLE
                                           ? failure(STATUS_INFEASIBLE, "a scripted limit")
                                           : json_object());
    }
    return json_pack("{so sf}", "points", answers, "tick_ns", 32.0);
}

static uint64_t bits_of_answer(int64_t answer, bool other_data)
{
    return bits_of_real(SCALAR_FLOAT, (double)(MAX(answer, 0) + 1) * (other_data ? 1024 : 1)) +
           (uint64_t)MAX(-answer, 0);
}

static GArray *outputs_of(Script *script, const json_t *truth)
{
    GArray *outputs = g_array_new(FALSE, FALSE, sizeof(CheckedOutput));
    EACH_ITEM (item, json_object_get(truth, "outputs")) {
        CheckedOutput output = {g_ptr_array_index(script->buffers, member_integer(item, "buffer")),
                                (Expect)member_integer(item, "expect"), .tolerance = tolerance_from(item)};
        GPtrArray *stated = output.buffer->stated;
        if (output.expect && !stated->len) {
            const Array answer = processor_new_array(script->processor, output.buffer->array, "the truth");
            processor_set(script->processor, answer, bits_of_answer(0, script->other_data));
            g_ptr_array_add(stated, expected_new(&output, &script->truth, answer));
        }
        output.stated = output.expect ? g_ptr_array_index(stated, 0) : NULL;
        g_array_append_val(outputs, output);
    }
    return outputs;
}

static json_t *check_point(Script *script, const GArray *outputs, const json_t *request, const json_t *point)
{
    const Part part = launch(script, json_object_get(point, "id"));
    const size_t id = (size_t)member_integer(point, "id");
    json_object_set_new(json_array_get(script->points, id), "checked", json_true());
    if (part.mishap == MISHAP_WRONG || (part.mishap == MISHAP_DAMAGE && script->timed))
        return failure(STATUS_WRONG, "a scripted error");
    for (guint i = 0; i < outputs->len; i++)
        processor_set(script->processor, g_array_index(outputs, CheckedOutput, i).buffer->array,
                      bits_of_answer(part.answer, script->other_data && part.mishap != MISHAP_STALE));
    json_t *answer = answer_of_check(&g_array_index(script->candidates, Candidate, id), outputs, request, point);
    json_object_set_new(answer, "capturable", json_boolean(part.mishap != MISHAP_NO_GRAPH));
    json_object_set_new(answer, "span_ns", json_integer(part.time_ns));
    return answer;
}

static json_t *check_points(Script *script, const json_t *request)
{
    if (member_flag(request, "other_data") && !script->other_data)
        make_buffers(script, script->buffers->len);
    script->other_data = member_flag(request, "other_data");
    g_autoptr(GArray) outputs = outputs_of(script, json_object_get(request, "truth"));
    json_t *answers = json_array();
    EACH_ITEM (point, json_object_get(request, "points"))
        json_array_append_new(answers, check_point(script, outputs, request, point));
    return json_pack("{so}", "points", answers);
}

// A first launch may load code, which must not happen among the stamps. So every test also shows that it does not.
static void take_sample(const Script *script, const json_t *id)
{
    if (!member_flag(json_array_get(script->points, (size_t)json_integer_value(id)), "checked"))
        fault();
    log_line(id);
}

static json_t *time_graphs(Script *script, const json_t *request)
{
    json_t *answers = json_array();
    json_t *wrong = json_array();
    bool damaged = false;
    script->timed = true;
    g_usleep(1000 * g_ascii_strtoull(g_getenv("SCRIPT_DELAY_MS") ? g_getenv("SCRIPT_DELAY_MS") : "0", NULL, 10));
    EACH_ITEM (graph, json_object_get(request, "graphs")) {
        json_t *spans = json_array();
        EACH_ITEM (id, graph) {
            const Part part = json_integer_value(id) == EMPTY_SAMPLE ? (Part){0} : launch(script, id);
            if (json_integer_value(id) != EMPTY_SAMPLE)
                take_sample(script, id);
            const double spread = part.mishap == MISHAP_NOISE ? 0.1 : 0.0005;
            const double time_ns = (double)part.time_ns * g_rand_double_range(script->random, 1 - spread, 1 + spread);
            damaged |= part.mishap == MISHAP_DAMAGE || part.mishap == MISHAP_DAMAGE_ONCE;
            if (part.mishap == MISHAP_WRONG_LATER)
                json_array_append_new(wrong, json_pack("{sO ss}", "id", id, "reason", "a scripted error"));
            json_array_append_new(spans, json_integer((json_int_t)time_ns + SCRIPT_OVERHEAD_NS));
        }
        json_array_append_new(answers, json_pack("{so sf}", "spans_ns", spans, "sm_clock_hz", 1.98e9));
    }
    return json_pack("{so so ss? ss si si}", "graphs", answers, "wrong", wrong, "damage",
                     damaged ? "scripted damage" : NULL, "driver", "1.0", "other_processes", machine_is("shared"),
                     "throttle", machine_is("hot") ? 0x20 : 0x1);
}

static json_t *count_points(Script *script, const json_t *request)
{
    if (machine_is("denied"))
        return json_pack("{ss si}", "error", "counters need permission", "code", EXIT_MACHINE);
    json_t *answers = json_array();
    EACH_ITEM (id, json_object_get(request, "points"))
        json_array_append_new(answers, json_pack("{s[{ss ss sI}]}", "metrics", "name", "instructions", "unit", "",
                                                 "value", (json_int_t)part_of(script, id).time_ns));
    return json_pack("{so}", "points", answers);
}

static json_t *answer_to(Script *script, const char *kind, const json_t *request)
{
    if (g_str_equal(kind, "open"))
        return open_problem(script, request);
    if (g_str_equal(kind, "check"))
        return check_points(script, request);
    if (g_str_equal(kind, "time"))
        return time_graphs(script, request);
    if (g_str_equal(kind, "count"))
        return count_points(script, request);
    return NULL;
}

static json_t *facts(const char *device)
{
    if (machine_is("none"))
        return json_pack("{ss si}", "error", "no GPU: as scripted", "code", EXIT_MACHINE);
    return json_pack("{ss ss++ si si si si si si sf sf}", "name", machine_is("other") ? "Other GPU" : "Scripted GPU",
                     "uuid", "GPU-", g_getenv("SCRIPT_UUID") ? g_getenv("SCRIPT_UUID") : "scripted", device, "count", 2,
                     "cc", 90, "sm_count", 132, "max_threads", 1024, "shared_bytes", 232448, "l2_bytes", 50 << 20,
                     "sm_clock_hz", 1.98e9, "peak_bytes", 3.35e12);
}

int main(int argc, char **argv)
{
    Script script = {.processor = host_processor_new(),
                     .buffers = g_ptr_array_new_with_free_func((GDestroyNotify)buffer_free),
                     .none = g_ptr_array_new(),
                     .candidates = g_array_new(FALSE, FALSE, sizeof(Candidate)),
                     .mark = mmap(NULL, MARK_PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, MARK_FD, 0),
                     .random = g_rand_new_with_seed(1)};
    script.truth = (AnswerSource){.buffers = script.none, .is_formula = true, .fragile = true};
    g_array_set_clear_func(script.candidates, (GDestroyNotify)candidate_release);
    json_auto_t *start = json_pack("{si}", "started", getpid());
    json_auto_t *first = facts(argc > 1 ? argv[1] : "");
    log_line(start);
    channel_send(CHANNEL_FD, first, NULL);
    for (;;) {
        g_autoptr(GBytes) bytes = NULL;
        json_auto_t *request = channel_receive(CHANNEL_FD, &bytes);
        if (!request)
            _exit(0);
        json_auto_t *answer = answer_to(&script, member_text(request, "request"), request);
        if (answer)
            channel_send(CHANNEL_FD, answer, NULL);
    }
}
