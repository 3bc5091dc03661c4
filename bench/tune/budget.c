#include "bench/tune/budget.h"

#include "bench/suite/suite.h"

#include <math.h>
#include <string.h>

enum {
    FEWEST_BUILDS = 4,
    MOST_WAVES = 16,    // Builds for each compiler, in one batch.
    POINTS_A_BUILD = 4, // Points that compile nothing cost little, so a batch takes more of them.
    FEWEST_BATCHES = 3, // A search learns only between them.
};

bool budget_parse(const char *text, Budget *budget, GError **error)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"s", 1}, {"min", 60}, {"h", 3600}};

    *budget = (Budget){0};
    guint64 points = 0;
    if (!text || g_ascii_string_to_unsigned(text, 10, 1, MOST_POINTS, &points, NULL)) {
        budget->points = (guint)points;
        return true;
    }
    char *unit = NULL;
    const double number = g_ascii_strtod(text, &unit);
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (unit == text + strspn(text, G_CSET_DIGITS ".") && g_str_equal(unit, units[i].name) && number < 1e9)
            budget->seconds = number * units[i].seconds;
    return budget->seconds > 0 ||
           fail_with(error, EXIT_BAD_INPUT,
                     "'--budget' takes a time such as '30s', '5min' or '1h', or a number of points from 1 to 100000, "
                     "not '%s'",
                     text);
}

// Small batches let a search learn sooner, and large ones keep the compilers busier. So they grow with what is known,
// and faster if there is nothing to learn.
Room budget_room(Budget budget, guint tried, guint jobs)
{
    const guint wave = MAX(jobs, FEWEST_BUILDS);
    const guint waves = tried / wave / (budget_is_set(budget) ? 4 : 1);
    Room room = {.builds = wave * CLAMP(waves, 1, MOST_WAVES)};
    room.points = room.builds * (tried ? POINTS_A_BUILD : 1);
    if (budget.points)
        room.points = MIN(room.points, MIN((budget.points - 1) / FEWEST_BATCHES + 1, budget.points - tried));
    return room;
}

guint budget_affordable(Budget budget, double spent_s, Pace last, guint jobs)
{
    if (!(budget.seconds > 0))
        return G_MAXUINT;
    const double points = MAX(last.points, 1) * (budget.seconds - spent_s) / last.seconds;
    // A few builds take as long as one for each compiler.
    return points >= fmax(1, MIN(last.points, jobs) / 2.0) ? (guint)fmin(points, MOST_POINTS) : 0;
}
