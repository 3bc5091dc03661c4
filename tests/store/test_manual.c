#include "results/export/fields.h"
#include "results/store/layout.h"
#include "tests/store/saved.h"

#include <string.h>

static void assert_names(const char *passage, const char *name, const char *mark)
{
    g_autofree char *quoted = g_strdup_printf("`%s`%s", name, mark);
    assert_contains(passage, quoted);
}

START_TEST(the_manual_has_every_dataset_and_column)
{
    for (TableId id = 0; id < TABLE_COUNT; id++) {
        const Table *table = &store_tables[id];
        g_autofree char *pattern = id == TABLE_POINTS
                                       ? g_strdup("### `points`(.*?)###")
                                       : g_strdup_printf("### The other.*\n(\\| `%s` \\|[^\n]*)", table->name);
        g_autofree char *passage = manual_passage(pattern);
        for (size_t i = 0; i < table->column_count; i++)
            assert_names(passage, table->columns[i].name, table->columns[i].kind == CELL_TEXT ? "†" : "");
    }
    g_autofree char *layout = manual_passage("## The layout(.*)");
    assert_names(layout, TEXTS_DATASET, " |");
    assert_names(layout, BLOB_BYTES_DATASET, " |");
    g_autofree char *version = g_strdup_printf(", which is %d.", FORMAT_VERSION);
    assert_names(layout, VERSION_ATTRIBUTE, version);
}
END_TEST

START_TEST(the_manual_has_every_exported_field)
{
    g_autoptr(Run) run = run_new();
    const PointFields fields = point_fields(run, run_add_point(run));
    g_autofree char *passage = manual_passage("## Exports(.*?)\n## ");
    for (size_t i = 0; i < POINT_FIELDS; i++)
        assert_names(passage, fields.at[i].name, "");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_manual_has_every_dataset_and_column);
    tcase_add_test(tests, the_manual_has_every_exported_field);
}
