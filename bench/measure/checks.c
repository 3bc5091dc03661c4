#include "bench/measure/checks.h"

#include "bench/measure/describe.h"
#include "bench/measure/vote.h"

#include <stdlib.h>

// About what a flush and two stamps add to a sample.
#define SAMPLE_OVERHEAD_NS 45e3

typedef struct {
    Timed path; // TIMED_NONE before timing.
    bool careful;
    const char *source;
} Manner;

// The one object among `known` that equals `value`, which this takes.
static json_t *shared(json_t *known, json_t *value)
{
    char *key = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
    if (!json_object_get(known, key))
        json_object_set(known, key, value);
    json_decref(value);
    value = json_object_get(known, key);
    free(key);
    return value;
}

// Tunes must not change the answer, so one run of a bench's reference serves all of its points with the same buffers.
static void assign_truths(const Problem *problem, const GPtrArray *rivals)
{
    json_auto_t *truths = json_object();
    json_auto_t *cases = json_object();
    g_autoptr(GHashTable) by_case = g_hash_table_new(NULL, NULL);
    EACH_RIVAL (rival, rivals) {
        g_clear_pointer(&rival->classes, json_decref);
        g_clear_pointer(&rival->truth, json_decref);
        if (rival->is_base && problem_has_in_play(problem, rival->partner)) {
            rival->truth = json_incref(rival->partner->truth);
            continue;
        }
        json_t *stated =
            shared(cases, json_pack("[soo]", rival->point->bench, describe_truth(rival), describe_inputs(rival)));
        if (!g_hash_table_contains(by_case, stated)) {
            json_t *truth = json_copy(json_array_get(stated, 1));
            json_object_set_new(truth, "reference", describe_reference(rival));
            g_hash_table_insert(by_case, stated, shared(truths, truth));
        }
        rival->truth = json_incref(g_hash_table_lookup(by_case, stated));
    }
}

// Checks `rivals`, a request for each truth. Returns an array with an answer for each of the problem's rivals.
static json_t *ask(Problem *problem, const GPtrArray *rivals, Manner manner, GError **error)
{
    json_auto_t *answers = json_array();
    for (guint i = 0; i < problem->rivals->len; i++)
        json_array_append_new(answers, json_null());
    g_autoptr(GHashTable) by_truth = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    EACH_RIVAL (rival, rivals) {
        if (!g_hash_table_contains(by_truth, rival->truth))
            g_hash_table_insert(by_truth, rival->truth, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(by_truth, rival->truth), rival);
    }
    EACH_RIVAL (first, rivals) {
        GPtrArray *group = g_hash_table_lookup(by_truth, first->truth);
        if (g_ptr_array_index(group, 0) != first)
            continue;
        json_t *points = json_array();
        EACH_RIVAL (rival, group)
            json_array_append_new(points, json_pack("{si sO* sb}", "id", rival->id, "classes", rival->classes,
                                                    "in_stream", rival->in_stream));
        json_auto_t *answer = problem_ask(problem, "check",
                                          json_pack("{sO so si sb ss}", "truth", first->truth, "points", points, "path",
                                                    manner.path, "careful", manner.careful, "source", manner.source),
                                          error);
        if (!answer) {
            problem->at_stake = g_ptr_array_ref(group);
            return NULL;
        }
        EACH_ITEM (name, json_object_get(answer, "faint"))
            run_note(problem_run(problem),
                     "%s: the largest values in '%s' raise its tolerance above many of the others, which are then "
                     "hardly checked; if they are masks, give 'tolerance %s = 0, ABS'",
                     first->point->family, json_string_value(name), json_string_value(name));
        EACH_ITEM (own, json_object_get(answer, "points"))
            if (own_index < group->len)
                json_array_set(answers, ((Rival *)g_ptr_array_index(group, own_index))->id, own);
    }
    return json_incref(answers);
}

static void take_answer(Rival *rival, const char *buffer, const json_t *digest)
{
    Answer answer = {run_text(rival->run, buffer), (uint64_t)member_integer(digest, "hash"),
                     .slack = member_real(digest, "slack")};
    for (size_t i = 0; i < ANSWER_PROJECTIONS; i++)
        answer.projections[i] = json_number_value(json_array_get(json_object_get(digest, "projections"), i));
    g_array_append_val(rival->point->answers, answer);
}

static void take_findings(Problem *problem, Rival *rival, const json_t *answer)
{
    problem->in_stream |= rival->in_stream || !member_flag(answer, "capturable");
    rival->cost_ns = (double)MAX(member_integer(answer, "span_ns"), 0) + SAMPLE_OVERHEAD_NS;
    json_decref(rival->classes);
    rival->classes = json_array();
    g_array_set_size(rival->point->answers, 0);
    rival->point->checked = CHECKED_NONE;
    EACH_ITEM (output, json_object_get(rival->truth, "outputs")) {
        const json_t *found = json_array_get(json_object_get(answer, "outputs"), output_index);
        const char *name = member_text(output, "name");
        json_array_append_new(
            rival->classes, json_integer(json_object_get(found, "class") ? member_integer(found, "class") : ANY_CLASS));
        if (json_object_get(found, "answer"))
            take_answer(rival, name, json_object_get(found, "answer"));
        if (member_flag(found, "stated"))
            rival->point->checked = CHECKED_TRUTH;
        if (member_flag(found, "zero") && !rival->is_base)
            run_note(rival->run, "%s: '%s' is all zeros, and no 'expect' or 'reference' says that it should be",
                     rival->point->bench, name);
    }
}

// `preface` starts the reason of a rival that is wrong.
static bool check_first_time(Problem *problem, const GPtrArray *rivals, const char *source, const char *preface,
                             GError **error)
{
    json_auto_t *answers = ask(problem, rivals, (Manner){TIMED_NONE, true, source}, error);
    if (!answers)
        return false;
    EACH_RIVAL (rival, rivals) {
        const json_t *answer = json_array_get(answers, rival->id);
        if (!rival_take_failure(rival, answer))
            take_findings(problem, rival, answer);
        else if (rival->point->status == STATUS_WRONG)
            rival_fail(rival, STATUS_WRONG, "%s%s", preface, rival->point->reason);
    }
    return true;
}

static GPtrArray *side_in_play(const Problem *problem, bool base)
{
    GPtrArray *rivals = g_ptr_array_new();
    EACH_RIVAL (rival, problem->rivals)
        if (rival->is_base == base && problem_has_in_play(problem, rival))
            g_ptr_array_add(rivals, rival);
    return rivals;
}

// A second launch against the other answer gives the words. One that is then close enough to the majority's stays.
static bool settle_vote(Problem *problem, GError **error)
{
    static const char *const no_majority = "its rivals disagree, with no majority; an 'expect' would tell who is right";
    g_autoptr(GPtrArray) voters = side_in_play(problem, false);
    g_auto(Vote) vote = vote_count(voters);
    g_autofree char *preface = g_strconcat(no_majority, ": ", NULL);
    if (!check_first_time(problem, vote.outvoted, "most rivals give", "", error) ||
        !check_first_time(problem, vote.split, "a rival gives", preface, error))
        return false;
    EACH_RIVAL (rival, vote.split)
        if (problem_has_in_play(problem, rival))
            rival_fail(rival, STATUS_WRONG, "%s", no_majority);
    EACH_RIVAL (rival, voters)
        rival->point->outvoted = rival->point->status == STATUS_WRONG;
    g_autoptr(GPtrArray) agreed = side_in_play(problem, false);
    vote_label(agreed);
    return true;
}

bool check_apart(Problem *problem, GError **error)
{
    g_autoptr(GPtrArray) rivals = problem_in_play(problem);
    assign_truths(problem, rivals);
    return check_first_time(problem, rivals, "", "", error);
}

bool check_before(Problem *problem, GError **error)
{
    g_autoptr(GPtrArray) all = problem_in_play(problem);
    g_autoptr(GPtrArray) rivals = side_in_play(problem, false);
    problem->in_stream = false;
    assign_truths(problem, all);
    if (!check_first_time(problem, rivals, "", "", error) || !settle_vote(problem, error))
        return false;
    g_autoptr(GPtrArray) baselines = side_in_play(problem, true);
    EACH_RIVAL (base, baselines)
        if (problem_has_in_play(problem, base->partner))
            base->classes = json_copy(base->partner->classes);
    return check_first_time(problem, baselines, "the new code gives", "", error);
}

static guint take_late_failures(const GPtrArray *rivals, const json_t *answers)
{
    guint failures = 0;
    EACH_RIVAL (rival, rivals) {
        if (!rival_take_failure(rival, json_array_get(answers, rival->id)))
            continue;
        failures++;
        // It has been launched, so it is not infeasible.
        rival_fail(rival, rival->point->status == STATUS_WRONG ? STATUS_WRONG : STATUS_CRASHED,
                   "right at first, but not after timing: %s%s", rival->point->reason,
                   rival->job->work.build->host ? "; all of a call's work has to be ordered with 'stream'" : "");
    }
    return failures;
}

// A graph replays a call's copies from the host's memory, which may have been a local variable.
static bool retry_calls_in_stream(const GPtrArray *rivals, const json_t *answers)
{
    bool retry = false;
    EACH_RIVAL (rival, rivals) {
        rival->in_stream = rival->job->work.build->host && member_text(json_array_get(answers, rival->id), "reason");
        retry |= rival->in_stream;
    }
    return retry;
}

bool check_after(Problem *problem, bool *spoilt, GError **error)
{
    g_autoptr(GPtrArray) rivals = g_ptr_array_new();
    EACH_RIVAL (rival, problem->rivals)
        if (problem_has_in_play(problem, rival) && rival->point->samples->len)
            g_ptr_array_add(rivals, rival);
    Manner manner = {problem->in_stream ? TIMED_STREAM : TIMED_GRAPH, false, "was"};
    json_auto_t *answers = ask(problem, rivals, manner, error);
    json_auto_t *audit = answers ? problem_ask(problem, "audit", json_object(), error) : NULL;
    if (!audit)
        return false;
    const char *damage = member_text(audit, "damage");
    *spoilt = damage != NULL;
    if (!damage && !problem->in_stream)
        *spoilt = retry_calls_in_stream(rivals, answers);
    if (!damage && !*spoilt)
        take_late_failures(rivals, answers);
    if (!damage)
        return true;
    manner.careful = true;
    json_auto_t *careful = ask(problem, rivals, manner, error);
    if (careful && !take_late_failures(rivals, careful))
        EACH_RIVAL (rival, rivals)
            rival_fail(rival, STATUS_WRONG, "it or a rival did this while they were timed, and none repeats it: %s",
                       damage);
    return careful;
}
