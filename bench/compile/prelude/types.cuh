// What all generated code knows of types. The preludes are C++11, and include nothing that is slow to compile.
#include <stdint.h>
#include <string.h>

struct __half;
struct __nv_bfloat16;

#define CUBENCH_FUNCTION __host__ __device__ inline

namespace cubench
{
template <bool Condition, class Yes, class No> struct Choice {
    using type = Yes;
};
template <class Yes, class No> struct Choice<false, Yes, No> {
    using type = No;
};
template <bool Condition, class Yes, class No> using Choose = typename Choice<Condition, Yes, No>::type;

template <char Letter> struct Tag {
    static constexpr char letter = Letter;
};

// The letters are those of a kernel's parameters in a results file.
template <class T, bool IsEnum = __is_enum(T), bool IsClass = __is_class(T) || __is_union(T)>
struct Kind : Tag<(T)-1 < (T)1 ? 'i' : 'u'> {
};
template <class T> struct Kind<T, true, false> : Kind<__underlying_type(T)> {
};
template <class T> struct Kind<T, false, true> : Tag<'s'> {
};
template <class T> struct Kind<T *, false, false> : Tag<'p'> {
};
template <class T> struct Kind<T &, false, false> : Tag<'p'> {
};
template <> struct Kind<decltype(nullptr)> : Tag<'p'> {
};
template <> struct Kind<bool> : Tag<'b'> {
};
template <> struct Kind<float> : Tag<'f'> {
};
template <> struct Kind<double> : Tag<'f'> {
};
template <> struct Kind<__half, false, true> : Tag<'f'> {
};
template <> struct Kind<__nv_bfloat16, false, true> : Tag<'g'> {
};

template <class T> struct IsReal {
    static constexpr bool value = Kind<T>::letter == 'f' || Kind<T>::letter == 'g';
};

// The value that a slot or a field holds in its 8 bytes.
template <class T> CUBENCH_FUNCTION T from_bits(uint64_t bits)
{
    static_assert(sizeof(T) == sizeof bits, "a slot has 8 bytes");
    T value;
    memcpy(&value, &bits, sizeof value);
    return value;
}
} // namespace cubench
