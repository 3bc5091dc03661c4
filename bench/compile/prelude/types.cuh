// What all generated code knows of types. The preludes are C++11, and include nothing that is slow to compile.
// A project's own macros are in force here, so no name is one that it might define, such as T or THREADS.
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
template <class Type> struct Kind;
template <class Type, bool IsEnum, bool IsClass> struct Sort : Tag<((Type)1 > (Type)-1) ? 'i' : 'u'> {
};
template <class Type> struct Sort<Type, true, false> : Kind<__underlying_type(Type)> {
};
template <class Type> struct Sort<Type, false, true> : Tag<'s'> {
};
template <class Type> struct Kind : Sort<Type, __is_enum(Type), __is_class(Type) || __is_union(Type)> {
};
template <class Type> struct Kind<const Type> : Kind<Type> {
};
template <class Type, size_t Length> struct Kind<Type[Length]> : Tag<'s'> {
};
template <class Type, size_t Length> struct Kind<const Type[Length]> : Tag<'s'> {
};
template <class Type> struct Kind<Type *> : Tag<'p'> {
};
template <class Type> struct Kind<Type &> : Tag<'p'> {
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

template <class Type> struct IsReal {
    static constexpr bool value = Kind<Type>::letter == 'f' || Kind<Type>::letter == 'g';
};

// The value that a slot or a field holds in its 8 bytes.
template <class Type> CUBENCH_FUNCTION Type from_bits(uint64_t bits)
{
    static_assert(sizeof(Type) == sizeof bits, "a slot has 8 bytes");
    Type value;
    memcpy(&value, &bits, sizeof value);
    return value;
}
} // namespace cubench
