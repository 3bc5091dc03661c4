// Lets the compiler lay out a struct argument from values that are known only at run time.
namespace cubench
{
enum : int64_t { PACK_INTEGER, PACK_DOUBLE, PACK_POINTER };
struct PackField {
    int64_t kind;
    uint64_t bits;
};

// Each gives the member's value, and clears `fits` if the field does not suit it.
template <class Type> __device__ Type member(PackField field, bool &fits, Tag<'p'>)
{
    fits = field.kind == PACK_POINTER || (field.kind == PACK_INTEGER && !field.bits);
    return from_bits<Type>(field.bits);
}

template <class Type> __device__ Type member(PackField field, bool &fits, Tag<'f'>)
{
    const double wanted = field.kind == PACK_DOUBLE ? from_bits<double>(field.bits) : (double)(int64_t)field.bits;
    const Type value = (Type)wanted;
    const double held = (Choose<sizeof(Type) == 8, double, float>)value;
    fits = field.kind != PACK_POINTER && isfinite(held) == isfinite(wanted);
    return value;
}

template <class Type> __device__ Type member(PackField field, bool &fits, Tag<'i'>)
{
    const int64_t wanted = (int64_t)field.bits;
    fits = field.kind == PACK_INTEGER && (int64_t)(Type)wanted == wanted && (wanted >= 0 || Kind<Type>::letter == 'i');
    return (Type)wanted;
}

// Becomes any member but a struct, so that braces may be left out as they may in C++.
struct Field {
    const PackField *fields;
    int *misfit;
    int index;

    template <class Type, char Letter = Kind<Type>::letter,
              class = typename Choose<Letter != 's', Choice<true, Type, Type>, Type *>::type>
    __device__ operator Type() const
    {
        bool fits = false;
        const Type value = member<Type>(fields[index], fits,
                                        Tag < Letter == 'p'   ? 'p'
                                        : IsReal<Type>::value ? 'f'
                                                              : 'i' > ());
        if (!fits && (!*misfit || *misfit > index))
            *misfit = index + 1;
        return value;
    }
};

// memcpy would be unrolled, which takes the compiler many seconds for a large struct.
template <class Type> __device__ void copy_out(Type *out, const Type &value)
{
#pragma unroll 1
    for (size_t k = 0; k < sizeof value; k++)
        ((volatile unsigned char *)out)[k] = ((const volatile unsigned char *)&value)[k];
}

// A kernel's parameter, or `int` past its last one.
template <unsigned Index, class Kernel> struct Parameter {
    using type = int;
};
template <class First, class... Rest> struct Parameter<0, void (*const)(First, Rest...)> {
    using type = Choose<Kind<First>::letter == 's', First, int>;
};
template <unsigned Index, class First, class... Rest>
struct Parameter<Index, void (*const)(First, Rest...)> : Parameter<Index - 1, void (*const)(Rest...)> {
};
} // namespace cubench
