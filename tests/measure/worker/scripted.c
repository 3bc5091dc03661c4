#include "bench/protocol/channel.h"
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
    GArray *classes; // int64_t: the answer of each.
    bool damaged, timed;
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
                  member_integer(json_array_get(arguments, 2), "bits"),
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

static json_t *open_problem(Script *script, const json_t *request)
{
    json_decref(script->points);
    script->points = json_incref(json_object_get(request, "points"));
    g_array_set_size(script->classes, 0);
    script->damaged = script->timed = false;
    json_auto_t *size = json_pack("{si}", "opened", (int)json_array_size(script->points));
    if (g_getenv("SCRIPT_LOG_OPENS"))
        log_line(size);
    json_t *answers = json_array();
    for (size_t i = 0; i < json_array_size(script->points); i++) {
        json_auto_t *id = json_integer((json_int_t)i);
        json_array_append_new(answers, part_of(script, id).mishap == MISHAP_INFEASIBLE
                                           ? failure(STATUS_INFEASIBLE, "a scripted limit")
                                           : json_object());
    }
    return json_pack("{so sf}", "points", answers, "tick_ns", 32.0);
}

static json_t *check_point(Script *script, const json_t *request, const json_t *point)
{
    const Part part = launch(script, json_object_get(point, "id"));
    json_object_set_new(json_array_get(script->points, (size_t)member_integer(point, "id")), "checked", json_true());
    const json_t *class = json_array_get(json_object_get(point, "classes"), 0);
    const bool stated = json_object_get(json_object_get(request, "truth"), "formulas");
    if (part.mishap == MISHAP_WRONG || (stated && part.answer) ||
        (part.mishap == MISHAP_WRONG_LATER && script->timed) ||
        (part.mishap == MISHAP_DAMAGE && script->timed && member_flag(request, "careful")))
        return failure(STATUS_WRONG, "a scripted error");
    guint found = 0;
    while (found < script->classes->len && g_array_index(script->classes, int64_t, found) != part.answer)
        found++;
    if (found == script->classes->len)
        g_array_append_val(script->classes, part.answer);
    if (class && json_integer_value(class) != ANY_CLASS && json_integer_value(class) != found)
        return failure(STATUS_WRONG, member_text(request, "source"));
    json_t *output = stated ? json_pack("{sb}", "stated", true) : json_pack("{si}", "class", found);
    json_object_set_new(output, "answer", json_pack("{sI sf}", "hash", (json_int_t)part.answer, "slack", 0.0));
    return json_pack("{s[o] sb sI}", "outputs", output, "capturable", part.mishap != MISHAP_NO_GRAPH, "span_ns",
                     (json_int_t)part.time_ns);
}

static json_t *check_points(Script *script, const json_t *request)
{
    json_t *answers = json_array();
    EACH_ITEM (point, json_object_get(request, "points"))
        json_array_append_new(answers, check_point(script, request, point));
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
            script->damaged |= part.mishap == MISHAP_DAMAGE || part.mishap == MISHAP_DAMAGE_ONCE;
            json_array_append_new(spans, json_integer((json_int_t)time_ns + SCRIPT_OVERHEAD_NS));
        }
        json_array_append_new(answers, json_pack("{so sf}", "spans_ns", spans, "sm_clock_hz", 1.98e9));
    }
    return json_pack("{so ss si si}", "graphs", answers, "driver", "1.0", "other_processes", machine_is("shared"),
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
    if (g_str_equal(kind, "audit"))
        return json_pack("{ss?}", "damage", script->damaged ? "scripted damage" : NULL);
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
    Script script = {.classes = g_array_new(FALSE, FALSE, sizeof(int64_t)),
                     .mark = mmap(NULL, MARK_PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, MARK_FD, 0),
                     .random = g_rand_new_with_seed(1)};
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
