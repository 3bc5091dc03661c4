#include "bench/compile/notes.h"

// One value of a parameter, or one variant, in one bench.
typedef struct {
    const char *bench, *name, *text; // `name` is NULL for a variant.
    const char *twin;                // The earlier value that has its code.
    bool matters;                    // At some point, no earlier value has.
    bool first;                      // Of its parameter.
} Setting;

typedef struct {
    const char *text;
    const Build *build;
} Sighting;

typedef struct {
    GPtrArray *settings; // Setting, in the order of first appearance.
    GHashTable *by_key;  // Its key -> Setting.
    GHashTable *groups;  // A set of the keys of points that differ in one setting alone.
    GHashTable *codes;   // Such a key, with a code hash -> the first Sighting.
} Survey;

// The record's strings are interned, so their addresses stand for them.
static guint64 mix(guint64 seed, const void *text)
{
    guint64 bits = (seed ^ (guint64)(guintptr)text) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 32)) * 0xd6e8feb86659fd93U;
    return bits ^ (bits >> 32);
}

static gpointer as_key(guint64 bits)
{
    return (gpointer)(guintptr)bits;
}

static void observe(Survey *survey, const Point *point, guint64 all, const char *name, const char *text)
{
    const guint64 dimension = mix(mix(0, point->bench), name), own = mix(mix(0, name), text);
    Setting *setting = g_hash_table_lookup(survey->by_key, as_key(mix(dimension, text)));
    if (!setting) {
        setting = g_new(Setting, 1);
        *setting =
            (Setting){point->bench, name, text, NULL, false, g_hash_table_add(survey->groups, as_key(dimension))};
        g_ptr_array_add(survey->settings, setting);
        g_hash_table_insert(survey->by_key, as_key(mix(dimension, text)), setting);
    }
    const guint64 group = mix(all - own, name);
    const bool alone = g_hash_table_add(survey->groups, as_key(group));
    gpointer code = as_key(mix(group, point->build->code_hash));
    const Sighting *earlier = g_hash_table_lookup(survey->codes, code);
    if (!earlier)
        g_hash_table_insert(survey->codes, code, g_memdup2(&(Sighting){text, point->build}, sizeof(Sighting)));
    setting->matters |= !earlier && !alone;
    // Points that share a build differ in nothing that was meant for the compiler.
    if (earlier && earlier->build != point->build && !setting->twin)
        setting->twin = earlier->text;
}

// Most runs have no two builds with the same code, and need no survey.
static bool has_twins(const Run *run)
{
    g_autoptr(GHashTable) by_hash = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < run->points->len; i++) {
        const Build *build = ((const Point *)g_ptr_array_index(run->points, i))->build;
        const Build *other = build->code_hash ? g_hash_table_lookup(by_hash, build->code_hash) : build;
        if (other && other != build)
            return true;
        g_hash_table_insert(by_hash, (char *)build->code_hash, (Build *)build);
    }
    return false;
}

static bool is_idle(const Setting *setting)
{
    return setting->twin && !setting->matters;
}

static bool same_dimension(const Setting *a, const Setting *b)
{
    return a->bench == b->bench && a->name == b->name;
}

static void note_parameter(Run *run, const GPtrArray *settings, guint first)
{
    const Setting *head = g_ptr_array_index(settings, first);
    g_autoptr(GString) idle = g_string_new(NULL);
    bool all = true;
    for (guint i = first + 1; i < settings->len; i++) {
        const Setting *setting = g_ptr_array_index(settings, i);
        if (!same_dimension(setting, head))
            continue;
        all &= is_idle(setting) && setting->twin == head->text;
        if (is_idle(setting))
            g_string_append_printf(idle, "%s%s=%s has that of %s", idle->len ? ", " : "", setting->name, setting->text,
                                   setting->twin);
    }
    if (idle->len && all)
        run_note(run, "in bench '%s', '%s' reaches the compiler and changes no machine code; does the source read it?",
                 head->bench, head->name);
    else if (idle->len)
        run_note(run, "in bench '%s', some values of '%s' change no machine code: %s", head->bench, head->name,
                 idle->str);
}

void note_idle_settings(Run *run)
{
    if (!has_twins(run))
        return;
    g_autoptr(GPtrArray) settings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_key = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) groups = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) codes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Survey survey = {settings, by_key, groups, codes};
    for (guint i = 0; i < run->points->len; i++) {
        const Point *point = g_ptr_array_index(run->points, i);
        const Param *params = (const Param *)point->params->data;
        if (!point->build->code_hash)
            continue;
        guint64 all = mix(1, point->bench) + mix(mix(0, NULL), point->variant);
        for (guint k = 0; k < point->params->len; k++)
            all += mix(mix(0, params[k].name), params[k].text);
        observe(&survey, point, all, NULL, point->variant);
        for (guint k = 0; k < point->params->len; k++)
            observe(&survey, point, all, params[k].name, params[k].text);
    }
    for (guint i = 0; i < settings->len; i++) {
        const Setting *setting = g_ptr_array_index(settings, i);
        if (setting->name && setting->first)
            note_parameter(run, settings, i);
        else if (!setting->name && is_idle(setting))
            run_note(run, "in bench '%s', variant '%s' changes no machine code: it has that of '%s'", setting->bench,
                     setting->text, setting->twin);
    }
}
