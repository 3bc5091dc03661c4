// The winners as macros: TUNED_, the problem and the tune, as in TUNED_triad_n_1Mi_block.
#include "bench/expr/value.h"
#include "bench/tune/winners.h"

#include <math.h>
#include <string.h>

#define IDENTIFIER_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

typedef struct {
    FILE *out;
    GHashTable *macros; // The names that are taken.
} Header;

// Nothing that is left could end the comment or continue its line.
static void print_comment(FILE *out, const char *remark, const char *text)
{
    g_autofree char *plain = g_strcanon(g_strdup(text), IDENTIFIER_CHARACTERS " =.,:+-<>", '_');
    fprintf(out, "/* %s%s */\n", remark, plain);
}

static char *string_literal(const char *text)
{
    g_autofree char *escaped = g_strescape(text, NULL);
    g_autoptr(GString) literal = g_string_new(escaped);
    // Two question marks may start a trigraph.
    g_string_replace(literal, "?", "\\?", 0);
    return g_strdup_printf("\"%s\"", literal->str);
}

static char *literal_of(const Param *param)
{
    if (g_str_equal(param->text, "-9223372036854775808"))
        return g_strdup("(-9223372036854775807 - 1)");
    if (isfinite(param->number))
        return g_strdup_printf(*param->text == '-' ? "(%s)" : "%s", param->text);
    const Value value = value_word(param->text);
    if (value.kind == VALUE_BOOL)
        return g_strdup(value.integer ? "1" : "0");
    if (value.kind == VALUE_TYPE)
        return g_strdup(value.type->cpp);
    const bool is_name = g_regex_match_simple("^(?!_)([A-Za-z_]\\w*)(::(?!_)(?1))*\\z", param->text, G_REGEX_RAW, 0);
    return is_name ? g_strdup(param->text) : string_literal(param->text);
}

// Takes `value`. A name that is taken gains underscores.
static void define(const Header *header, const char *problem, const char *name, char *value)
{
    GString *macro = g_string_new(NULL);
    g_string_printf(macro, "TUNED_%s_%s", problem, name);
    g_strcanon(macro->str, IDENTIFIER_CHARACTERS, '_');
    while (g_hash_table_contains(header->macros, macro->str))
        g_string_append_c(macro, '_');
    fprintf(header->out, "#define %s %s\n", macro->str, value);
    g_hash_table_add(header->macros, g_string_free(macro, FALSE));
    g_free(value);
}

static void print_ranking(const Header *header, const Objective *objective, const Ranking *ranking)
{
    const Point *winner = ranking_winner(ranking);
    fputc('\n', header->out);
    print_comment(header->out,
                  !winner              ? "No winner: "
                  : ranking->confirmed ? ""
                                       : "The best so far: ",
                  ranking->problem);
    if (!winner)
        return;
    for (guint i = 0; i < ranking->ranked->len; i++) {
        const Point *point = g_ptr_array_index(ranking->ranked, i);
        g_autofree char *name = ranking_is_tied(ranking, objective, point) ? point_name(point) : NULL;
        if (name)
            print_comment(header->out, "Tied with ", name);
    }
    for (guint i = 0; i < winner->params->len; i++) {
        const Param *param = &g_array_index(winner->params, Param, i);
        if (param->role != PARAM_AXIS)
            define(header, ranking->problem, param->name, literal_of(param));
    }
    define(header, ranking->problem, "BENCH", string_literal(winner->bench));
    define(header, ranking->problem, "VARIANT", string_literal(winner->variant));
}

void winners_print_header(const Winners *winners, FILE *out)
{
    g_autoptr(GHashTable) macros = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const Header header = {out, macros};
    const GArray *devices = winners->run->devices;
    g_autofree char *purpose = g_strconcat(objective_name(winners->objective), devices->len ? " on " : NULL,
                                           devices->len ? g_array_index(devices, Device, 0).name : NULL, NULL);
    print_comment(out, "Tuned by cubench for ", purpose);
    fputs("#pragma once\n", out);
    for (guint i = 0; i < winners->rankings->len; i++)
        print_ranking(&header, winners->objective, &g_array_index(winners->rankings, Ranking, i));
}
