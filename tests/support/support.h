// What every test program shares. Tests start in the root of the source tree.
#pragma once

#include <check.h>
#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

// Each test program defines this, and adds its tests to `tests`. Every test runs in a process of its own.
void add_tests(TCase *tests);

// Ends the program, from add_tests(), as visibly skipped.
G_NORETURN void skip_tests(const char *reason);

// An empty folder for the current test, removed when the program ends.
const char *test_folder(void);

// The path of `name` in test_folder(). The caller frees it.
char *test_path(const char *name);

// Writes `text` to `name` in test_folder(), making its folders, and returns the path. The caller frees it.
char *test_write(const char *name, const char *text);

// The same, for a file that can be run.
char *test_write_script(const char *name, const char *text);

// Each returns a file's text, which the caller frees, or fails the test. `name` is in test_folder().
char *read_text(const char *path);
char *test_read(const char *name);

// The absolute path of a file of the source tree. The caller frees it.
char *source_path(const char *name);

// The path of a program that was built beside this one. The caller frees it.
char *program_path(const char *name);

typedef struct {
    int exit_code; // 128 + the signal, if one ended it.
    char *out;
    char *err;
} Outcome;

void outcome_release(Outcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outcome, outcome_release)

// Runs a program, found on PATH, in test_folder().
Outcome run_program(const char *const *argv);

// Runs the built cubench in test_folder(). The tests of a program share a compile cache that starts empty.
Outcome run_cubench(const char *const *arguments);
#define CUBENCH(...) run_cubench((const char *const[]){__VA_ARGS__, NULL})

// What the pattern's first group takes in each of its matches, as an array that owns the strings.
GPtrArray *captures_of(const char *text, const char *pattern);

#define assert_exit(outcome, code)                                                                                     \
    ck_assert_msg((outcome).exit_code == (code), "exit %d, not %d:\n%.1800s\n%.1800s", (outcome).exit_code, code,      \
                  (outcome).out, (outcome).err)

#define assert_contains(text, part)                                                                                    \
    ck_assert_msg((text) && strstr(text, part), "no '%s' in:\n%.3000s", part, (text) ? (text) : "(null)")

#define assert_no_error(error) ck_assert_msg(!(error), "%.3000s", (error) ? (error)->message : "")
