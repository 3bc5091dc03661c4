// What a suite takes from a compilation database. Nothing here compiles.
#include "bench/suite/plan.h"
#include "bench/suite/recipe.h"
#include "tests/project/project.h"

#include <stdlib.h>
#include <unistd.h>

#define SUITE "[suite]\ncompile_commands = build/compile_commands.json\n"
#define BENCH "[bench b]\nsource = k.cu\nout y = float[1]\nlaunch = k<<<1, 1>>>(y)\n"
#define ENTRY(file, command) "{\"directory\": \".\", \"file\": \"../" file "\", \"command\": \"" command "\"}"

static void write_command(const char *command)
{
    json_auto_t *entries = json_pack("[{ss ss ss}]", "directory", ".", "file", "../k.cu", "command", command);
    g_autofree char *text = json_dumps(entries, 0);
    g_free(test_write("build/compile_commands.json", text));
}

// With "~" for test_folder().
static char *shortened(GString *text)
{
    g_autofree char *folder = realpath(test_folder(), NULL);
    g_string_replace(text, folder, "~", 0);
    return g_string_free(text, FALSE);
}

static char *describe(const Recipe *recipe)
{
    g_autofree char *arch = arch_name(recipe->arch);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s %s%s%s%s", recipe->nvcc, arch, recipe->separable ? " separable" : "",
                    recipe->lto ? " lto" : "", recipe->debug ? " debug" : "");
    if (recipe->host_compiler)
        g_string_append_printf(text, " host=%s", recipe->host_compiler);
    for (guint i = 0; i < recipe->flags->len; i++)
        g_string_append_printf(text, " [%s]", g_array_index(recipe->flags, Flag, i).text);
    return shortened(text);
}

// The first point's reference if it has one, else its build, for a GPU of `cc`; or the error.
static char *outcome_of(const char *path, const Project *project, int cc)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(SuiteFile) suite = suite_file_load(path, project, &error);
    g_autoptr(Run) run = run_new();
    if (!suite || !plan_expand(suite, NULL, NULL, cc, run, &error))
        return shortened(g_string_new(error->message));
    g_auto(Recipes) recipes = point_recipes(suite, run->points->pdata[0], plan_truth_arch(run, NULL, cc));
    return describe(recipes.reference ? recipes.reference : recipes.build);
}

static char *outcome(const char *suite, int cc)
{
    g_free(test_write("k.cu", ""));
    g_autofree char *path = test_write("suite.cfg", suite);
    return outcome_of(path, &(Project){0}, cc);
}

static const struct {
    const char *command, *variant, *expected;
} lines[] = {
    {"/cuda/bin/nvcc -forward-unknown-to-host-compiler -ccbin=/bin/g++ -DS=\\\"a\\ b\\\" -I../inc -isystem /sys/inc "
     "-O3 "
     "--generate-code=arch=compute_80,code=[compute_80,sm_80] -std=c++17 -MD -MT k.o -MF k.o.d -x cu -rdc=true -c "
     "../k.cu -o k.o",
     "",
     "/cuda/bin/nvcc 80 separable host=/bin/g++ [-forward-unknown-to-host-compiler] [-DS=\"a b\"] [-O3] [-std=c++17] "
     "[-I~/inc] [-isystem=/sys/inc]"},
    {"ccache nvcc -dc ../k.cu -arch sm_86 -D A -I a,b --maxrregcount 32", "",
     "nvcc 86 separable [-DA] [-maxrregcount=32] [-I~/build/a] [-I~/build/b]"},
    {"tools/nvcc -arch=compute_80 -code=sm_80 -G -rdc=false --pre-include ../k.cu -include far.h", "",
     "~/build/tools/nvcc 80-real debug [-include=~/k.cu] [-include=far.h]"},
    {"nvcc -arch=native -Werror all-warnings -Xcompiler -Werror,-Wall,-Werror=format -Xptxas -Werror -lineinfo", "",
     "nvcc 90 [-Xcompiler=-Wall] [-lineinfo]"},
    {"nvcc --options-file first.rsp -DLAST", "", "nvcc 90 [-DSECOND] [-DLAST] [-I~/build/a b]"},
    {"nvcc -gencode arch=compute_90,code=lto_90", "", "nvcc 90-real separable lto"},
    // The suite's own settings win.
    {"nvcc -arch=sm_80 -dc -G -ccbin g++", "arch = 89\nseparable = off\ndebug = off\nnvcc = mine\nhost_compiler = c++",
     "mine 89 host=c++"},
    {"nvcc -arch=sm_80", "arch = native", "nvcc 90"},
    {"nvcc -dlto", "separable = off", "nvcc 90"},
    {"nvcc -dlto", "debug = on", "nvcc 90 separable debug"},
    {"nvcc -dlto", "arch = 80-virtual", "nvcc 80-virtual separable"},
    {"nvcc -G", "lto = on", "nvcc 90 separable lto"},
    {"nvcc -DA=1 -DAB=1 -DNDEBUG -std=c++17 -O3 -I/theirs", "flags = -DA=2 -UNDEBUG --std c++20 -I/mine",
     "nvcc 90 [-DAB=1] [-O3] [-DA=2] [-UNDEBUG] [--std] [c++20] [-I/mine] [-I/theirs]"},
};

START_TEST(a_command_line_gives_the_defaults)
{
    g_free(test_write("build/first.rsp", "-I\"a b\"\r\n@second.rsp --options-file=empty.rsp"));
    g_free(test_write("build/second.rsp", "-DSECOND"));
    g_free(test_write("build/empty.rsp", "\n"));
    write_command(lines[_i].command);
    g_autofree char *suite = g_strdup_printf(SUITE "[variant v]\n%s\n" BENCH, lines[_i].variant);
    g_autofree char *found = outcome(suite, 90);
    ck_assert_str_eq(found, lines[_i].expected);
}
END_TEST

START_TEST(the_arch_is_the_one_that_the_driver_would_choose)
{
    static const struct {
        int cc;
        const char *expected;
    } gpus[] = {
        {86, "nvcc 80-real"}, {90, "nvcc 90a-real"}, {100, "nvcc 75"}, {120, "nvcc 120-real"}, {0, "nvcc 120-real"}};
    write_command("nvcc -gencode arch=compute_75,code=\\\"sm_75,compute_75\\\" -gencode=arch=compute_80,code=sm_80 "
                  "-gencode=arch=compute_90,code=sm_90 -gencode=arch=compute_90a,code=sm_90a "
                  "-gencode=arch=compute_120,code=sm_120");
    for (size_t i = 0; i < G_N_ELEMENTS(gpus); i++) {
        g_autofree char *found = outcome(SUITE BENCH, gpus[i].cc);
        ck_assert_str_eq(found, gpus[i].expected);
    }
}
END_TEST

START_TEST(a_reference_has_the_project_s_macros_and_strict_arithmetic)
{
    write_command("nvcc -DA --use_fast_math -G -ftz true -Xptxas -maxrregcount=32 -I/inc");
    g_autofree char *found = outcome(SUITE BENCH "reference = slow<<<1, 1>>>(y)\n", 90);
    ck_assert_str_eq(found, "nvcc 90 [-DA] [-I/inc]");
}
END_TEST

START_TEST(arguments_are_read_and_other_compilers_passed_over)
{
    g_free(test_write("k.cu", ""));
    g_autofree char *link = test_path("link");
    ck_assert_int_eq(symlink(".", link), 0);
    g_free(test_write("build/compile_commands.json",
                      "[" ENTRY("k.cu", "gcc -E -DHOST") ", {\"directory\": \"../link\", \"file\": \"k.cu\", "
                                                         "\"arguments\": [\"nvcc\", \"-DS=a b\", \"k.cu\"]}]"));
    g_autofree char *found = outcome(SUITE BENCH, 90);
    ck_assert_str_eq(found, "nvcc 90 [-DS=a b]");
}
END_TEST

static const char *const faults[][2] = {
    {NULL, "suite.cfg:2:20: error: there is no compilation database '~/build/compile_commands.json'"},
    {"[{", "as JSON, at line 1"},
    {"{}", "is no compilation database"},
    {"[1]", "entry 1 of"},
    {"[" ENTRY("old/k.cu", "nvcc") "]",
     "suite.cfg:4:10: error: none of the 1 entries of '~/build/compile_commands.json' "
     "runs nvcc on '~/k.cu', though one is for '~/old/k.cu'"},
    {"[" ENTRY("k.cu", "clang++ -x cuda") "]", "which it compiles with 'clang++'"},
    {"[" ENTRY("k.cu", "nvcc 'open") "]", "whose quotes are closed"},
    {"[{\"directory\": \"..\", \"file\": \"k.cu\", \"arguments\": [\"nvcc\", 1]}]", "that are strings"},
    {"[" ENTRY("k.cu", "nvcc @gone.rsp") "]", "cannot read the file of options '~/build/gone.rsp'"},
    {"[" ENTRY("k.cu", "nvcc @self.rsp") "]", "does it name itself?"},
};

START_TEST(a_bad_database_is_named_with_what_was_searched)
{
    g_free(test_write("build/self.rsp", "@self.rsp"));
    if (faults[_i][0])
        g_free(test_write("build/compile_commands.json", faults[_i][0]));
    g_autofree char *found = outcome(SUITE BENCH, 90);
    assert_contains(found, faults[_i][1]);
}
END_TEST

START_TEST(a_target_chooses_among_entries_that_differ)
{
    g_free(test_write("k.cu", ""));
    g_free(test_write("build/compile_commands.json", "[" ENTRY("k.cu", "nvcc -DA -o CMakeFiles/t.dir/Debug/k.o") ", " //
                      ENTRY("k.cu", "nvcc -DB -o CMakeFiles/t.dir/Release/k.o") "]"));
    g_autofree char *path = test_write("suite.cfg", SUITE BENCH);
    g_autofree char *chosen = outcome_of(path, &(Project){.target = "t:Release"}, 90);
    ck_assert_str_eq(chosen, "nvcc 90 [-DB]");
    g_autofree char *missing = outcome_of(path, &(Project){.target = "u"}, 90);
    assert_contains(missing, "for the CMake target 'u', whose objects would be in 'CMakeFiles/u.dir/'");

    g_autoptr(SuiteFile) suite = suite_file_load(path, &(Project){0}, NULL);
    g_autoptr(Run) run = run_new();
    ck_assert(plan_expand(suite, NULL, "90", 0, run, NULL));
    ck_assert(has_note(run, "in several ways, and the first was taken"));
}
END_TEST

START_TEST(a_stored_suite_needs_no_database)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(SuiteFile) suite = suite_file_parse("/nowhere/suite.cfg", SUITE BENCH, strlen(SUITE BENCH), &error);
    assert_no_error(error);
    ck_assert_ptr_nonnull(suite);
}
END_TEST

// With the checkout's headers in the baseline, a slowdown in a header would pass the gate.
START_TEST(a_commit_is_built_with_its_own_headers)
{
    g_autofree char *scripted = source_path("tests/measure/scripted.cu");
    g_autofree char *source = g_strdup_printf("#include <added.h>\n#include <made.h>\n#include \"%s\"\n"
                                              "__device__ int added = ADDED;\n",
                                              scripted);
    g_free(test_write("k.cu", source));
    g_free(test_write("inc/added.h", "#define ADDED 1\n"));
    g_free(test_write("suite.cfg", SUITE "[bench b]\nsource = k.cu\nout y = float[1]\nmetrics = none\n"
                                         "launch = scripted<<<1, 1>>>(y, 5000, 0, 0)\n"));
    g_auto(Outcome) committed = RUN("sh", "-c",
                                    "git init -q && git add . && git -c user.name=t -c user.email=t@example.com "
                                    "-c commit.gpgsign=false commit -qm first");
    assert_exit(committed, 0);
    write_command(NVCC " -I../inc -Igenerated");
    g_free(test_write("build/generated/made.h", ""));
    g_free(test_write("inc/added.h", "#define ADDED 2\n"));

    g_autofree char *worker = program_path("scripted-worker");
    g_autofree char *uuid = g_uuid_string_random();
    g_setenv("CUBENCH_WORKER", worker, TRUE);
    g_setenv("SCRIPT_UUID", uuid, TRUE);
    g_auto(Outcome) gated = CUBENCH("run", "--against", "git:HEAD", "-o", "run.h5", "--no-report");
    assert_exit(gated, 0);
    g_autoptr(Run) run = load_results("run.h5");
    ck_assert_uint_gt(((const Comparison *)run->comparisons->pdata[0])->base_samples->len, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_command_line_gives_the_defaults, 0, G_N_ELEMENTS(lines));
    tcase_add_test(tests, the_arch_is_the_one_that_the_driver_would_choose);
    tcase_add_test(tests, a_reference_has_the_project_s_macros_and_strict_arithmetic);
    tcase_add_test(tests, arguments_are_read_and_other_compilers_passed_over);
    tcase_add_loop_test(tests, a_bad_database_is_named_with_what_was_searched, 0, G_N_ELEMENTS(faults));
    tcase_add_test(tests, a_target_chooses_among_entries_that_differ);
    tcase_add_test(tests, a_stored_suite_needs_no_database);
    tcase_add_test(tests, a_commit_is_built_with_its_own_headers);
}
