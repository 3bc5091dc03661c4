#include "bench/measure/vote.h"

// The votes on one buffer.
typedef struct {
    guint voters;
    int64_t leader;
    guint lead, support;
    int64_t dissent; // Some class but the leader.
} Tally;

typedef void (*Visit)(Tally *tally, Rival *rival, json_t *class, Vote *vote);

// Visits each output of each rival that has a class.
static void visit_votes(GArray *tallies, const GPtrArray *rivals, Visit visit, Vote *vote)
{
    EACH_RIVAL (rival, rivals) {
        EACH_ITEM (class, rival->classes) {
            const json_t *output = json_array_get(json_object_get(rival->truth, "outputs"), class_index);
            const guint buffer = (guint)member_integer(output, "buffer");
            if (buffer >= tallies->len)
                g_array_set_size(tallies, buffer + 1);
            if (json_integer_value(class) != ANY_CLASS)
                visit(&g_array_index(tallies, Tally, buffer), rival, class, vote);
        }
    }
}

// Boyer and Moore's vote: if any class has a majority, it ends as the leader.
static void find_leader(Tally *tally, G_GNUC_UNUSED Rival *rival, json_t *class, G_GNUC_UNUSED Vote *vote)
{
    tally->voters++;
    if (!tally->lead)
        tally->leader = json_integer_value(class);
    tally->lead = tally->leader == json_integer_value(class) ? tally->lead + 1 : tally->lead - 1;
}

static void count_support(Tally *tally, G_GNUC_UNUSED Rival *rival, json_t *class, G_GNUC_UNUSED Vote *vote)
{
    if (json_integer_value(class) == tally->leader)
        tally->support++;
    else
        tally->dissent = json_integer_value(class);
}

static bool ends_with(const GPtrArray *rivals, const Rival *rival)
{
    return rivals->len && g_ptr_array_index(rivals, rivals->len - 1) == rival;
}

static void judge(Tally *tally, Rival *rival, json_t *class, Vote *vote)
{
    const bool majority = 2 * tally->support > tally->voters;
    const bool leads = json_integer_value(class) == tally->leader;
    if (majority && leads)
        return;
    json_integer_set(class, leads ? tally->dissent : tally->leader);
    if (ends_with(vote->outvoted, rival))
        g_ptr_array_set_size(vote->outvoted, (gint)vote->outvoted->len - 1);
    if (!ends_with(vote->split, rival))
        g_ptr_array_add(majority ? vote->outvoted : vote->split, rival);
}

Vote vote_count(const GPtrArray *rivals)
{
    Vote vote = {g_ptr_array_new(), g_ptr_array_new()};
    g_autoptr(GArray) tallies = g_array_new(FALSE, TRUE, sizeof(Tally));
    visit_votes(tallies, rivals, find_leader, NULL);
    visit_votes(tallies, rivals, count_support, NULL);
    visit_votes(tallies, rivals, judge, &vote);
    return vote;
}

void vote_release(Vote *vote)
{
    g_ptr_array_unref(vote->outvoted);
    g_ptr_array_unref(vote->split);
}

static void raise_to_rivals(G_GNUC_UNUSED Tally *tally, Rival *rival, G_GNUC_UNUSED json_t *class,
                            G_GNUC_UNUSED Vote *vote)
{
    rival->point->checked = CHECKED_RIVALS;
}

static void lower_if_alone(Tally *tally, Rival *rival, G_GNUC_UNUSED json_t *class, G_GNUC_UNUSED Vote *vote)
{
    if (tally->voters < 2)
        rival->point->checked = CHECKED_NONE;
}

void vote_label(const GPtrArray *rivals)
{
    g_autoptr(GArray) tallies = g_array_new(FALSE, TRUE, sizeof(Tally));
    visit_votes(tallies, rivals, find_leader, NULL);
    visit_votes(tallies, rivals, raise_to_rivals, NULL);
    visit_votes(tallies, rivals, lower_if_alone, NULL);
}
