// What `cubench debug` hands to a tool. A script that prints its arguments stands in for each tool.
#include "bench/compile/cubin.h"
#include "bench/protocol/channel.h"
#include "tests/measure/scene.h"

#include <fcntl.h>
#include <unistd.h>

#define SOUND "let time = 1000\nlet answer = 0\n"

static void use_scripted_tools(void)
{
    use_scripted_worker();
    static const char *const names[] = {"bin/cuda-gdb", "bin/compute-sanitizer", "bin/ncu"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_free(test_write_script(names[i], "#!/bin/sh\nprintf '[%s]' \"$@\"\nexit 7\n"));
    }
    g_autofree char *programs = program_path("");
    g_autofree char *path = g_strconcat(test_folder(), "/bin:", programs, ":", g_getenv("PATH"), NULL);
    g_setenv("PATH", path, TRUE);
}

typedef struct {
    json_t *start, *open;
    GString *blobs;   // End to end.
    double registers; // Of the kernel `hungry`, if there is one.
} Replay;

static void replay_release(Replay *replay)
{
    json_decref(replay->start);
    json_decref(replay->open);
    g_string_free(replay->blobs, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Replay, replay_release)

// Reads the file that ends a printed command.
static Replay replay_of(const Outcome *printed)
{
    assert_exit(*printed, 0);
    g_auto(GStrv) argv = NULL;
    int count = 0;
    ck_assert(g_shell_parse_argv(printed->out, &count, &argv, NULL));
    ck_assert_str_eq(argv[count - 2], "--replay");
    ck_assert(g_path_is_absolute(argv[count - 1]));
    const int file = open(argv[count - 1], O_RDONLY);
    ck_assert_int_ge(file, 0);
    Replay replay = {channel_receive(file, NULL), NULL, g_string_new(NULL), 0};
    do {
        g_autoptr(GBytes) bytes = NULL;
        json_decref(replay.open);
        replay.open = channel_receive(file, &bytes);
        ck_assert_ptr_nonnull(replay.open);
        g_string_append_len(replay.blobs, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
        g_autoptr(Object) cubin = object_read(bytes);
        const Symbol *hungry = cubin ? object_symbol(cubin, "hungry") : NULL;
        replay.registers = hungry ? cubin_resources(cubin, hungry, "").registers : replay.registers;
    } while (!g_str_equal(member_text(replay.open, "request"), "open"));
    close(file);
    return replay;
}

static bool has_bytes(const Replay *replay, const char *text)
{
    return memmem(replay->blobs->str, replay->blobs->len, text, strlen(text));
}

static int64_t argument_of(const Replay *replay, size_t index)
{
    const json_t *work = json_object_get(json_array_get(json_object_get(replay->open, "points"), 0), "work");
    const json_t *launch = json_array_get(json_object_get(work, "launches"), 0);
    return member_integer(json_array_get(json_object_get(launch, "arguments"), index), "bits");
}

START_TEST(gdb_gets_a_debug_build_without_lto_and_stops_in_the_kernel)
{
    write_scene("axis time = 1000, 2000\nlet answer = 0\nlet mishap = 0");
    g_autofree char *path = test_path("suite.cfg"), *bench = NULL;
    ck_assert(g_file_get_contents(path, &bench, NULL, NULL));
    g_autofree char *suite = g_strconcat("[variant fast]\nlto = on\n", bench, NULL);
    g_free(test_write("suite.cfg", suite));
    g_auto(Outcome) printed = CUBENCH("debug", "--set", "time=2000", "--device", "1", "--print");
    g_auto(Replay) replay = replay_of(&printed);
    assert_contains(printed.out, "-ex 'tbreak _Z8scriptedPfiii' -ex run --args /");
    ck_assert_ptr_null(strstr(printed.err, "note:"));
    ck_assert_int_eq(member_integer(replay.start, "device"), 1);
    ck_assert_int_eq(argument_of(&replay, 1), 2000);
    g_autofree char *source = source_path("tests/measure/scripted.cu");
    ck_assert(has_bytes(&replay, ".target sm_90, debug") && has_bytes(&replay, source));
}
END_TEST

START_TEST(a_debug_build_keeps_to_the_registers_that_its_block_allows)
{
    g_autoptr(GString) source = g_string_new("extern \"C\" __global__ void hungry(float *y) {");
    for (int i = 0; i < 80; i++)
        g_string_append_printf(source, "float a%d = y[%d];", i, i);
    for (int i = 0; i < 80; i++)
        g_string_append_printf(source, "*y += a%d;", i);
    g_free(test_write("hungry.cu", g_string_append(source, "}\n")->str));
    g_free(test_write("suite.cfg", "[bench b]\nsource = hungry.cu\ntune block = 32, 1024\ninout y = float[80]\n"
                                   "launch = hungry<<<1, block>>>(y)\n"));
    g_auto(Outcome) small = CUBENCH("debug", "--print", "--set", "block=32");
    g_auto(Outcome) large = CUBENCH("debug", "--print", "--set", "block=1024");
    g_auto(Replay) unlimited = replay_of(&small);
    g_auto(Replay) limited = replay_of(&large);
    ck_assert_double_gt(unlimited.registers, 64);
    ck_assert_double_eq(limited.registers, 64);
    assert_contains(large.out, "break_on_launch");
}
END_TEST

START_TEST(a_call_is_caught_at_whatever_it_launches)
{
    g_autofree char *source = source_path("tests/measure/scripted.cu");
    g_autofree char *suite = g_strdup_printf(
        "[bench b]\nsource = \"%s\"\nout y = float[1]\ncall = scripted<<<1, 1, 0, stream>>>(y, 1, 0, 0)\n", source);
    g_free(test_write("suite.cfg", suite));
    g_auto(Outcome) printed = CUBENCH("debug", "--print");
    g_auto(Replay) replay = replay_of(&printed);
    assert_contains(printed.out,
                    "-ex 'catch signal SIGUSR2' -ex run -ex 'set cuda break_on_launch application' -ex co");
    ck_assert(has_bytes(&replay, "cubench_open"));
}
END_TEST

START_TEST(the_tool_takes_cubenchs_place_with_the_users_arguments)
{
    write_scene(SOUND "let mishap = 0");
    g_auto(Outcome) ncu = CUBENCH("debug", "--tool", "ncu", "--", "--set", "full", "-o", "a $(b)", "--help");
    assert_exit(ncu, 7);
    assert_contains(ncu.out, "[--clock-control][none][--profile-from-start][off][--set][full][-o][a $(b)][--help][/");

    g_auto(Outcome) printed = CUBENCH("debug", "--tool", "sanitizer", "--print", "--", "--error-exitcode=9");
    g_auto(Replay) replay = replay_of(&printed);
    ck_assert(has_bytes(&replay, ".debug_line") && !has_bytes(&replay, ", debug"));
    assert_contains(printed.out, "--kernel-name-exclude 'regex=^cubench_' --error-exitcode=9 /");
    ck_assert_ptr_null(strstr(printed.out, "--error-exitcode 1"));
}
END_TEST

START_TEST(several_points_are_listed_even_without_a_gpu)
{
    g_setenv("SCRIPT_GPU", "none", TRUE);
    write_scene(SOUND "tune mishap = 1 .. 25");
    g_auto(Outcome) several = CUBENCH("debug");
    assert_exit(several, 2);
    assert_contains(several.err, "25 are selected; choose one with:\n  --bench b --variant default --set mishap=1\n");
    assert_contains(several.err, "mishap=20\n  and 5 more");
    g_auto(Outcome) one = CUBENCH("debug", "--set", "mishap=1");
    assert_exit(one, 3);
    assert_contains(one.err, "no GPU");
}
END_TEST

static const struct {
    const char *words[6];
    int exit_code;
    const char *message;
} refusals[] = {
    {{"debug", "--tool", "nsys"}, 2, "takes gdb, sanitizer or ncu, not 'nsys'"},
    {{"debug", "--tool", "ncu", "--", "--clock-control=base"}, 2, "never changes a GPU's clocks"},
    {{"debug", "--device", "all"}, 2, "uses one GPU"},
    {{"debug", "--bench", "c"}, 2, "unknown bench 'c'"},
    {{"debug", "absent.h5"}, 2, "absent.h5"},
    {{"debug", "--arch", "10"}, 1, "b default: build_failed"},
};

START_TEST(what_cannot_be_debugged_is_refused_with_the_cause)
{
    write_scene(SOUND "let mishap = 0");
    g_auto(Outcome) outcome = run_cubench(refusals[_i].words);
    assert_exit(outcome, refusals[_i].exit_code);
    assert_contains(outcome.err, refusals[_i].message);
}
END_TEST

START_TEST(a_missing_tool_is_named_with_what_was_searched)
{
    write_scene(SOUND "let mishap = 0");
    g_setenv("PATH", "/nowhere", TRUE);
    g_unsetenv("CUDACXX");
    g_unsetenv("CUDA_HOME");
    g_unsetenv("CUDA_PATH");
    g_auto(Outcome) outcome = CUBENCH("debug", "--print");
    const bool in_usual_folder = g_file_test("/usr/local/cuda/bin/cuda-gdb", G_FILE_TEST_EXISTS);
    assert_contains(outcome.err, in_usual_folder ? "host compiler" : "cannot find 'cuda-gdb' in PATH, ");
    assert_exit(outcome, 3);
}
END_TEST

// The table's lines that start with "cubench debug".
static GStrv debug_lines(const Outcome *table)
{
    g_auto(GStrv) lines = g_strsplit(table->out, "\n", -1);
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    for (char **line = lines; *line; line++)
        if (g_str_has_prefix(*line, "  cubench debug "))
            g_strv_builder_add(found, *line);
    return g_strv_builder_end(found);
}

static Outcome paste(const char *line)
{
    g_autofree char *command = g_strconcat(line, " --print", NULL);
    return run_program((const char *const[]){"sh", "-c", command, NULL});
}

START_TEST(a_tables_line_starts_its_own_point_from_the_suite_or_the_file)
{
    write_scene("axis time, T, words = (64Ki, unsigned char, \"-a, $(b) 'c'\"), (5, float, plain)\n"
                "axis scale = -0.5\ncache = warm, cold\nlet answer = 0\ntune mishap = 0, 1, 4\n"
                "scratch s = T[ceil_div(time, 2)] constant(0)\nflags = -DSCALE={scale}\ndefine WORDS = words");
    g_autofree char *plain = test_path("suite.cfg"), *odd = test_path("-a $suite.cfg");
    ck_assert_int_eq(rename(plain, odd), 0);
    g_auto(Outcome) run = CUBENCH("run", "-o", "run.h5", "--no-report", "--arch", "80", "--", "-a $suite.cfg");
    assert_exit(run, 1);
    g_auto(GStrv) lines = debug_lines(&run);
    ck_assert_int_eq(g_strv_length(lines), 8);
    assert_contains(lines[0], " --arch 80 --tool sanitizer");
    g_auto(Outcome) crashed = paste(lines[0]);
    g_auto(Replay) first = replay_of(&crashed);
    ck_assert(argument_of(&first, 1) == 65536 && argument_of(&first, 3) == MISHAP_FAULT);
    ck_assert(has_bytes(&first, ".target sm_80"));

    ck_assert_int_eq(unlink(odd), 0);
    g_auto(Outcome) shown = CUBENCH("show", "run.h5");
    g_auto(GStrv) stored = debug_lines(&shown);
    for (char **line = stored; *line; line++) {
        g_auto(Outcome) printed = paste(*line);
        g_auto(Replay) replay = replay_of(&printed);
        const bool faults = argument_of(&replay, 3) == MISHAP_FAULT;
        assert_contains(printed.out, faults ? "/compute-sanitizer " : "/cuda-gdb ");
        assert_contains(printed.err, "built with no debug information");
        ck_assert_int_eq(argument_of(&replay, 1), line - stored < 4 ? 65536 : 5);
    }
    ck_assert_int_eq(g_strv_length(stored), 8);
}
END_TEST

START_TEST(a_tables_line_keeps_the_projects_flags)
{
    write_scene(SOUND "let mishap = 1");
    g_autofree char *source = source_path("tests/measure/scripted.cu");
    json_auto_t *database = json_pack("[{ss ss s[ssss]}]", "directory", test_folder(), "file", source, "arguments",
                                      g_getenv("CUDACXX") ? g_getenv("CUDACXX") : "nvcc", "-G", "-c", source);
    g_autofree char *path = test_path("my commands.json");
    ck_assert_int_eq(json_dump_file(database, path, 0), 0);
    g_auto(Outcome) run = CUBENCH("run", "--no-report", "--compile-commands", "my commands.json");
    g_auto(GStrv) lines = debug_lines(&run);
    assert_contains(lines[0], " --compile-commands 'my commands.json' ");
    g_auto(Outcome) printed = paste(lines[0]);
    g_auto(Replay) replay = replay_of(&printed);
    ck_assert(has_bytes(&replay, ", debug"));
}
END_TEST

START_TEST(many_failures_do_not_drown_the_table)
{
    write_scene("let answer = 0\ntune time = 1 .. 30\nlet mishap = time == 30 ? 1 : 4");
    g_auto(Outcome) run = CUBENCH("run", "-o", "run.h5", "--no-report");
    g_auto(GStrv) lines = debug_lines(&run);
    ck_assert_int_eq(g_strv_length(lines), 12);
    assert_contains(run.out, "--set time=30 --tool sanitizer\n  and 18 more");
    g_auto(Outcome) verbose = CUBENCH("show", "run.h5", "--verbose");
    g_auto(GStrv) all = debug_lines(&verbose);
    ck_assert_int_eq(g_strv_length(all), 30);
}
END_TEST

START_TEST(the_worker_refuses_a_file_that_is_no_replay)
{
    g_free(test_write("other", "This is some other file, and longer than a header."));
    g_auto(Outcome) outcome = run_program((const char *const[]){"cubench-worker", "--replay", "other", NULL});
    assert_exit(outcome, 2);
    assert_contains(outcome.err, "make it again with 'cubench debug'");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, use_scripted_tools, NULL);
    tcase_add_test(tests, gdb_gets_a_debug_build_without_lto_and_stops_in_the_kernel);
    tcase_add_test(tests, a_debug_build_keeps_to_the_registers_that_its_block_allows);
    tcase_add_test(tests, a_call_is_caught_at_whatever_it_launches);
    tcase_add_test(tests, the_tool_takes_cubenchs_place_with_the_users_arguments);
    tcase_add_test(tests, several_points_are_listed_even_without_a_gpu);
    tcase_add_loop_test(tests, what_cannot_be_debugged_is_refused_with_the_cause, 0, G_N_ELEMENTS(refusals));
    tcase_add_test(tests, a_missing_tool_is_named_with_what_was_searched);
    tcase_add_test(tests, a_tables_line_starts_its_own_point_from_the_suite_or_the_file);
    tcase_add_test(tests, a_tables_line_keeps_the_projects_flags);
    tcase_add_test(tests, many_failures_do_not_drown_the_table);
    tcase_add_test(tests, the_worker_refuses_a_file_that_is_no_replay);
}
