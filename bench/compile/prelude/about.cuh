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
template <class Type> struct Passed {
    using type = Type;
};
template <class Type> struct Passed<Type &> {
    using type = Type *;
};

template <class... Parameters> CUBENCH_FUNCTION constexpr const void *types_of(void (*)(Parameters...))
{
    return &cubench_about_types<Parameters...>;
}

template <class... Parameters> CUBENCH_FUNCTION constexpr const void *kinds_of(void (*)(Parameters...))
{
    return &cubench_about_kinds<(unsigned)(sizeof(typename Passed<Parameters>::type) << 8 |
                                           Kind<Parameters>::letter)...>;
}
} // namespace cubench
