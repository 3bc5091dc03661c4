#include "bench/tune/winners.h"

WinnersPrinter *winners_printer(const char *format, GError **error)
{
    static const struct {
        const char *name;
        WinnersPrinter *print;
    } printers[] = {{"table", winners_print_table}, {"c", winners_print_header}, {"json", winners_print_json}};

    for (size_t i = 0; i < G_N_ELEMENTS(printers); i++)
        if (!format || g_str_equal(format, printers[i].name))
            return printers[i].print;
    fail_with(error, EXIT_BAD_INPUT, "the winners have no format '%s'; use 'table', 'c' or 'json'", format);
    return NULL;
}

const Point *ranking_winner(const Ranking *ranking)
{
    return ranking->ranked->len ? g_ptr_array_index(ranking->ranked, 0) : NULL;
}

bool winners_pass(const Winners *winners)
{
    for (guint i = 0; i < winners->rankings->len; i++)
        if (!ranking_winner(&g_array_index(winners->rankings, Ranking, i)))
            return false;
    for (guint i = 0; i < winners->run->points->len; i++)
        if (point_failed(g_ptr_array_index(winners->run->points, i)))
            return false;
    return true;
}

bool ranking_is_tied(const Ranking *ranking, const Objective *objective, const Point *point)
{
    const Point *winner = ranking_winner(ranking);
    return ranking->confirmed && point != winner && objective_is_tied(objective, point, winner);
}
