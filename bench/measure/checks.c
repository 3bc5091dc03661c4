#include "bench/measure/checks.h"

#include "bench/check/vote.h"
#include "bench/measure/describe.h"

#include <math.h>
#include <stdlib.h>

// About what a flush and two stamps add to a sample.
#define SAMPLE_OVERHEAD_NS 45e3

typedef enum {
    CHECK_FIRST, // Before timing.
    CHECK_AGAIN, // On the same data, after something was damaged.
    CHECK_OTHER, // On other data.
} Occasion;

typedef struct {
    Occasion occasion;
    const char *source;  // Whose answer a rival's `classes` name, as in "most rivals give".
    const char *preface; // Starts the reason of a rival that is wrong.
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
        json_auto_t *answer =
            problem_ask(problem, "check",
                        json_pack("{sO so sb sb ss}", "truth", first->truth, "points", points, "other_data",
                                  manner.occasion == CHECK_OTHER, "held",
                                  manner.occasion == CHECK_OTHER && problem->in_stream, "source", manner.source),
                        error);
        if (!answer) {
            problem->at_stake = g_ptr_array_ref(group);
            return NULL;
        }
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

static void take_classes(Rival *rival, const json_t *answer)
{
    json_decref(rival->classes);
    rival->classes = json_array();
    for (size_t i = 0; i < json_array_size(json_object_get(rival->truth, "outputs")); i++) {
        const json_t *class = json_object_get(json_array_get(json_object_get(answer, "outputs"), i), "class");
        json_array_append_new(rival->classes, json_integer(class ? json_integer_value(class) : ANY_CLASS));
    }
}

static void take_errors(Point *point, const json_t *answer)
{
    point->error_max = member_real(answer, "error_max");
    point->error_mean = member_real(answer, "error_mean");
}

static void take_findings(Problem *problem, Rival *rival, const json_t *answer)
{
    problem->in_stream |= rival->in_stream || !member_flag(answer, "capturable");
    rival->cost_ns = (double)MAX(member_integer(answer, "span_ns"), 0) + SAMPLE_OVERHEAD_NS;
    g_array_set_size(rival->point->answers, 0);
    rival->point->checked = CHECKED_NONE;
    take_errors(rival->point, answer);
    EACH_ITEM (output, json_object_get(rival->truth, "outputs")) {
        const json_t *found = json_array_get(json_object_get(answer, "outputs"), output_index);
        const char *name = member_text(output, "name");
        if (json_object_get(found, "answer"))
            take_answer(rival, name, json_object_get(found, "answer"));
        if (member_flag(found, "stated"))
            rival->point->checked = CHECKED_TRUTH;
        if (member_flag(found, "zero") && !rival->is_base)
            run_note(rival->run, "%s: '%s' is all zeros, and no 'expect' or 'reference' says that it should be",
                     rival->point->bench, name);
    }
}

static const char *stream_hint(const Rival *rival)
{
    return rival->job->work.build->host ? "; all of a call's work has to be ordered with 'stream'" : "";
}

static void complete_failure(const Problem *problem, Rival *rival, const json_t *answer, Manner manner)
{
    static const char *const occasions[] = {[CHECK_FIRST] = "",
                                            [CHECK_AGAIN] = "right at first, but not after timing: ",
                                            [CHECK_OTHER] = "right at first, but not on other data after timing: "};
    Point *point = rival->point;
    take_errors(point, answer);
    if (!isnan(point->error_max))
        point->checked = member_flag(answer, "stated") ? CHECKED_TRUTH : CHECKED_RIVALS;
    // One that has been timed is not infeasible.
    if (point->status == STATUS_WRONG || manner.occasion != CHECK_FIRST)
        rival_fail(rival, point->status == STATUS_WRONG ? STATUS_WRONG : STATUS_CRASHED, "%s%s%s%s",
                   occasions[manner.occasion], manner.preface, point->reason,
                   manner.occasion == CHECK_OTHER && problem->in_stream ? stream_hint(rival) : "");
}

static bool check_rivals(Problem *problem, const GPtrArray *rivals, Manner manner, GError **error)
{
    json_auto_t *answers = ask(problem, rivals, manner, error);
    if (!answers)
        return false;
    EACH_RIVAL (rival, rivals) {
        const json_t *answer = json_array_get(answers, rival->id);
        if (rival_take_failure(rival, answer)) {
            complete_failure(problem, rival, answer, manner);
            continue;
        }
        take_classes(rival, answer);
        if (manner.occasion == CHECK_FIRST)
            take_findings(problem, rival, answer);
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

// The outcomes of a vote for each of a rival's outputs, as a bit for each VoteOutcome.
typedef unsigned Outcomes;

// Returns the outcomes for each of the rivals, which the caller frees. Those who lose get another's `classes`.
static Outcomes *hold_vote(const GPtrArray *rivals)
{
    g_autoptr(GArray) ballots = g_array_new(FALSE, FALSE, sizeof(Ballot));
    EACH_RIVAL (rival, rivals) {
        EACH_ITEM (class, rival->classes) {
            const json_t *output = json_array_get(json_object_get(rival->truth, "outputs"), class_index);
            const Ballot ballot = {(size_t)member_integer(output, "buffer"), .class = json_integer_value(class)};
            if (ballot.class != ANY_CLASS)
                g_array_append_val(ballots, ballot);
        }
    }
    Ballot *ballot = (Ballot *)ballots->data;
    vote_count(ballot, ballots->len);
    Outcomes *outcomes = g_new0(Outcomes, rivals->len);
    for (guint i = 0; i < rivals->len; i++) {
        EACH_ITEM (class, ((Rival *)g_ptr_array_index(rivals, i))->classes) {
            if (json_integer_value(class) == ANY_CLASS)
                continue;
            outcomes[i] |= 1U << ballot->outcome;
            json_integer_set(class, ballot++->other);
        }
    }
    return outcomes;
}

// A second launch against the other answer gives the words. One that is then close enough to the majority's stays.
static bool settle_vote(Problem *problem, Occasion occasion, GError **error)
{
    static const char *const no_majority = "its rivals disagree, with no majority; an 'expect' would tell who is right";
    g_autoptr(GPtrArray) voters = side_in_play(problem, false);
    g_autoptr(GPtrArray) outvoted = g_ptr_array_new();
    g_autoptr(GPtrArray) split = g_ptr_array_new();
    g_autofree Outcomes *outcomes = hold_vote(voters);
    for (guint i = 0; i < voters->len; i++)
        if (outcomes[i] >= 1U << VOTE_OUTVOTED)
            g_ptr_array_add(outcomes[i] & 1U << VOTE_SPLIT ? split : outvoted, g_ptr_array_index(voters, i));
    g_autofree char *preface = g_strconcat(no_majority, ": ", NULL);
    if (!check_rivals(problem, outvoted, (Manner){occasion, "most rivals give", ""}, error) ||
        !check_rivals(problem, split, (Manner){occasion, "a rival gives", preface}, error))
        return false;
    EACH_RIVAL (rival, split)
        if (problem_has_in_play(problem, rival))
            rival_fail(rival, STATUS_WRONG, "%s", no_majority);
    EACH_RIVAL (rival, voters)
        rival->point->outvoted = rival->point->status == STATUS_WRONG;
    return true;
}

// Lowers what rivals that agree were `checked` against to that of their least checked output.
static void label_agreement(const Problem *problem)
{
    g_autoptr(GPtrArray) agreed = side_in_play(problem, false);
    g_autofree Outcomes *outcomes = hold_vote(agreed);
    for (guint i = 0; i < agreed->len; i++) {
        Point *point = ((Rival *)g_ptr_array_index(agreed, i))->point;
        if (outcomes[i])
            point->checked = outcomes[i] & 1U << VOTE_ALONE ? CHECKED_NONE : CHECKED_RIVALS;
        if (point->checked == CHECKED_NONE)
            point->error_max = point->error_mean = NAN;
    }
}

bool check_apart(Problem *problem, GError **error)
{
    g_autoptr(GPtrArray) rivals = problem_in_play(problem);
    assign_truths(problem, rivals);
    return check_rivals(problem, rivals, (Manner){CHECK_FIRST, "", ""}, error);
}

static bool check_both_sides(Problem *problem, Occasion occasion, GError **error)
{
    g_autoptr(GPtrArray) rivals = side_in_play(problem, false);
    EACH_RIVAL (rival, rivals)
        g_clear_pointer(&rival->classes, json_decref);
    if (!check_rivals(problem, rivals, (Manner){occasion, "", ""}, error) || !settle_vote(problem, occasion, error))
        return false;
    g_autoptr(GPtrArray) baselines = side_in_play(problem, true);
    EACH_RIVAL (base, baselines) {
        json_decref(base->classes);
        base->classes = problem_has_in_play(problem, base->partner) ? json_copy(base->partner->classes) : NULL;
    }
    return check_rivals(problem, baselines, (Manner){occasion, "the new code gives", ""}, error);
}

bool check_before(Problem *problem, GError **error)
{
    g_autoptr(GPtrArray) all = problem_in_play(problem);
    problem->in_stream = false;
    assign_truths(problem, all);
    if (!check_both_sides(problem, CHECK_FIRST, error))
        return false;
    label_agreement(problem);
    return true;
}

bool check_after(Problem *problem, GError **error)
{
    return check_both_sides(problem, CHECK_OTHER, error);
}

static bool blame_damage(Problem *problem, const char *damage, GError **error)
{
    g_autoptr(GPtrArray) rivals = problem_in_play(problem);
    problem->spoilt = true;
    if (!check_rivals(problem, rivals, (Manner){CHECK_AGAIN, "was", ""}, error))
        return false;
    EACH_RIVAL (rival, rivals)
        if (point_failed(rival->point))
            return true;
    EACH_RIVAL (rival, rivals)
        rival_fail(rival, STATUS_WRONG, "it or a rival did this while they were timed, and none repeats it: %s",
                   damage);
    return true;
}

bool check_timed(Problem *problem, const json_t *answer, GError **error)
{
    EACH_ITEM (wrong, json_object_get(answer, "wrong")) {
        const guint64 id = (guint64)member_integer(wrong, "id");
        Rival *rival = id < problem->rivals->len ? g_ptr_array_index(problem->rivals, id) : NULL;
        if (!rival || !rival->job)
            continue;
        const bool is_call = rival->job->work.build->host, always = member_flag(wrong, "always");
        // A graph replays a call's copies from the host's memory, which may have been a local variable.
        if (is_call && always && !problem->in_stream) {
            rival->in_stream = problem->spoilt = true;
            continue;
        }
        rival->point->error_max = rival->point->error_mean = NAN;
        rival_fail(rival, STATUS_WRONG, "right at first, but not in %s timed launch: %s%s", always ? "any" : "every",
                   member_text(wrong, "reason") ? member_text(wrong, "reason") : "", stream_hint(rival));
    }
    return !member_text(answer, "damage") || blame_damage(problem, member_text(answer, "damage"), error);
}
