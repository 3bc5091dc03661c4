#include "bench/check/timed.h"

#include "bench/check/finding.h"
#include "bench/check/sensitivity.h"

// A hash reads half as much as a comparison, which makes up for its own launch from about this size.
enum { LEAST_HASHED_BYTES = 8 << 20 };

// The two totals of one output.
enum { HASH, RESULT, TOTALS_AN_OUTPUT };

typedef enum { BY_DIGEST, BY_UNORDERED_HASH, BY_ELEMENTS } Method;

static Method method_of(const Judged *judged)
{
    if (!judged->expected || judged->output.expect == EXPECT_SUM)
        return BY_DIGEST;
    return judged->output.unordered ? BY_UNORDERED_HASH : BY_ELEMENTS;
}

size_t timed_totals(const Candidate *candidate)
{
    return (size_t)TOTALS_AN_OUTPUT * candidate->outputs->len;
}

static void queue_comparison(Judged *judged, Totals *totals)
{
    const Buffer *buffer = judged->output.buffer;
    Processor *processor = buffer->processor;
    judged->compared_refined = judged->expected->refined;
    Pass pass = {PASS_COMPARE, &totals[RESULT],
                 .compare = widest_comparison(judged->expected, judged->assessment.tolerance, judged->compared_refined,
                                              buffer->array.data)};
    // Elements that differ from the truth are slow to judge, and most kernels repeat their bits.
    if (judged->assessment.errors.differing || array_bytes(buffer->array) >= LEAST_HASHED_BYTES) {
        processor->run(processor, &(Pass){PASS_HASH, &totals[HASH], .plain.array = buffer->array});
        pass.compare.hash = &totals[HASH].hash;
        pass.compare.known_hash = judged->answer.hash;
    }
    processor->run(processor, &pass);
}

void timed_queue(Candidate *candidate, Totals *totals)
{
    for (guint i = 0; i < candidate->outputs->len; i++, totals += TOTALS_AN_OUTPUT) {
        Judged *judged = &g_array_index(candidate->outputs, Judged, i);
        const Buffer *buffer = judged->output.buffer;
        Processor *processor = buffer->processor;
        if (judged->output.length)
            output_trim(&judged->output, buffer->array, judged->output.length->array);
        if (method_of(judged) == BY_DIGEST)
            processor->run(processor,
                           &(Pass){PASS_DIGEST, &totals[RESULT], .digest = {buffer->array, buffer->poison, INFINITY}});
        else if (method_of(judged) == BY_UNORDERED_HASH)
            processor->run(processor, &(Pass){PASS_HASH_UNORDERED, &totals[HASH],
                                              .elements = {buffer->array, .lanes = buffer->lanes}});
        else
            queue_comparison(judged, totals);
    }
}

// A copy on the host of one scalar of an array, in `bits`. An array with no data stays one.
static Array scalar_copy(Processor *processor, Array array, uint64_t index, uint64_t *bits)
{
    if (array.data)
        *bits = processor_bits(processor, array, index);
    return (Array){array.data ? (unsigned char *)bits : NULL, 1, array.scalar};
}

// Whether the element with the largest error is too far off, now that the sensitivity is known.
static bool farthest_fails(const Judged *judged, const Errors *errors)
{
    Processor *processor = judged->output.buffer->processor;
    const uint64_t index = farthest_index(errors->farthest);
    ComparePass pass = widest_comparison(judged->expected, judged->assessment.tolerance, true, NULL);
    g_autofree uint64_t *bits = g_new(uint64_t, 3);
    pass.before = scalar_copy(processor, array_at(pass.truth, pass.before), index, &bits[0]).data;
    pass.truth = scalar_copy(processor, pass.truth, index, &bits[1]);
    pass.sensitivity = scalar_copy(processor, pass.sensitivity, index, &bits[2]);
    Errors one = {0};
    errors_add(&one, &pass, 0, farthest_error(errors->farthest));
    return one.outside.count;
}

static char *review_comparison(Candidate *candidate, Judged *judged, const Errors *errors, bool *again)
{
    const CheckedOutput *output = &judged->output;
    Expected *expected = judged->expected;
    const Assessment assessment =
        assess_errors(output, expected, judged->assessment.tolerance, judged->compared_refined, errors);
    if (must_be_exact(candidate, judged, &assessment, NULL))
        return g_strdup_printf("'%s' is off by up to %.3g; it only copies its inputs, so it has to be exact",
                               output->buffer->name, errors->most_absolute);
    if (!assessment.excess)
        return assessment.unproven && !judged->assessment.unproven ? finding_unproven(output) : NULL;
    if (!judged->compared_refined && is_refinable(expected)) {
        expected_refine(expected);
        if (!expected->refined)
            return NULL;
        if (!errors->farthest || !farthest_fails(judged, errors)) {
            *again = true;
            return NULL;
        }
    }
    return finding_failure(output, expected, &assessment, NULL, "");
}

static char *review_output(Candidate *candidate, Judged *judged, const Totals *totals, bool *again)
{
    const Buffer *buffer = judged->output.buffer;
    const Digest *digest = &totals[RESULT].digest;
    if (method_of(judged) == BY_ELEMENTS)
        return review_comparison(candidate, judged, &totals[RESULT].errors, again);
    if (method_of(judged) == BY_UNORDERED_HASH)
        return totals[HASH].hash == judged->unordered_hash
                   ? NULL
                   : g_strdup_printf("'%s' holds other values than after its first launch", buffer->name);
    if (!buffer->first && buffer->array.count >= sizeof(uint64_t) && digest->poison.count == buffer->array.count)
        return finding_unwritten(buffer, digest->poison);
    Judged copy = *judged;
    return judge_digest(&copy, digest, false);
}

char *timed_review(Candidate *candidate, const Totals *totals, bool *again)
{
    char *words = NULL;
    for (guint i = 0; i < candidate->outputs->len && !words; i++, totals += TOTALS_AN_OUTPUT)
        words = review_output(candidate, &g_array_index(candidate->outputs, Judged, i), totals, again);
    return words;
}
