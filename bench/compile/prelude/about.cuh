#ifdef CUBENCH_ABOUT
#define CUBENCH_ABOUT_LINE(name, ...)                                                                                  \
    extern "C" {                                                                                                       \
    __device__ const void *name = __VA_ARGS__;                                                                         \
    }
#else
#define CUBENCH_ABOUT_LINE(name, ...)
#endif

// Spells a kernel's parameters in the mangled names of two variables, which cubench reads from the PTX.
template <class... Parameters> __device__ char cubench_about_types;
template <unsigned... KindsAndSizes> __device__ char cubench_about_kinds;

namespace cubench
{
template <class T> struct Passed {
    using type = T;
};
template <class T> struct Passed<T &> {
    using type = T *;
};

template <class... P> CUBENCH_FUNCTION constexpr const void *types_of(void (*)(P...))
{
    return &cubench_about_types<P...>;
}

template <class... P> CUBENCH_FUNCTION constexpr const void *kinds_of(void (*)(P...))
{
    return &cubench_about_kinds<(unsigned)(sizeof(typename Passed<P>::type) << 8 | Kind<P>::letter)...>;
}
} // namespace cubench
