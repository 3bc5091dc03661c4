// Lets the checks move the arguments of the sines and cosines in an `expect`, and in the sources that it calls. An
// angle that comes from an index follows no input, though a kernel's rounding of it changes the answer as an input's
// would.
namespace cubench
{
// As AngleMove in bench/protocol/wrapper.h.
struct AngleMove {
    uint64_t key;
    double step;
};
} // namespace cubench

extern "C" {
__device__ cubench::AngleMove cubench_angle_move;
}

namespace cubench
{
// CUDA has no sine of an integer.
template <class Type>
CUBENCH_FUNCTION Choose<Kind<Type>::letter == 'i' || Kind<Type>::letter == 'u', double, Type> moved_angle(Type angle)
{
    return angle;
}

// Equal angles move alike, so that a sine and a cosine stay a pair.
CUBENCH_FUNCTION double moved_angle(double angle)
{
#ifdef __CUDA_ARCH__
    uint64_t bits = ((uint64_t)__double_as_longlong(angle) ^ cubench_angle_move.key) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 32) * 0xbf58476d1ce4e5b9;
    return angle * (bits >> 63 ? 1 + cubench_angle_move.step : 1 - cubench_angle_move.step);
#else
    return angle;
#endif
}

CUBENCH_FUNCTION float moved_angle(float angle)
{
    return (float)moved_angle((double)angle);
}
} // namespace cubench

// The macros below rename every later use and declaration alike, so a library's own overloads keep working.
#define CUBENCH_MOVED(name)                                                                                            \
    template <class Type, class... Rest>                                                                               \
    CUBENCH_FUNCTION auto cubench_##name(Type angle, Rest... rest)->decltype(::name(angle, rest...))                   \
    {                                                                                                                  \
        return ::name(cubench::moved_angle(angle), rest...);                                                           \
    }                                                                                                                  \
    namespace std                                                                                                      \
    {                                                                                                                  \
    using ::cubench_##name;                                                                                            \
    }
CUBENCH_MOVED(sin)
CUBENCH_MOVED(cos)
CUBENCH_MOVED(sinf)
CUBENCH_MOVED(cosf)
CUBENCH_MOVED(sinpi)
CUBENCH_MOVED(cospi)
CUBENCH_MOVED(sincos)
#define sin cubench_sin
#define cos cubench_cos
#define sinf cubench_sinf
#define cosf cubench_cosf
#define sinpi cubench_sinpi
#define cospi cubench_cospi
#define sincos cubench_sincos
