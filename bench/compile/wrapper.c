#include "bench/compile/wrapper.h"

#include "bench/compile/prelude.h"
#include "bench/protocol/wrapper.h"

#include <string.h>

// A source's macros are in force after it, so every name of our own there begins with "cubench".
#define OWN_LINES "\n#line 1 \"cubench-wrapper\"\n"
#define ABOUT_LINE(name, value) "CUBENCH_ABOUT_LINE(" name "@, " value ")"

static const char *const suite_functions[] = {"ceil_div", "min", "max", "sqrt", "log2"};

void layout_release(Layout *layout)
{
    g_clear_pointer(&layout->units, g_ptr_array_unref);
    g_clear_pointer(&layout->entries, g_array_unref);
    g_clear_pointer(&layout->symbols, g_array_unref);
}

static bool holds(const GArray *homes, guint unit)
{
    for (guint i = 0; i < homes->len; i++)
        if (g_array_index(homes, guint, i) == unit)
            return true;
    return false;
}

bool layout_describes(const Layout *layout, guint unit)
{
    return holds(layout->entries, unit) || holds(layout->symbols, unit);
}

bool binding_is_slot(const Binding *binding)
{
    return binding->type && !binding->value;
}

char *include_operand(const char *source)
{
    if (source[0] == '<')
        return g_strdup(source);
    // Nothing can be escaped in an #include.
    return strchr(source, '"') ? g_strdup_printf("<%s>", source) : g_strdup_printf("\"%s\"", source);
}

static bool has_word(const char *code, const char *pattern)
{
    return g_regex_match_simple(pattern, code, G_REGEX_RAW, 0);
}

// Appends `pattern` with `index` for each @ and `text` for each $.
static void append_filled(GString *out, const char *pattern, guint index, const char *text)
{
    for (const char *c = pattern; *c; c++) {
        if (*c == '@')
            g_string_append_printf(out, "%u", index);
        else if (*c == '$')
            g_string_append(out, text);
        else
            g_string_append_c(out, *c);
    }
}

static void append_definitions(GString *out, const Recipe *recipe)
{
    for (guint i = 0; i < recipe->defines->len; i++) {
        const Definition *define = &g_array_index(recipe->defines, Definition, i);
        g_string_append_printf(out, "#undef %s\n#define %s %s\n", define->name, define->name, define->value);
        // nvcc has read it already, before this file.
        if (g_str_equal(define->name, "NDEBUG"))
            g_string_append(out, "#include <assert.h>\n");
    }
    for (guint i = 0; i < recipe->constants->len; i++) {
        const Definition *constant = &g_array_index(recipe->constants, Definition, i);
        g_string_append_printf(out, "constexpr auto %s = %s;\n", constant->name, constant->value);
    }
}

static void append_sources(GString *out, const Recipe *recipe, const GPtrArray *sources, guint unit)
{
    for (guint i = 0; i < sources->len; i++) {
        g_autofree char *operand = include_operand(g_ptr_array_index(sources, i));
        g_string_append_printf(out, "#define main cubench_main_%u_%u\n#include %s\n#undef main\n", unit, i, operand);
    }
    g_string_append(out, OWN_LINES);
    for (guint i = 0; i < recipe->defines->len; i++) {
        const Definition *define = &g_array_index(recipe->defines, Definition, i);
        g_string_append_printf(out,
                               "static_assert(cubench::same_text(CUBENCH_SPELL(%s), CUBENCH_SPELL(%s)), \"a header "
                               "that cubench cannot copy overrides 'define %s'; put #ifndef around its #define\");\n",
                               define->name, define->value, define->name);
    }
}

static void append_pack(GString *out, const char *braces, guint launch, guint parameter)
{
    g_autofree char *name = g_strdup_printf(PACK_NAME_FORMAT, launch, parameter);
    // The second overload lets braces for a parameter that is no struct compile, for the plan to explain.
    g_string_append_printf(out,
                           "#line 1 \"cubench-struct-%u\"\n"
                           "template <class CubenchStruct> __device__ void %s_fill(CubenchStruct *cubench_out, "
                           "const cubench::PackField *cubench_fields, int *cubench_misfit) { "
                           "const CubenchStruct cubench_value = ",
                           launch, name);
    guint field = 0;
    for (const char *c = braces; *c; c++) {
        if (*c == '$')
            g_string_append_printf(out, "cubench::Field{cubench_fields, cubench_misfit, %u}", field++);
        else
            g_string_append_c(out, *c);
    }
    g_string_append_printf(out,
                           "; cubench::copy_out(cubench_out, cubench_value); }" OWN_LINES
                           "__device__ inline void %s_fill(int *, const cubench::PackField *, int *) {}\n"
                           "extern \"C\" __global__ void %s(const cubench::PackField *cubench_fields, "
                           "unsigned char *cubench_out, int *cubench_misfit)\n{\n    *cubench_misfit = 0;\n"
                           "    %s_fill((cubench::Parameter<%u, decltype(cubench_kernel_%u)>::type *)cubench_out, "
                           "cubench_fields, cubench_misfit);\n}\n",
                           name, name, name, parameter, launch);
}

static void append_entry(GString *out, const Entry *entry, guint index)
{
    // The host's pointer instantiates a template, and keeps a static kernel, as a launch would.
    static const char *const lines[] = {
        "constexpr auto cubench_kernel_@ = $;",
        "const void *cubench_keep_@ = (const void *)cubench_kernel_@;",
        ABOUT_LINE(ABOUT_KERNEL, "(const void *)cubench_kernel_@"),
        ABOUT_LINE(ABOUT_TYPES, "cubench::types_of(cubench_kernel_@)"),
        ABOUT_LINE(ABOUT_KINDS, "cubench::kinds_of(cubench_kernel_@)"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        append_filled(out, "#line 1 \"" LAUNCH_LABEL "@\"\n", index, NULL);
        append_filled(out, lines[i], index, entry->kernel);
        g_string_append_c(out, '\n');
    }
    for (guint i = 0; entry->structs && i < entry->structs->len; i++)
        if (g_ptr_array_index(entry->structs, i))
            append_pack(out, g_ptr_array_index(entry->structs, i), index, i);
}

#define FIND_SYMBOL "const char *cubench_find_@(unsigned char **cubench_address, size_t *cubench_bytes)"

static void append_symbol(GString *out, const Recipe *recipe, guint index)
{
    const char *name = g_ptr_array_index(recipe->symbols, index);
    append_filled(out, "#line 1 \"symbol $\"\nconst void *cubench_variable_@ = (const void *)&$;" OWN_LINES, index,
                  name);
    append_filled(out,
                  recipe->kind == RECIPE_LAUNCH ? ABOUT_LINE(ABOUT_SYMBOL, "(const void *)&$") "\n"
                                                : FIND_SYMBOL
                      "\n{\n    return cubench::find_symbol(cubench_variable_@, cubench_address, "
                      "cubench_bytes);\n}\n",
                  index, name);
}

static void append_symbol_finder(GString *out, const GPtrArray *symbols)
{
    for (guint i = 0; i < symbols->len; i++)
        append_filled(out, FIND_SYMBOL ";\n", i, NULL);
    g_string_append(out, "CUBENCH_EXPORT const char *" CALL_SYMBOL_NAME
                         "(const char *cubench_name, unsigned char **cubench_address, size_t *cubench_bytes)\n{\n");
    for (guint i = 0; i < symbols->len; i++)
        append_filled(out,
                      "    if (!strcmp(cubench_name, \"$\"))\n"
                      "        return cubench_find_@(cubench_address, cubench_bytes);\n",
                      i, g_ptr_array_index(symbols, i));
    g_string_append(out, "    return \"no such symbol\";\n}\n");
}

// The suite's names win over the sources' macros, functions and variables.
static void append_scope(GString *out, const Recipe *recipe)
{
    const bool formulas = recipe->kind == RECIPE_FORMULAS;
    for (size_t i = 0; i < G_N_ELEMENTS(suite_functions); i++)
        g_string_append_printf(out, "#undef %s\n    using cubench::%s;\n", suite_functions[i], suite_functions[i]);
    for (guint i = 0, slot = 0; i < recipe->bindings->len; i++) {
        const Binding *binding = &g_array_index(recipe->bindings, Binding, i);
        const char *name = binding->name, *type = binding->type;
        g_string_append_printf(out, "#undef %s\n    ", name);
        if (!type)
            g_string_append_printf(out, "using %s __attribute__((unused)) = %s;\n", name, binding->value);
        else if (binding->value)
            g_string_append_printf(out, "__attribute__((unused)) static constexpr %s %s = %s;\n", type, name,
                                   binding->value);
        else if (formulas)
            g_string_append_printf(out,
                                   "__attribute__((unused)) const cubench::Seen<%s>::type %s = {cubench_slot_%u};\n",
                                   type, name, slot++);
        else
            g_string_append_printf(out,
                                   "__attribute__((unused)) auto %s = cubench::from_bits<%s>(cubench_slots[%u]);\n",
                                   name, type, slot++);
    }
}

// A buffer of 16-bit floats gives its elements by value, so `&x[i]` has to reach past that. The caller frees the code.
static char *with_addresses(const Recipe *recipe, const char *code)
{
    char *result = g_strdup(code);
    for (guint i = 0; i < recipe->bindings->len; i++) {
        const Binding *binding = &g_array_index(recipe->bindings, Binding, i);
        if (!binding_is_slot(binding) || !has_word(binding->type, "(half|bfloat16) \\*$"))
            continue;
        g_autofree char *pattern = g_strdup_printf("(?<!&)&\\s*%s(?=\\s*\\[)", binding->name);
        g_autoptr(GRegex) address = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
        g_autofree char *before = result;
        result = g_regex_replace(address, before, -1, 0, "\\0.data", 0, NULL);
    }
    return result;
}

static void append_formula(GString *out, const Recipe *recipe, guint index)
{
    const Formula *formula = &g_array_index(recipe->formulas, Formula, index);
    const bool total = formula->kind == FORMULA_EXPECT_SUM;
    const char *type = !total ? formula->type : formula->is_float ? "double" : "long long";
    g_string_append_printf(out,
                           "extern \"C\" __global__ void __launch_bounds__(%d) %s%s(%s *cubench_out, "
                           "long long cubench_count",
                           FORMULA_THREADS, formula->kind == FORMULA_EACH ? FORMULA_EACH_PREFIX : FORMULA_EXPECT_PREFIX,
                           formula->buffer, type);
    for (guint i = 0, slot = 0; i < recipe->bindings->len; i++)
        if (binding_is_slot(&g_array_index(recipe->bindings, Binding, i)))
            g_string_append_printf(out, ", %s cubench_slot_%u", g_array_index(recipe->bindings, Binding, i).type,
                                   slot++);
    g_string_append(out, ")\n{\n");
    append_scope(out, recipe);
    g_autofree char *code = with_addresses(recipe, formula->code);
    g_string_append_printf(out,
                           "    cubench::evaluate<%s>(cubench_out, %s, [&](long long i) {\n"
                           "#line 1 \"cubench-formula-%u\"\nreturn (%s)(%s);" OWN_LINES "    });\n}\n",
                           has_word(formula->code, "\\bsum\\b") ? "true" : "false", total ? "1" : "cubench_count",
                           index, type, code);
}

static void append_formulas(GString *out, const Recipe *recipe)
{
    g_string_append(out,
                    "#undef i\n#undef sum\n"
                    "#define sum(j, count, ...) cubench::add_up(count, [&](long long j) { return __VA_ARGS__; })\n");
    for (guint i = 0; i < recipe->formulas->len; i++)
        append_formula(out, recipe, i);
}

static void append_call(GString *out, const Recipe *recipe)
{
    // A statement expression has the value of its last statement, which has to be one that can be copied.
    const bool ends_in_call = has_word(recipe->call, "(^|[;}])\\s*[\\w:]+(<[^<;][^;]*>)?\\s*\\([^;]*\\)[\\s;]*$");
    g_string_append(out, "#undef stream\nstatic void cubench_run(cubench::Session &cubench_session, "
                         "const uint64_t *cubench_slots, cudaStream_t stream)\n{\n");
    append_scope(out, recipe);
    g_autofree char *call = g_strchomp(g_strdup(recipe->call));
    g_string_append_printf(out,
                           "    {\n#line 1 \"cubench-setup-0\"\n%s\n;" OWN_LINES "    cubench_session.serve([&] {%s\n"
                           "#line 1 \"cubench-call-0\"\n%s\n%s" OWN_LINES "    %s});\n    }\n}\n",
                           recipe->setup ? recipe->setup : "", ends_in_call ? " (void)(({" : "", call,
                           g_str_has_suffix(call, ";") ? "" : ";", ends_in_call ? "}), cubench_session); " : "");
    g_string_append(out, "CUBENCH_EXPORT const char *" CALL_OPEN_NAME "(int cubench_device, "
                         "const uint64_t *cubench_slots, cudaStream_t stream, cubench::Ready cubench_ready, "
                         "void *cubench_host)\n{\n    return cubench::open(cubench_device, cubench_ready, "
                         "cubench_host, cubench_run, cubench_slots, stream);\n}\n");
}

static void append_preludes(GString *out, const char *own)
{
    // Each is here only if the unit's own code needs it, since the two headers take long to compile.
    static const struct {
        const char *word, *text;
    } parts[] = {
        {"\\b(__half2?|half2?)\\b", "#include <cuda_fp16.h>\n"},
        {"\\b__nv_bfloat162?\\b", "#include <cuda_bf16.h>\n"},
        {"", prelude_types},
        {"CUBENCH_SPELL", prelude_defines},
        {"CUBENCH_ABOUT_LINE", prelude_about},
        {"cubench::Field", prelude_pack},
        {"using cubench::", prelude_math},
        {"cubench::evaluate", prelude_formulas},
        {"(?s)^(?=.*cubench::evaluate)(?=.*(\\b(sin|cos)|#include))", prelude_angles},
        {"cubench::(open|find_symbol)", prelude_call},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (has_word(own, parts[i].word))
            g_string_append(out, parts[i].text);
}

char *wrapper_generate(const Recipe *recipe, const Layout *layout, guint unit)
{
    g_autoptr(GString) own = g_string_new(NULL);
    append_definitions(own, recipe);
    append_sources(own, recipe, g_ptr_array_index(layout->units, unit), unit);
    for (guint i = 0; i < layout->entries->len; i++)
        if (g_array_index(layout->entries, guint, i) == unit)
            append_entry(own, &g_array_index(recipe->entries, Entry, i), i);
    for (guint i = 0; i < layout->symbols->len; i++)
        if (g_array_index(layout->symbols, guint, i) == unit)
            append_symbol(own, recipe, i);
    if (unit == layout->body && recipe->kind == RECIPE_FORMULAS) {
        append_formulas(own, recipe);
    } else if (unit == layout->body && recipe->kind != RECIPE_LAUNCH) {
        if (layout->symbols->len)
            append_symbol_finder(own, recipe->symbols);
        append_call(own, recipe);
    }

    GString *out = g_string_new("// Generated by cubench.\n");
    // nvcc names a module after its first external definition, and after its own process id if there is none.
    g_string_append_printf(out, "int cubench_module_%u = 1;\n", unit);
    append_preludes(out, own->str);
    return g_string_free(g_string_append(out, own->str), FALSE);
}

static const char *where_of(const Recipe *recipe, const char *part, guint index)
{
    if (g_str_equal(part, "formula"))
        return index < recipe->formulas->len ? g_array_index(recipe->formulas, Formula, index).where : NULL;
    if (g_str_equal(part, "setup"))
        return recipe->setup_where;
    if (g_str_equal(part, "call"))
        return recipe->call_where;
    return index < recipe->entries->len ? g_array_index(recipe->entries, Entry, index).where : NULL;
}

static gboolean locate(const GMatchInfo *match, GString *out, gpointer data)
{
    g_auto(GStrv) label = g_match_info_fetch_all(match);
    const char *where = where_of(data, label[1], (guint)g_ascii_strtoull(label[2], NULL, 10));
    g_auto(GStrv) place = g_regex_split_simple(":(\\d+):\\d+$", where ? where : "", G_REGEX_RAW, 0);
    if (g_strv_length(place) < 2) {
        g_string_append(out, label[0]);
        return FALSE;
    }
    const guint64 line = g_ascii_strtoull(place[1], NULL, 10) + g_ascii_strtoull(label[4], NULL, 10) - 1;
    g_string_append_printf(out, "%s%s%" G_GUINT64_FORMAT, place[0], label[3], line);
    return FALSE;
}

char *wrapper_locate(const Recipe *recipe, const char *words)
{
    if (!words || !strstr(words, "cubench-"))
        return g_strdup(words);
    g_autoptr(GRegex) label =
        g_regex_new("cubench-(launch|struct|formula|setup|call)-(\\d+)([(:])(\\d+)", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_eval(label, words, -1, 0, 0, locate, (Recipe *)recipe, NULL);
}
