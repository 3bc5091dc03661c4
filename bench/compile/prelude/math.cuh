// The suite's functions, for any mix of types.
namespace cubench
{
// A 16-bit float counts as a float, and a small integer as an int.
template <class Type> using Number = Choose<IsReal<Type>::value && sizeof(Type) == 2, float, Type>;
template <class Left, class Right> using Usual = decltype(Number<Left>() + Number<Right>());
// As in C, but a negative value stays negative beside a 32-bit unsigned one.
template <class Left, class Right>
using Common = Choose<Kind<Usual<Left, Right>>::letter == 'u' && sizeof(Usual<Left, Right>) == 4 &&
                          Kind<Left>::letter != Kind<Right>::letter,
                      long long, Usual<Left, Right>>;
template <class Type> using Real = Choose<IsReal<Type>::value, Number<Type>, double>;

template <class Type, class From> CUBENCH_FUNCTION constexpr Type as(From value)
{
    return (Type)(Number<From>)value;
}

// As with fmin and fmax, a NaN loses to a number.
template <class Left, class Right, class Type = Common<Left, Right>>
CUBENCH_FUNCTION constexpr Type min(Left a, Right b)
{
    return as<Type>(b) < as<Type>(a) || as<Type>(a) != as<Type>(a) ? as<Type>(b) : as<Type>(a);
}

template <class Left, class Right, class Type = Common<Left, Right>>
CUBENCH_FUNCTION constexpr Type max(Left a, Right b)
{
    return as<Type>(a) < as<Type>(b) || as<Type>(a) != as<Type>(a) ? as<Type>(b) : as<Type>(a);
}

template <class Type> CUBENCH_FUNCTION constexpr Type quotient_up(Type a, Type b, Tag<'i'>)
{
    return a / b + (a % b != 0 && (a > 0) == (b > 0));
}

template <class Type> CUBENCH_FUNCTION Type quotient_up(Type a, Type b, Tag<'f'>)
{
    return ::ceil(a / b);
}

template <class Left, class Right, class Type = Common<Left, Right>>
CUBENCH_FUNCTION constexpr Type ceil_div(Left a, Right b)
{
    return quotient_up(as<Type>(a), as<Type>(b), Tag < IsReal<Type>::value ? 'f' : 'i' > ());
}

template <class Type> CUBENCH_FUNCTION Real<Type> sqrt(Type value)
{
    return ::sqrt(as<Real<Type>>(value));
}

template <class Type> CUBENCH_FUNCTION Real<Type> log2(Type value)
{
    return ::log2(as<Real<Type>>(value));
}
} // namespace cubench
