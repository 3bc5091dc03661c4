// libFuzzer's entry points, for the target that $FUZZ_TARGET names. The last argument is the corpus's folder.
#include "tests/fuzz/targets.h"

#include <stdint.h>

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const Target *chosen_target(void)
{
    for (size_t i = 0; i < TARGET_COUNT; i++)
        if (!g_strcmp0(targets[i].name, g_getenv("FUZZ_TARGET")))
            return &targets[i];
    g_error("FUZZ_TARGET names no target; run scripts/fuzz");
}

int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
    const char *corpus = (*argv)[*argc - 1];
    g_autoptr(GPtrArray) seeds = target_seeds(chosen_target());
    for (guint i = 0; i < seeds->len && g_file_test(corpus, G_FILE_TEST_IS_DIR); i++) {
        g_autofree char *path = g_strdup_printf("%s/seed-%u", corpus, i);
        GBytes *seed = g_ptr_array_index(seeds, i);
        g_assert_true(g_file_set_contents(path, g_bytes_get_data(seed, NULL), (gssize)g_bytes_get_size(seed), NULL));
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) input = g_bytes_new_static(data, size);
    chosen_target()->read(input);
    return 0;
}
