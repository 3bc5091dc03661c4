// The page in headless Chromium.
#include "tests/report/scenes.h"

START_TEST(the_page_shows_its_charts_sorts_a_table_and_makes_no_request)
{
    g_autoptr(Run) run = scene_flags();
    run_note(run, "<img src=\"missing.png\"> %s", HOSTILE);
    g_autofree char *page = PAGE(run);
    g_autofree char *script = read_text("tests/report/browser.js");
    g_autofree char *driver = g_strdup_printf("<!doctype html><body><script>%s</script>", script);
    g_autofree char *path = test_write("driver.html", driver);
    g_autofree char *address = g_filename_to_uri(path, NULL, NULL);
    g_setenv("HOME", test_folder(), TRUE);

    // Containers have no sandbox to offer. No name resolves, so that the browser's own services stay quiet too.
    g_auto(Outcome) seen = run_program((const char *const[]){
        "chromium", "--headless", "--no-sandbox", "--disable-gpu", "--user-data-dir=profile",
        "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND", "--allow-file-access-from-files",
        "--enable-logging=stderr", "--dump-dom", address, NULL});
    assert_exit(seen, 0);
    assert_contains(seen.out, "charts: 5;");
    assert_contains(seen.out, "ascending: 5.20 us,5.20 us,6.00 us,6.00 us,35.88 us,41.40 us,312.0 us,360.0 us,-,-;");
    assert_contains(seen.out, "descending: 360.0 us,312.0 us,41.40 us,35.88 us,6.00 us,6.00 us,5.20 us,5.20 us,-,-;");
    assert_contains(seen.out, "too wide: false;");
    assert_contains(seen.out, "requests: 0;");
    // A request that the page's policy blocked would show on the console, and so would an error.
    assert_contains(page, "default-src 'none'");
    ck_assert_msg(!strstr(seen.err, ":CONSOLE"), "%.2000s", strstr(seen.err, ":CONSOLE"));
}
END_TEST

void add_tests(TCase *tests)
{
    g_autofree char *chromium = g_find_program_in_path("chromium");
    if (!chromium)
        skip_tests("'chromium' is not on PATH");
    tcase_add_test(tests, the_page_shows_its_charts_sorts_a_table_and_makes_no_request);
}
