#include "bench/check/judge.h"

#include "bench/check/copying.h"
#include "bench/check/finding.h"

G_STATIC_ASSERT((int)DIGEST_PROJECTIONS == (int)ANSWER_PROJECTIONS);

static Digest digest_of(const Buffer *buffer, Array array, double mask)
{
    return processor_measure(buffer->processor, (Pass){PASS_DIGEST, .digest = {array, buffer->poison, mask}}).digest;
}

// Rounding errors, under random signs, add up like a random walk. This is six deviations of it, for the errors that
// the tolerance allows on average and for four times those that the output has.
static double slack_of(const Judged *judged, const Digest *digest)
{
    const Limits limits = limits_of(judged->output.buffer->array.scalar);
    const Tolerance tolerance = judged->assessment.tolerance;
    const double share = tolerance.stated ? tolerance.relative : limits.most_mean * limits.unit;
    const double slack = 6 * (share * sqrt(digest->squares) + tolerance.absolute * sqrt((double)digest->finite) +
                              4 * sqrt(judged->assessment.errors.squares));
    // Squares of huge doubles overflow, and an infinite slack would pass anything.
    return isfinite(slack) ? slack : 0;
}

// Records the digest of an output that has passed.
static void record_answer(Judged *judged, unsigned char *got)
{
    const Expected *expected = judged->expected;
    const Digest digest = judged->assessment.errors.differing
                              ? digest_of(expected->buffer, array_at(expected->array, got), expected->mask)
                              : expected->digest;
    judged->zero = !digest.nonzero;
    judged->answer = (Answer){.hash = digest.hash, .slack = slack_of(judged, &digest)};
    for (size_t i = 0; i < ANSWER_PROJECTIONS; i++)
        judged->answer.projections[i] = isfinite(digest.projections[i]) ? digest.projections[i] : 0;
}

bool must_be_exact(Candidate *candidate, Judged *judged, const Assessment *assessment, unsigned char *got)
{
    const Expected *expected = judged->expected;
    Buffer *buffer = expected->buffer;
    if (assessment->excess || assessment->tolerance.stated || assessment->errors.absolute == 0 ||
        judged->output.expect == EXPECT_SUM)
        return false;
    if (!buffer->copies)
        buffer->copies = only_copies(expected->source, expected, got) ? COPIES_YES : COPIES_NO;
    if (buffer->copies == COPIES_YES && !judged->copies)
        judged->copies = only_copies(&candidate->source, expected, got) ? COPIES_YES : COPIES_NO;
    // An output that is within its tolerance stays right if there is no room to look further.
    if (g_error_matches(buffer->processor->error, POINT_ERROR, STATUS_INFEASIBLE))
        g_clear_error(&buffer->processor->error);
    return judged->copies == COPIES_YES;
}

// `candidate` may be NULL for a sum.
static void compare_with(Candidate *candidate, Judged *judged, Expected *expected, unsigned char *got, bool reported)
{
    judged->expected = expected;
    judged->assessment = assess(&judged->output, expected, got, reported);
    if (expected->buffer->processor->error || !must_be_exact(candidate, judged, &judged->assessment, got))
        return;
    CheckedOutput exact = judged->output;
    exact.tolerance = (Tolerance){.stated = true};
    judged->assessment = assess(&exact, expected, got, reported);
    judged->assessment.copies = true;
}

static char *hold_to(Candidate *candidate, Judged *judged, Expected *expected, unsigned char *got, const char *whose,
                     bool reported)
{
    compare_with(candidate, judged, expected, got, reported);
    if (judged->assessment.excess)
        return finding_failure(&judged->output, expected, &judged->assessment, got, whose);
    if (reported)
        record_answer(judged, got);
    return NULL;
}

static char *judge_sum(Judged *judged, const Digest *digest, bool reported)
{
    const Buffer *buffer = judged->output.buffer;
    const Array sum = sum_new(buffer, digest);
    char *words = hold_to(NULL, judged, judged->output.stated, sum.data, "expect gives", reported);
    buffer->processor->release(sum.data);
    return words;
}

char *judge_digest(Judged *judged, const Digest *digest, bool reported)
{
    const Buffer *buffer = judged->output.buffer;
    if (!buffer->first && digest->poison.count && scalar_is_float(buffer->array.scalar))
        return finding_unwritten(buffer, digest->poison);
    if (digest->nan.count)
        return finding_nan(buffer, digest->nan);
    return judged->output.expect == EXPECT_SUM ? judge_sum(judged, digest, reported) : NULL;
}

// Finds the class of answers that an output belongs to, or founds one.
static void classify(Candidate *candidate, Judged *judged, const Digest *digest, bool reported)
{
    Buffer *buffer = judged->output.buffer;
    GPtrArray *classes = buffer->classes;
    for (guint i = 0; i < classes->len; i++) {
        judged->class = i;
        judged->expected = g_ptr_array_index(classes, i);
        const bool equal = judged->expected->digest.hash == digest->hash && !judged->output.unordered;
        judged->assessment = (Assessment){.tolerance = judged->output.tolerance, .live = buffer->array.count};
        if (!equal)
            compare_with(candidate, judged, judged->expected, buffer->array.data, reported);
        if (!judged->assessment.excess)
            return;
    }
    judged->class = classes->len;
    const Array copy =
        processor_new_array(buffer->processor, buffer->array, "the answer that '%s' is checked against", buffer->name);
    processor_copy(buffer->processor, copy, buffer->array.data);
    judged->expected = copy.data ? expected_new(&judged->output, &candidate->source, copy) : NULL;
    judged->assessment = (Assessment){.tolerance = judged->output.tolerance, .live = buffer->array.count};
    if (judged->expected)
        g_ptr_array_add(classes, judged->expected);
}

static char *judge_stated(Candidate *candidate, Judged *judged, bool reported)
{
    const CheckedOutput *output = &judged->output;
    const Buffer *buffer = output->buffer;
    g_autofree char *words = hold_to(candidate, judged, output->stated, buffer->array.data,
                                     output->expect ? "expect gives" : "the reference gives", reported);
    if (!words)
        return NULL;
    // Nothing but NaN has a likelier cause than any one value shows.
    const Digest digest = digest_of(buffer, buffer->array, INFINITY);
    const bool all_nan = digest.nan.count == buffer->array.count && !digest.poison.count;
    return all_nan ? finding_nan(buffer, digest.nan) : g_steal_pointer(&words);
}

// `earlier` is the class that an earlier launch on the same data was of. Being right later does not make up for it.
static char *judge_by_rivals(Candidate *candidate, Judged *judged, const Expected *earlier, int64_t class,
                             JudgeOptions options)
{
    const Buffer *buffer = judged->output.buffer;
    Expected *wanted = g_ptr_array_index(buffer->classes, class);
    char *words = earlier && earlier != wanted
                      ? hold_to(candidate, judged, wanted, earlier->array.data, options.whose, false)
                      : NULL;
    judged->class = class;
    return words ? words : hold_to(candidate, judged, wanted, buffer->array.data, options.whose, !options.other_data);
}

static char *judge_output(Candidate *candidate, Judged *judged, int64_t class, JudgeOptions options)
{
    const CheckedOutput *output = &judged->output;
    const Buffer *buffer = output->buffer;
    const Expected *earlier = judged->class == ANY_CLASS ? NULL : judged->expected;
    const bool reported = !options.other_data;
    if (output->stated && output->expect != EXPECT_SUM) {
        output_sort(output, buffer->array);
        return judge_stated(candidate, judged, reported);
    }
    Digest digest = digest_of(buffer, buffer->array, INFINITY);
    if (!buffer->first && digest.poison.count && !scalar_is_float(buffer->array.scalar)) {
        const Finding unwritten = source_unwritten(&candidate->source, output->buffer, buffer->array.data);
        if (unwritten.count)
            return finding_unwritten(buffer, unwritten);
    }
    char *words = judge_digest(judged, &digest, reported);
    if (words || output->stated || output->tolerance.any)
        return words;
    output_sort(output, buffer->array);
    if (class != ANY_CLASS)
        return judge_by_rivals(candidate, judged, earlier, class, options);
    classify(candidate, judged, &digest, reported);
    if (judged->expected && reported)
        record_answer(judged, buffer->array.data);
    return NULL;
}

// Only a truth for each element can show that it is right to leave every output as it was.
static bool changes_nothing(const GArray *outputs)
{
    for (guint i = 0; i < outputs->len; i++) {
        const CheckedOutput *output = &g_array_index(outputs, CheckedOutput, i);
        if (!output->buffer->first || (output->stated && output->expect != EXPECT_SUM))
            return false;
    }
    for (guint i = 0; i < outputs->len; i++) {
        const Buffer *buffer = g_array_index(outputs, CheckedOutput, i).buffer;
        const Pass pass = {PASS_FIND_CHANGED, .plain = {buffer->array, .other = buffer->first}};
        if (processor_measure(buffer->processor, pass).finding.count)
            return false;
    }
    return outputs->len;
}

static char *trim_to_length(const CheckedOutput *output)
{
    const Buffer *buffer = output->buffer, *holder = output->length;
    const double length = real_of_bits(holder->array.scalar, processor_bits(buffer->processor, holder->array, 0));
    const uint64_t room = buffer->array.count / buffer->lanes;
    output_trim(output, buffer->array, holder->array);
    if (length >= 0 && length <= (double)room)
        return NULL;
    return g_strdup_printf("%s[0] is %.0f, which cannot be the length of '%s' with its %" G_GUINT64_FORMAT " elements",
                           holder->name, length, buffer->name, room);
}

static void start_judging(Candidate *candidate, const GArray *outputs)
{
    const Judged unjudged = {.class = ANY_CLASS};
    while (candidate->outputs->len < outputs->len)
        g_array_append_val(candidate->outputs, unjudged);
    for (guint i = 0; i < outputs->len; i++)
        g_array_index(candidate->outputs, Judged, i).output = g_array_index(outputs, CheckedOutput, i);
}

static char *finish_output(Judged *judged)
{
    const CheckedOutput *output = &judged->output;
    const Buffer *buffer = output->buffer;
    if (output->unordered)
        judged->unordered_hash =
            processor_measure(buffer->processor,
                              (Pass){PASS_HASH_UNORDERED, .elements = {buffer->array, .lanes = buffer->lanes}})
                .hash;
    return judged->unproven && judged->assessment.unproven ? finding_unproven(output) : NULL;
}

char *judge_launch(Candidate *candidate, const GArray *outputs, JudgeOptions options)
{
    start_judging(candidate, outputs);
    if (!options.other_data && changes_nothing(outputs))
        return g_strdup("it changes none of its outputs; if that is right, say so with an 'expect' for each element");
    char *words = NULL;
    for (guint i = 0; i < outputs->len && !words; i++)
        if (g_array_index(outputs, CheckedOutput, i).length)
            words = trim_to_length(&g_array_index(outputs, CheckedOutput, i));
    for (guint i = 0; i < outputs->len && !words; i++) {
        Judged *judged = &g_array_index(candidate->outputs, Judged, i);
        words = judge_output(candidate, judged, options.classes ? options.classes[i] : ANY_CLASS, options);
        if (!words)
            words = finish_output(judged);
    }
    return words;
}

void candidate_forget(Candidate *candidate)
{
    for (guint i = 0; i < candidate->outputs->len; i++) {
        Judged *judged = &g_array_index(candidate->outputs, Judged, i);
        *judged = (Judged){.class = ANY_CLASS, .copies = judged->copies, .unproven = judged->assessment.unproven};
    }
}

void candidate_errors(const Candidate *candidate, double *most, double *mean)
{
    *most = *mean = NAN;
    for (guint i = 0; i < candidate->outputs->len; i++) {
        const Judged *judged = &g_array_index(candidate->outputs, Judged, i);
        const Errors *errors = &judged->assessment.errors;
        if (isinf(farthest_error(errors->farthest)) || !isfinite(errors->units)) {
            *most = *mean = NAN;
            return;
        }
        if (judged->expected) {
            *most = fmax(*most, errors->most_units);
            *mean = fmax(*mean, errors->units / (double)judged->assessment.live);
        }
    }
}
