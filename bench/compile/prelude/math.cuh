// The suite's functions, for any mix of types.
namespace cubench
{
// A 16-bit float counts as a float, and a small integer as an int.
template <class T> using Number = Choose<IsReal<T>::value && sizeof(T) == 2, float, T>;
template <class A, class B> using Usual = decltype(Number<A>() + Number<B>());
// As in C, but a negative value stays negative beside a 32-bit unsigned one.
template <class A, class B>
using Common =
    Choose<Kind<Usual<A, B>>::letter == 'u' && sizeof(Usual<A, B>) == 4 && Kind<A>::letter != Kind<B>::letter,
           long long, Usual<A, B>>;
template <class T> using Real = Choose<IsReal<T>::value, Number<T>, double>;

template <class T, class From> CUBENCH_FUNCTION constexpr T as(From value)
{
    return (T)(Number<From>)value;
}

// As with fmin and fmax, a NaN loses to a number.
template <class A, class B, class T = Common<A, B>> CUBENCH_FUNCTION constexpr T min(A a, B b)
{
    return as<T>(b) < as<T>(a) || as<T>(a) != as<T>(a) ? as<T>(b) : as<T>(a);
}

template <class A, class B, class T = Common<A, B>> CUBENCH_FUNCTION constexpr T max(A a, B b)
{
    return as<T>(a) < as<T>(b) || as<T>(a) != as<T>(a) ? as<T>(b) : as<T>(a);
}

template <class T> CUBENCH_FUNCTION constexpr T quotient_up(T a, T b, Tag<'i'>)
{
    return a / b + (a % b != 0 && (a > 0) == (b > 0));
}

template <class T> CUBENCH_FUNCTION T quotient_up(T a, T b, Tag<'f'>)
{
    return ::ceil(a / b);
}

template <class A, class B, class T = Common<A, B>> CUBENCH_FUNCTION constexpr T ceil_div(A a, B b)
{
    return quotient_up(as<T>(a), as<T>(b), Tag < IsReal<T>::value ? 'f' : 'i' > ());
}

template <class T> CUBENCH_FUNCTION Real<T> sqrt(T value)
{
    return ::sqrt(as<Real<T>>(value));
}

template <class T> CUBENCH_FUNCTION Real<T> log2(T value)
{
    return ::log2(as<Real<T>>(value));
}
} // namespace cubench
