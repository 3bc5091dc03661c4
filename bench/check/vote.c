#include "bench/check/vote.h"

#include <glib.h>

// The votes on one buffer.
typedef struct {
    size_t voters;
    int64_t leader;
    size_t lead, support;
    int64_t dissent; // Some class but the leader.
} Poll;

void vote_count(Ballot *ballots, size_t count)
{
    size_t buffers = 0;
    for (size_t i = 0; i < count; i++)
        buffers = MAX(buffers, ballots[i].buffer + 1);
    g_autofree Poll *polls = g_new0(Poll, buffers);

    // Boyer and Moore's vote: if any class has a majority, it ends as the leader.
    for (size_t i = 0; i < count; i++) {
        Poll *poll = &polls[ballots[i].buffer];
        poll->voters++;
        if (!poll->lead)
            poll->leader = ballots[i].class;
        poll->lead = poll->leader == ballots[i].class ? poll->lead + 1 : poll->lead - 1;
    }
    for (size_t i = 0; i < count; i++) {
        Poll *poll = &polls[ballots[i].buffer];
        if (ballots[i].class == poll->leader)
            poll->support++;
        else
            poll->dissent = ballots[i].class;
    }
    for (size_t i = 0; i < count; i++) {
        const Poll *poll = &polls[ballots[i].buffer];
        const gboolean leads = ballots[i].class == poll->leader, majority = 2 * poll->support > poll->voters;
        ballots[i].other = leads && !majority ? poll->dissent : poll->leader;
        ballots[i].outcome = !majority          ? VOTE_SPLIT
                             : !leads           ? VOTE_OUTVOTED
                             : poll->voters > 1 ? VOTE_AGREES
                                                : VOTE_ALONE;
    }
}
