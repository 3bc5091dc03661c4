#include "bench/tune/lattice.h"

#include <math.h>

// The dimensions of the bench and the variant, ahead of the knobs'.
enum { BENCH, VARIANT, NAMED_DIMENSIONS };

// The coordinate of a knob that a region lacks.
#define ABSENT (-1.0)

typedef struct {
    const Region *region;
    uint64_t start;
    guint labels[NAMED_DIMENSIONS];
    guint *dimensions; // Of each knob.
} Sheet;

struct Lattice {
    Sheet *sheets; // One more than the regions, for its `start`.
    guint count;
    guint dimensions;
    guint *columns; // For each dimension, its index in a place plus one; 0 if it never changes.
    guint width;
};

static guint label_of(GHashTable *labels, const char *name)
{
    if (!g_hash_table_contains(labels, name))
        g_hash_table_insert(labels, (char *)name, GUINT_TO_POINTER(g_hash_table_size(labels)));
    return GPOINTER_TO_UINT(g_hash_table_lookup(labels, name));
}

static void keep_dimension(Lattice *lattice, guint dimension)
{
    if (!lattice->columns[dimension])
        lattice->columns[dimension] = ++lattice->width;
}

static void choose_columns(Lattice *lattice)
{
    lattice->columns = g_new0(guint, lattice->dimensions);
    for (const Sheet *sheet = lattice->sheets; sheet->region; sheet++) {
        for (guint i = 0; i < NAMED_DIMENSIONS; i++)
            if (sheet->labels[i])
                keep_dimension(lattice, i);
        for (guint i = 0; i < sheet->region->knob_count; i++)
            if (sheet->region->knobs[i].size > 1)
                keep_dimension(lattice, sheet->dimensions[i]);
    }
}

Lattice *lattice_new(const GArray *regions)
{
    g_autoptr(GHashTable) benches = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) variants = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) knobs = g_hash_table_new(g_str_hash, g_str_equal);
    Lattice *lattice = g_new(Lattice, 1);
    *lattice = (Lattice){.sheets = g_new0(Sheet, regions->len + 1), .count = regions->len};
    for (guint i = 0; i < regions->len; i++) {
        const Region *region = &g_array_index(regions, Region, i);
        Sheet *sheet = &lattice->sheets[i];
        sheet->region = region;
        sheet->labels[BENCH] = label_of(benches, region->bench);
        sheet->labels[VARIANT] = label_of(variants, region->variant);
        sheet->dimensions = g_new(guint, region->knob_count);
        uint64_t size = 1;
        for (guint k = 0; k < region->knob_count; k++) {
            sheet->dimensions[k] = NAMED_DIMENSIONS + label_of(knobs, region->knobs[k].name);
            size *= region->knobs[k].size;
        }
        sheet[1].start = sheet->start + size;
    }
    lattice->dimensions = NAMED_DIMENSIONS + g_hash_table_size(knobs);
    choose_columns(lattice);
    return lattice;
}

void lattice_free(Lattice *lattice)
{
    for (guint i = 0; i < lattice->count; i++)
        g_free(lattice->sheets[i].dimensions);
    g_free(lattice->sheets);
    g_free(lattice->columns);
    g_free(lattice);
}

guint lattice_region_count(const Lattice *lattice)
{
    return lattice->count;
}

uint64_t lattice_start(const Lattice *lattice, guint region)
{
    return lattice->sheets[region].start;
}

guint lattice_dimensions(const Lattice *lattice)
{
    return lattice->width;
}

// Fills `settings` with the index of the point's value in each dimension, or ABSENT.
static const Sheet *decode(const Lattice *lattice, uint64_t number, double *settings)
{
    const Sheet *sheet = lattice->sheets;
    while (sheet[1].start <= number)
        sheet++;
    for (guint i = 0; i < lattice->dimensions; i++)
        settings[i] = i < NAMED_DIMENSIONS ? sheet->labels[i] : ABSENT;
    number -= sheet->start;
    for (guint i = sheet->region->knob_count; i-- > 0;) {
        settings[sheet->dimensions[i]] = (double)(number % sheet->region->knobs[i].size);
        number /= sheet->region->knobs[i].size;
    }
    return sheet;
}

// A setting that the knob does not have is drawn at random.
static uint64_t encode(const Sheet *sheet, const double *settings, GRand *random)
{
    uint64_t number = 0;
    for (guint i = 0; i < sheet->region->knob_count; i++) {
        const uint64_t size = sheet->region->knobs[i].size;
        const double setting = settings[sheet->dimensions[i]];
        const bool fits = setting >= 0 && setting < (double)size;
        number = number * size + (uint64_t)(fits ? setting : g_rand_int_range(random, 0, (gint32)size));
    }
    return sheet->start + number;
}

void lattice_place(const Lattice *lattice, uint64_t number, double *place)
{
    g_autofree double *settings = g_new0(double, lattice->dimensions);
    const Sheet *sheet = decode(lattice, number, settings);
    for (guint i = 0; i < sheet->region->knob_count; i++) {
        const Knob *knob = &sheet->region->knobs[i];
        if (knob->ordered && knob->size > 1)
            settings[sheet->dimensions[i]] /= (double)(knob->size - 1);
    }
    for (guint i = 0; i < lattice->dimensions; i++)
        if (lattice->columns[i])
            place[lattice->columns[i] - 1] = settings[i];
}

uint64_t lattice_step(const Lattice *lattice, uint64_t number, GRand *random)
{
    g_autofree double *settings = g_new0(double, lattice->dimensions);
    const Sheet *sheet = decode(lattice, number, settings);
    const guint choice = (guint)g_rand_int_range(random, 0, (gint32)sheet->region->knob_count + 1);
    if (choice == sheet->region->knob_count)
        return encode(&lattice->sheets[g_rand_int_range(random, 0, (gint32)lattice->count)], settings, random);
    const Knob *knob = &sheet->region->knobs[choice];
    double *setting = &settings[sheet->dimensions[choice]];
    // Each scale of a long list is as likely as any other.
    const double distance = floor(pow((double)knob->size, g_rand_double(random)));
    *setting = !knob->ordered ? ABSENT : *setting + (g_rand_boolean(random) ? distance : -distance);
    return encode(sheet, settings, random);
}

uint64_t lattice_cross(const Lattice *lattice, uint64_t a, uint64_t b, GRand *random)
{
    g_autofree double *settings = g_new0(double, lattice->dimensions);
    g_autofree double *others = g_new0(double, lattice->dimensions);
    const Sheet *sheet = decode(lattice, a, settings);
    decode(lattice, b, others);
    for (guint i = NAMED_DIMENSIONS; i < lattice->dimensions; i++)
        if (others[i] != ABSENT && g_rand_boolean(random))
            settings[i] = others[i];
    return encode(sheet, settings, random);
}
