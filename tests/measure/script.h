// The scripted worker stands in for cubench-worker and launches nothing. It reads each point's part from the arguments
// of `scripted(float *y, int time_ns, int answer, int mishap)`, and the machine's from its environment.
// Each output is one float, which the real checks judge. A stated truth is right for `answer` 0, and a negative
// `answer` is that many floats above it.
//
//   SCRIPT_GPU       "none"; "shared", for another process; "hot", for throttling; "denied", for no counters;
//                    "other", for another model.
//   SCRIPT_UUID      Tells this machine's two GPUs from those of other tests.
//   SCRIPT_LOG       A file that gains a line for each start, and for each sample of a point.
//   SCRIPT_LOG_OPENS If set, the log also has the number of points of each `open`.
//   SCRIPT_DELAY_MS  How long each `time` takes.
#pragma once

typedef enum {
    MISHAP_NONE,
    MISHAP_FAULT,       // 1: at its first launch.
    MISHAP_HANG,        // 2
    MISHAP_DEATH,       // 3: while it is timed, with no last word.
    MISHAP_WRONG,       // 4
    MISHAP_WRONG_LATER, // 5: in a timed launch.
    MISHAP_INFEASIBLE,  // 6
    MISHAP_DAMAGE,      // 7: to the inputs, once it is timed.
    MISHAP_NO_GRAPH,    // 8
    MISHAP_NOISE,       // 9: samples spread by 20%.
    MISHAP_GARBAGE,     // 10: on the channel.
    MISHAP_DAMAGE_ONCE, // 11
    MISHAP_BAD_TRUTH,   // 12: the truth faults.
    MISHAP_STALE,       // 13: on other data, it gives the answer to the first.
    MISHAP_FRAGILE,     // 14: it faults on perturbed data.
} Mishap;

enum { SCRIPT_OVERHEAD_NS = 768 };
