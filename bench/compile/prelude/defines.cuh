// Tells whether a `define` outlasted the sources.
#define CUBENCH_QUOTE(...) #__VA_ARGS__
#define CUBENCH_SPELL(...) CUBENCH_QUOTE(__VA_ARGS__)

namespace cubench
{
constexpr bool same_text(const char *a, const char *b)
{
    return *a == *b && (!*a || same_text(a + 1, b + 1));
}
} // namespace cubench
