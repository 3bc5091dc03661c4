#include "bench/worker/check.h"

#include "bench/worker/damage.h"
#include "bench/worker/finding.h"
#include "bench/worker/sample.h"
#include "bench/worker/truth.h"

#include <inttypes.h>
#include <math.h>

G_STATIC_ASSERT((int)DEVICE_PROJECTIONS == (int)ANSWER_PROJECTIONS);

// On the notepad.
typedef struct {
    uint64_t stamps[2];
    Finding differences;
    Digest digest;
} Observation;

typedef struct {
    Gpu *gpu;
    const Rival *rival;
    Timed path;
    const char *source; // Whose answer a given class is, as in "most rivals give".
    Observation *on_gpu;
    const Observation *seen;
} Check;

// Takes `words`.
static bool fail_wrong(GError **error, char *words)
{
    fail_point(error, STATUS_WRONG, "%s", words);
    g_free(words);
    return false;
}

// Compares an output with an exemplar, takes its digest, or both. The results are in `check->seen`.
static bool observe(const Check *check, const Output *output, const Exemplar *other, CompareKind kind, bool digest,
                    GError **error)
{
    Gpu *gpu = check->gpu;
    const Buffer *buffer = output->buffer;
    const unsigned char poison = buffer_poison(buffer) ^ (kind == COMPARE_UNWRITTEN ? 0xff : 0);
    const size_t start = offsetof(Observation, differences);
    gpu_set(gpu, gpu->notepad + start, 0, sizeof(Observation) - start);
    if (other)
        gpu_compare(gpu,
                    (CompareArguments){buffer->data, other->data, buffer->scalars, buffer->scalar, kind, poison,
                                       output->relative, output_floor(output, other), &check->on_gpu->differences});
    if (digest)
        gpu_digest(gpu,
                   (DigestArguments){buffer->data, buffer->scalars, buffer->scalar, poison, 0, &check->on_gpu->digest});
    return gpu_read_notepad(gpu, sizeof(Observation), error);
}

static bool matches(const Check *check, const Output *output, const Exemplar *exemplar, const char *source,
                    GError **error)
{
    if (!observe(check, output, exemplar, COMPARE_CLOSE, false, error))
        return false;
    const Finding differences = check->seen->differences;
    if (!differences.count)
        return true;
    // Nothing but NaN has a likelier cause than any one value shows.
    if (!observe(check, output, NULL, COMPARE_CLOSE, true, error))
        return false;
    const Digest *digest = &check->seen->digest;
    const bool all_nan = digest->nan.count == output->buffer->scalars && !digest->poison.count;
    return fail_wrong(error, all_nan ? finding_nan(output->buffer, digest->nan)
                                     : finding_difference(output->buffer, differences, exemplar->data, source));
}

// Any integer is a fair result, the poison too. An element that follows the poison when that is changed is not.
static bool integers_are_written(const Check *check, const Output *output, GError **error)
{
    Exemplar *first = exemplar_of(check->gpu, output->buffer, error);
    if (!first)
        return false;
    const bool observed = sample_for_check(check->gpu, check->rival, check->path, true, check->on_gpu->stamps, error) &&
                          observe(check, output, first, COMPARE_UNWRITTEN, false, error);
    const Finding unwritten = check->seen->differences;
    exemplar_free(first);
    if (observed && unwritten.count)
        return fail_wrong(error, finding_unwritten(output->buffer, unwritten));
    // The other outputs may be held to a reference that leaves the usual poison.
    return observed && sample_for_check(check->gpu, check->rival, check->path, false, check->on_gpu->stamps, error);
}

// What can be said of an output with no truth for each element.
static bool is_sound(const Check *check, const Output *output, Digest *digest, GError **error)
{
    const Buffer *buffer = output->buffer;
    if (!observe(check, output, NULL, COMPARE_CLOSE, true, error))
        return false;
    *digest = check->seen->digest;
    if (buffer->role == ROLE_OUT && digest->poison.count)
        return scalar_is_float(buffer->scalar) ? fail_wrong(error, finding_unwritten(buffer, digest->poison))
                                               : integers_are_written(check, output, error);
    return !digest->nan.count || fail_wrong(error, finding_nan(buffer, digest->nan));
}

static bool sum_matches(const Output *output, const Digest *digest, GError **error)
{
    const Buffer *buffer = output->buffer;
    const Digest *truth = &output->stated->digest;
    const double allowed = output->relative * fabs(truth->sum) + output_floor(output, output->stated);
    if (!scalar_is_float(buffer->scalar))
        return fabs((double)(int64_t)(digest->integer_sum - truth->integer_sum)) <= allowed ||
               fail_point(error, STATUS_WRONG, "sum(%s) is %" PRId64 ", and expect gives %" PRId64, buffer->name,
                          (int64_t)digest->integer_sum, (int64_t)truth->integer_sum);
    const double sum = digest->finite == buffer->scalars ? digest->sum : INFINITY;
    const double wanted = truth->finite ? truth->sum : NAN;
    return fabs(sum - wanted) <= allowed ||
           fail_point(error, STATUS_WRONG, "sum(%s) is %.10g, and expect gives %.10g", buffer->name, sum, wanted);
}

// Finds the class of answers that an output belongs to, or founds one.
static bool classify(const Check *check, const Output *output, const Digest *digest, int64_t *found, GError **error)
{
    GPtrArray *classes = output->buffer->classes;
    for (*found = 0; *found < classes->len; ++*found) {
        const Exemplar *exemplar = g_ptr_array_index(classes, *found);
        if (exemplar->digest.hash == digest->hash)
            return true;
        if (!observe(check, output, exemplar, COMPARE_CLOSE, false, error))
            return false;
        if (!check->seen->differences.count)
            return true;
    }
    Exemplar *exemplar = exemplar_of(check->gpu, output->buffer, error);
    if (exemplar)
        g_ptr_array_add(classes, exemplar);
    return exemplar;
}

static json_t *answer_of(const Output *output, const Exemplar *exemplar)
{
    const Digest *digest = &exemplar->digest;
    // Errors within the tolerance, under random signs, add up like a random walk. This is six deviations of it.
    const double slack = 6 * sqrt((double)digest->finite) * (2 * output_floor(output, exemplar) - output->absolute);
    json_t *projections = json_array();
    for (size_t i = 0; i < DEVICE_PROJECTIONS; i++)
        json_array_append_new(projections, json_real(isfinite(digest->projections[i]) ? digest->projections[i] : 0));
    return json_pack("{sI so sf}", "hash", (json_int_t)digest->hash, "projections", projections, "slack", slack);
}

static json_t *check_output(const Check *check, const Output *output, int64_t class, GError **error)
{
    const Exemplar *stated = output->any ? NULL : output->stated;
    Digest digest = {0};
    if (stated && output->expect != EXPECT_SUM) {
        if (!matches(check, output, stated, output->expect ? "expect gives" : "the reference gives", error))
            return NULL;
    } else if (!is_sound(check, output, &digest, error) || (stated && !sum_matches(output, &digest, error))) {
        return NULL;
    }
    if (stated)
        return json_pack("{sb so}", "stated", true, "answer", answer_of(output, stated));
    if (output->any)
        return json_object();
    const GPtrArray *classes = output->buffer->classes;
    if (class == ANY_CLASS ? !classify(check, output, &digest, &class, error)
                           : !matches(check, output, g_ptr_array_index(classes, class), check->source, error))
        return NULL;
    return json_pack("{sI sb so}", "class", (json_int_t) class, "zero", !digest.nonzero && output->buffer->scalars,
                     "answer", answer_of(output, g_ptr_array_index(classes, class)));
}

static json_t *check_outputs(const Check *check, const Truth *truth, const json_t *point, GError **error)
{
    const json_t *classes = json_object_get(point, "classes");
    bool capturable = !member_flag(point, "in_stream");
    if (check->path == TIMED_NONE && check->rival->program->call &&
        !sample_try_call(check->gpu, check->rival, &capturable, error))
        return NULL;
    if (!sample_for_check(check->gpu, check->rival, check->path, false, check->on_gpu->stamps, error) ||
        (!truth->outputs->len && !gpu_read_notepad(check->gpu, sizeof(Observation), error)))
        return NULL;
    json_auto_t *outputs = json_array();
    for (guint i = 0; i < truth->outputs->len; i++) {
        const json_t *class = json_array_get(classes, i);
        if (json_array_append_new(outputs, check_output(check, &g_array_index(truth->outputs, Output, i),
                                                        class ? json_integer_value(class) : ANY_CLASS, error)) != 0)
            return NULL;
    }
    return json_pack("{sO sb sI}", "outputs", outputs, "capturable", capturable, "span_ns",
                     (json_int_t)(check->seen->stamps[1] - check->seen->stamps[0]));
}

static json_t *check_point(const Check *check, const Truth *truth, const json_t *point, bool careful, GError **error)
{
    json_auto_t *answer = check_outputs(check, truth, point, error);
    if (!answer && !(answer = point_failure(error)))
        return NULL;
    g_autofree char *damage = NULL;
    if (careful && !damage_find(check->gpu, check->rival->program->buffers, &damage, error))
        return NULL;
    if (damage)
        return json_pack("{si so}", "status", STATUS_WRONG, "reason", json_text(damage));
    return json_incref(answer);
}

// Adds the names of the outputs that their tolerance hardly checks.
static bool list_faint(Gpu *gpu, const Truth *truth, json_t *names, GError **error)
{
    for (guint i = 0; i < truth->outputs->len; i++) {
        const Output *output = &g_array_index(truth->outputs, Output, i);
        const GPtrArray *classes = output->buffer->classes;
        const Exemplar *exemplar = output->stated ? output->stated : classes->len ? classes->pdata[0] : NULL;
        bool faint = false;
        if (exemplar && !output->any && output->expect != EXPECT_SUM && output->relative > 0 &&
            !exemplar_is_faint(gpu, output, exemplar, &faint, error))
            return false;
        if (faint)
            json_array_append_new(names, json_string(output->buffer->name));
    }
    return true;
}

json_t *check_points(Problem *problem, const json_t *request, GError **error)
{
    Gpu *gpu = problem->gpu;
    const Truth *truth = truth_for(problem, json_object_get(request, "truth"), error);
    json_auto_t *failure = truth ? NULL : point_failure(error);
    if ((!truth && !failure) || !gpu_wait(gpu, error))
        return NULL;
    json_auto_t *answers = json_array();
    EACH_ITEM (point, json_object_get(request, "points")) {
        const Check check = {gpu,
                             problem_rival(problem, json_object_get(point, "id")),
                             (Timed)member_integer(request, "path"),
                             member_text(request, "source"),
                             (Observation *)gpu->notepad,
                             (const Observation *)gpu->notepad_copy};
        json_t *answer =
            truth ? check_point(&check, truth, point, member_flag(request, "careful"), error) : json_incref(failure);
        if (json_array_append_new(answers, answer) != 0)
            return NULL;
    }
    json_auto_t *faint = json_array();
    if (truth && member_integer(request, "path") == TIMED_NONE && !list_faint(gpu, truth, faint, error))
        return NULL;
    return gpu_wait(gpu, error) ? json_pack("{sO sO}", "points", answers, "faint", faint) : NULL;
}
