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
template <class T> struct Kind;
template <class T, bool IsEnum, bool IsClass> struct Sort : Tag<((T)1 > (T)-1) ? 'i' : 'u'> {
};
template <class T> struct Sort<T, true, false> : Kind<__underlying_type(T)> {
};
template <class T> struct Sort<T, false, true> : Tag<'s'> {
};
template <class T> struct Kind : Sort<T, __is_enum(T), __is_class(T) || __is_union(T)> {
};
template <class T> struct Kind<const T> : Kind<T> {
};
template <class T, size_t Length> struct Kind<T[Length]> : Tag<'s'> {
};
template <class T, size_t Length> struct Kind<const T[Length]> : Tag<'s'> {
};
template <class T> struct Kind<T *> : Tag<'p'> {
};
template <class T> struct Kind<T &> : Tag<'p'> {
};
template <> struct Kind<decltype(nullptr)> : Tag<'p'> {
};
template <> struct Kind<bool> : Tag<'b'> {
};
template <> struct Kind<float> : Tag<'f'> {
};
template <> struct Kind<double> : Tag<'f'> {
};
template <> struct Kind<long double> : Tag<'f'> {
};
template <> struct Kind<__half> : Tag<'f'> {
};
template <> struct Kind<__nv_bfloat16> : Tag<'g'> {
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
