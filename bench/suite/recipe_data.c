// Making and freeing recipes. point_recipes.c fills them.
#include "bench/suite/recipe.h"

static void entry_clear(gpointer data)
{
    Entry *entry = data;
    g_clear_pointer(&entry->structs, g_ptr_array_unref);
}

Recipe *recipe_new(RecipeKind kind)
{
    Recipe *recipe = g_new(Recipe, 1);
    *recipe = (Recipe){
        .kind = kind,
        .sources = g_ptr_array_new(),
        .includes = g_ptr_array_new(),
        .libraries = g_ptr_array_new(),
        .flags = g_array_new(FALSE, TRUE, sizeof(Flag)),
        .defines = g_array_new(FALSE, TRUE, sizeof(Definition)),
        .constants = g_array_new(FALSE, TRUE, sizeof(Definition)),
        .symbols = g_ptr_array_new(),
        .entries = g_array_new(FALSE, TRUE, sizeof(Entry)),
        .bindings = g_array_new(FALSE, TRUE, sizeof(Binding)),
        .formulas = g_array_new(FALSE, TRUE, sizeof(Formula)),
        .origins.words = g_hash_table_new(g_str_hash, g_str_equal),
        .texts = g_string_chunk_new(512),
    };
    g_array_set_clear_func(recipe->entries, entry_clear);
    return recipe;
}

void recipe_free(Recipe *recipe)
{
    if (!recipe)
        return;
    g_ptr_array_unref(recipe->sources);
    g_ptr_array_unref(recipe->includes);
    g_ptr_array_unref(recipe->libraries);
    g_array_unref(recipe->flags);
    g_array_unref(recipe->defines);
    g_array_unref(recipe->constants);
    g_ptr_array_unref(recipe->symbols);
    g_array_unref(recipe->entries);
    g_array_unref(recipe->bindings);
    g_array_unref(recipe->formulas);
    g_hash_table_unref(recipe->origins.words);
    g_string_chunk_free(recipe->texts);
    g_free(recipe);
}

void recipes_release(Recipes *recipes)
{
    g_clear_pointer(&recipes->build, recipe_free);
    g_clear_pointer(&recipes->formulas, recipe_free);
    g_clear_pointer(&recipes->reference, recipe_free);
}
