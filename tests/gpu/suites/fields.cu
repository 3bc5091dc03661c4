// The kernels of fields.cfg. A version whose name starts with Right is correct; each other has one bug.
// A comment that starts with "Bug:" describes the version that its line names.
#include <cstdint>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

enum How {
    Right, RightAtomics, RightFastMath, RightFused, RightHalfWeights, RightInDouble, RightMoments, RightOnline,
    RightRearranged, RightReversed, RightSerial, RightShared, RightShortMath, RightSplitSum, RightTiled,
    ClampsSmall, CountsTwice, DropsFirst, DropsLast, DropsTail, EmptyCase, EpsilonOutsideRoot, FloatConstant,
    FloatMath, IgnoresDirection, IgnoresMask, LimitOffByOne, MissingHalf, MissingScale, MistypedConstant, Narrowed,
    NoDecay, NoEpsilon, NoWrap, NotSquared, PositionOffByOne, ReadsPastEnd, SampleVariance, SeesNextToken,
    ShortCutoff, ShortWindow, SignExtends, SkipsSelf, StaleStepCount, SumIn16Bits, TiesGoUp, WrongAxisFactor,
    WrongEdge, WrongIndex,
};

using bf16 = __nv_bfloat16;

__device__ inline int thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline double wide(half x) { return __half2float(x); }
__device__ inline double wide(bf16 x) { return __bfloat162float(x); }
__device__ inline int clamp_index(int k, int n) { return min(max(k, 0), n - 1); }

// Repeatable noise in [-1, 1), for fills.
__device__ inline double noise(unsigned long long k) {
    k = (k + 1) * 0x9e3779b97f4a7c15ull;
    k = (k ^ k >> 31) * 0xd6e8feb86659fd93ull;
    k = (k ^ k >> 29) * 0xd6e8feb86659fd93ull;
    return (k >> 11) * 0x1p-52 - 1;
}

// Every lane of the warp gets the result.
template <class T> __device__ T warp_sum(T x) {
    for (int gap = 16; gap; gap /= 2) x += __shfl_xor_sync(~0u, x, gap);
    return x;
}
__device__ inline float warp_max(float x) {
    for (int gap = 16; gap; gap /= 2) x = fmaxf(x, __shfl_xor_sync(~0u, x, gap));
    return x;
}

// ---- Machine learning. The kernels that work on rows take one warp for each row. ----

template <How how> __global__ void rms_norm(half *y, const half *x, const half *w, int d) {
    x += blockIdx.x * d, y += blockIdx.x * d;
    int end = how == DropsTail ? d / 32 * 32 : d;  // Bug: the last partial warp of squares is left out.
    float squares = 0;
    for (int j = threadIdx.x; j < end; j += 32) squares += float(x[j]) * float(x[j]);
    float eps = how == NoEpsilon ? 0 : 1e-5f;  // Bug: no epsilon, which matters in the quiet rows.
    float scale = rsqrtf(warp_sum(squares) / d + eps);
    for (int j = threadIdx.x; j < d; j += 32)
        y[j] = how == RightShortMath ? half(float(x[j]) * scale) * w[j] : half(float(x[j]) * scale * float(w[j]));
}
__device__ inline double rms_norm_truth(const half *x, const half *w, int d, int i) {
    double squares = 0;
    for (int j = 0; j < d; j++) squares += wide(x[i / d * d + j]) * wide(x[i / d * d + j]);
    return wide(x[i]) * wide(w[i % d]) / sqrt(squares / d + 1e-5);
}

template <How how> __global__ void layer_norm(float *y, const float *x, const float *w, const float *b, int d) {
    x += blockIdx.x * d, y += blockIdx.x * d;
    float total = 0, squares = 0;
    for (int j = threadIdx.x; j < d; j += 32) total += x[j];
    float mean = warp_sum(total) / d, centre = how == RightMoments ? 0 : mean;
    for (int j = threadIdx.x; j < d; j += 32) squares += (x[j] - centre) * (x[j] - centre);
    float variance = warp_sum(squares) / (how == SampleVariance ? d - 1 : d);  // Bug: divides by d - 1.
    if (how == RightMoments) variance -= mean * mean;
    float scale = rsqrtf(variance + 1e-5f);
    if (how == EpsilonOutsideRoot) scale = 1 / (sqrtf(variance) + 1e-5f);  // Bug: epsilon is added after the root.
    for (int j = threadIdx.x; j < d; j += 32) y[j] = (x[j] - mean) * scale * w[j] + b[j];
}
__device__ inline double standardized(const float *x, int d, int i) {
    const float *row = x + i / d * d;
    double mean = 0, squares = 0;
    for (int j = 0; j < d; j++) mean += row[j];
    mean /= d;
    for (int j = 0; j < d; j++) squares += (row[j] - mean) * (row[j] - mean);
    return (x[i] - mean) / sqrt(squares / d + 1e-5);
}

template <How how> __global__ void softmax_rows(bf16 *y, const bf16 *x, int d) {
    x += blockIdx.x * d, y += blockIdx.x * d;
    float top = -1e30f, total = 0;
    for (int j = threadIdx.x; j < d; j += 32) {
        float next = fmaxf(top, float(x[j]));
        if (how == RightOnline) total = total * __expf(top - next) + __expf(float(x[j]) - next);
        top = next;
    }
    float peak = warp_max(top);
    if (how == RightOnline) {
        total = warp_sum(total * __expf(top - peak));
    } else if (how == SumIn16Bits) {  // Bug: the whole row is summed in bfloat16.
        for (int j = 0; j < d; j++) total = float(bf16(total + expf(float(x[j]) - peak)));
    } else {
        for (int j = threadIdx.x; j < d; j += 32) total += expf(float(x[j]) - peak);
        total = warp_sum(total);
    }
    for (int j = threadIdx.x; j < d; j += 32) {
        float shifted = float(x[j]) - peak;
        if (how == ClampsSmall) shifted = fmaxf(shifted, -12);  // Bug: the smallest probabilities come out too large.
        y[j] = bf16(expf(shifted) / total);
    }
}
__device__ inline double softmax_truth(const bf16 *x, int d, int i) {
    double total = 0;
    for (int j = 0; j < d; j++) total += exp(wide(x[i / d * d + j]));
    return exp(wide(x[i])) / total;
}

// Causal attention with a head of 32 channels: one warp for each query, one lane for each channel.
template <How how> __global__ void attention(half *o, const half *q, const half *k, const half *v, int n) {
    int row = blockIdx.x, c = threadIdx.x;
    int last = how == SeesNextToken ? min(row + 1, n - 1) : row;  // Bug: the mask is one token late.
    int first = how == ShortWindow ? max(row - 249, 0) : 0;       // Bug: the last few queries lose their oldest keys.
    float top = -1e30f, total = 0, value = 0;
    for (int j = first; j <= last; j++) {
        float score = warp_sum(float(q[row * 32 + c]) * float(k[j * 32 + c])) * rsqrtf(32.f);
        float next = fmaxf(top, score), fade = expf(top - next), p = expf(score - next);
        total = total * fade + p;
        if (how == RightHalfWeights) p = float(half(p));  // As tensor cores need them.
        value = value * fade + p * float(v[j * 32 + c]);
        top = next;
    }
    o[row * 32 + c] = half(value / total);
}
__device__ inline double attention_truth(const half *q, const half *k, const half *v, int i) {
    double total = 0, value = 0;
    for (int j = 0; j <= i / 32; j++) {
        double score = 0;
        for (int c = 0; c < 32; c++) score += wide(q[i / 32 * 32 + c]) * wide(k[j * 32 + c]);
        double p = exp(score / sqrt(32.0));
        total += p, value += p * wide(v[j * 32 + i % 32]);
    }
    return value / total;
}

// The tanh form of GELU.
template <How how> __global__ void gelu(float *y, const float *x, int n) {
    int i = thread_index();
    if (i >= n) return;
    float cubic = how == MistypedConstant ? 0.04715f : 0.044715f;  // Bug: a digit is missing.
    float a = x[i], u = 0.7978845608f * (a + cubic * a * a * a);
    y[i] = how == RightFastMath ? __fdividef(a, 1 + __expf(-2 * u)) : 0.5f * a * (1 + tanhf(u));
    if (how == ClampsSmall && a < -3) y[i] = 0;  // Bug: the negative tail, up to 0.004 in size, is cut off.
}

// A negative label marks a row to ignore.
template <How how> __global__ void cross_entropy(float *loss, const float *x, const int *label, int d) {
    x += blockIdx.x * d;
    int end = how == DropsLast ? d - 1 : d;  // Bug: the last class is not summed.
    float top = -1e30f, total = 0;
    for (int j = threadIdx.x; j < d; j += 32) top = fmaxf(top, x[j]);
    top = warp_max(top);
    for (int j = threadIdx.x; j < end; j += 32) total += how == RightFastMath ? __expf(x[j] - top) : expf(x[j] - top);
    total = warp_sum(total);
    int target = label[blockIdx.x];
    if (how == IgnoresMask) target = max(target, 0);  // Bug: ignored rows count as class 0.
    if (threadIdx.x == 0)
        loss[blockIdx.x] = target < 0 ? 0 : (how == RightFastMath ? __logf(total) : logf(total)) + top - x[target];
}

// Step 10 of AdamW, with betas of 0.9 and 0.95, a rate of 0.001 and a decay of 0.1.
template <How how> __global__ void adamw(float *p, float *m, float *v, const float *g, int n) {
    int i = thread_index();
    if (i >= n) return;
    float t = how == StaleStepCount ? 9 : 10;   // Bug: the bias correction is one step behind.
    float decay = how == NoDecay ? 0 : 1e-4f;   // Bug: no weight decay.
    float c1 = 1 - powf(0.9f, t), c2 = 1 - powf(0.95f, t);
    if (how == RightRearranged) {
        m[i] += 0.1f * (g[i] - m[i]);
        v[i] += 0.05f * (g[i] * g[i] - v[i]);
        p[i] = p[i] * (1 - decay) - 1e-3f / c1 * __fdividef(m[i], sqrtf(v[i]) * rsqrtf(c2) + 1e-8f);
    } else {
        m[i] = 0.9f * m[i] + 0.1f * g[i];
        v[i] = 0.95f * v[i] + 0.05f * g[i] * g[i];
        p[i] -= decay * p[i] + 1e-3f * (m[i] / c1) / (sqrtf(v[i] / c2) + 1e-8f);
    }
}

// Rotary embedding in place: one block for each position, one thread for each of 32 pairs.
template <How how> __global__ void rope(bf16 *x) {
    int pair = threadIdx.x, at = blockIdx.x * 64 + 2 * pair;
    if (how == DropsLast && pair == 31) return;                // Bug: the slowest pair is not turned.
    int position = blockIdx.x + (how == PositionOffByOne);     // Bug: positions start at 1.
    float s, c;
    sincosf(position * powf(10000.f, -pair / 32.f), &s, &c);
    bf16 a = x[at], b = x[at + 1];
    if (how == RightShortMath) {
        x[at] = a * bf16(c) - b * bf16(s), x[at + 1] = a * bf16(s) + b * bf16(c);
    } else {
        x[at] = bf16(float(a) * c - float(b) * s), x[at + 1] = bf16(float(a) * s + float(b) * c);
    }
}
__device__ inline double rope_truth(const bf16 *x, int i) {
    double angle = i / 64 * pow(10000.0, -(i % 64 / 2) / 32.0);
    return wide(x[i]) * cos(angle) + (i % 2 ? 1 : -1) * wide(x[i ^ 1]) * sin(angle);
}

template <How how> __global__ void matmul(half *c, const half *a, const half *b, int n, int k) {
    int i = thread_index(), row = i / n, column = i % n;
    int end = how == DropsLast ? k - 1 : k;  // Bug: the last product is left out.
    float parts[4] = {};
    for (int j = 0; j < end; j++) {
        float &part = parts[how == RightSplitSum ? j % 4 : 0];
        part += float(a[row * k + j]) * float(b[j * n + column]);
        if (how == SumIn16Bits) part = float(half(part));  // Bug: thousands of terms are summed in half.
    }
    c[i] = half((parts[0] + parts[1]) + (parts[2] + parts[3]));
}

// To 8 bits with a step of 1/32, ties to even.
template <How how> __global__ void quantize(int8_t *y, const half *x, int n) {
    int i = thread_index();
    if (i >= n) return;
    int level = how == RightShortMath ? __half2int_rn(x[i] * half(32.f)) : int(rintf(float(x[i]) * 32));
    if (how == TiesGoUp) level = int(floorf(float(x[i]) * 32 + 0.5f));  // Bug: ties are biased upwards.
    y[i] = max(-128, min(level, how == LimitOffByOne ? 128 : 127));     // Bug: the top level wraps round.
}

// ---- Stencils and PDE steps ----

// One explicit step of the heat equation; the edge is held fixed.
template <How how> __global__ void heat(float *y, const float *u, int w, int h) {
    int i = thread_index(), column = i % w, row = i / w;
    if (i >= w * h) return;
    int bottom = how == DropsLast ? h - 2 : h - 1;  // Bug: the last inner row is not updated.
    float rx = 0.2f, ry = how == WrongAxisFactor ? rx : 0.18f;  // Bug: the factor of x is used for y.
    if (column == 0 || column == w - 1 || row == 0 || row >= bottom) y[i] = u[i];
    else if (how == RightRearranged) y[i] = (1 - 2 * rx - 2 * ry) * u[i] + rx * (u[i - 1] + u[i + 1]) + ry * (u[i - w] + u[i + w]);
    else y[i] = u[i] + rx * (u[i - 1] - 2 * u[i] + u[i + 1]) + ry * (u[i - w] - 2 * u[i] + u[i + w]);
}

// The Laplacian in a periodic cube.
template <How how> __global__ void laplacian(double *out, const double *u, int n, double spacing) {
    int i = thread_index();
    if (i >= n * n * n) return;
    double total = 0;
    for (int axis = 0, stride = 1; axis < 3; axis++, stride *= n) {
        int k = i / stride % n, before = (k + n - 1) % n, after = (k + 1) % n;
        if (how == NoWrap && axis == 2) after = min(k + 1, n - 1);  // Bug: one face is clamped.
        double a = u[i + (before - k) * stride], b = u[i + (after - k) * stride];
        total += how == RightRearranged ? (a - u[i]) + (b - u[i]) : a + b;
    }
    if (how != RightRearranged) total -= 6 * u[i];
    if (how == FloatConstant) spacing = float(spacing);  // Bug: the spacing passes through a float.
    out[i] = total / (spacing * spacing);
}
__device__ inline double laplacian_truth(const double *u, int n, double spacing, int i) {
    int x = i % n, y = i / n % n, z = i / n / n;
    auto at = [&](int a, int b, int c) { return u[((c + n) % n * n + (b + n) % n) * n + (a + n) % n]; };
    return (at(x - 1, y, z) + at(x + 1, y, z) + at(x, y - 1, z) + at(x, y + 1, z) + at(x, y, z - 1) + at(x, y, z + 1) -
            6 * u[i]) / spacing / spacing;
}

// A leapfrog step on a ring, of fourth order in space. The new field replaces the old one.
template <How how> __global__ void wave(double *old, const double *u, int n) {
    int i = thread_index();
    if (i >= n) return;
    int far = (i + 2) % n;
    if (how == ReadsPastEnd && i + 2 == n) far = n;  // Bug: the wrap is one late, and u[n] is read.
    double inner = u[(i + n - 1) % n] + u[(i + 1) % n], outer = u[(i + n - 2) % n] + u[far];
    double third = how == FloatConstant ? 4.f / 3 : 4.0 / 3;  // Bug: a float literal.
    double curve = how == RightFused ? fma(16.0, inner, fma(-30.0, u[i], -outer)) * (1.0 / 12)
                                     : third * inner - outer / 12 - 2.5 * u[i];
    old[i] = 2 * u[i] - old[i] + 0.3 * curve;
}

// Upwind advection on a ring; c[i] is the Courant number at the left face of cell i.
template <How how> __global__ void advect(float *y, const float *u, const float *c, int n) {
    int i = thread_index(), left = (i + n - 1) % n, right = (i + 1) % n;
    if (i >= n) return;
    auto flux = [](float speed, float a, float b) {
        if (how == RightRearranged) return 0.5f * (speed * (a + b) - fabsf(speed) * (b - a));
        if (how == IgnoresDirection) return speed * a;  // Bug: downwind where the flow runs backwards.
        return speed * (speed > 0 ? a : b);
    };
    float leaving = how == WrongIndex ? c[i] : c[right];  // Bug: both faces use the left speed.
    y[i] = u[i] + flux(c[i], u[left], u[i]) - flux(leaving, u[i], u[right]);
}

// A 3 by 3 binomial blur with a clamped edge.
template <How how> __global__ void blur(half *y, const half *x, int w, int h) {
    int i = thread_index(), column = i % w, row = i / w;
    if (i >= w * h) return;
    float total = 0;
    half short_total = 0.f;
    for (int dy = -1; dy <= 1; dy++) {
        const half *line = x + clamp_index(row + dy, h) * w;
        half a = line[max(column - 1, 0)], b = line[column], c = line[min(column + 1, w - 1)];
        if (how == WrongEdge && column == 0) a = line[1];  // Bug: the left edge is mirrored.
        total += (dy ? 1 : 2) * (float(a) + 2 * float(b) + float(c));
        short_total = __hfma(half(dy ? 0.0625f : 0.125f), __hfma(half(2.f), b, a + c), short_total);
    }
    float scale = how == MistypedConstant ? 0.063f : 0.0625f;  // Bug: 1/16 is rounded, and the image gains 0.8%.
    y[i] = how == RightShortMath ? short_total : half(total * scale);
}
__device__ inline double blur_truth(const half *x, int w, int h, int i) {
    double total = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            total += (2 - abs(dx)) * (2 - abs(dy)) * wide(x[clamp_index(i / w + dy, h) * w + clamp_index(i % w + dx, w)]);
    return total / 16;
}

// The second species of a Gray-Scott step on a torus.
template <How how> __global__ void gray_scott(float *y, const float *u, const float *v, int n) {
    int i = thread_index(), column = i % n, row = i / n;
    if (i >= n * n) return;
    int east = row * n + (column + 1) % n;
    if (how == WrongEdge) east = (i + 1) % (n * n);  // Bug: the last column wraps into the next row.
    float a = v[east], b = v[row * n + (column + n - 1) % n], c = v[(row + 1) % n * n + column];
    float d = v[(row + n - 1) % n * n + column], here = v[i];
    float loss = how == MistypedConstant ? 0.1005f : 0.1f;  // Bug: the removal rate is 0.5% too high.
    if (how == RightFused) y[i] = fmaf(here, fmaf(u[i], here, 0.68f - loss), 0.08f * ((a + b) + (c + d)));
    else if (how == RightInDouble) y[i] = here + 0.08 * (double(a) + b + c + d - 4.0 * here) + double(u[i]) * here * here - 0.1 * here;
    else y[i] = here + 0.08f * (a + b + c + d - 4 * here) + u[i] * here * here - loss * here;
}

// Implicit diffusion: each thread solves -x[j-1] + diagonal[j] x[j] - x[j+1] = rhs[j], with 64 unknowns.
template <How how> __global__ void tridiagonal(double *x, const double *diagonal, const double *rhs) {
    int base = thread_index() * 64;
    double factor[64], value[64], f = 0, v = 0;
    for (int j = 0; j < 64; j++) {
        double pivot = diagonal[base + j] - f;
        f = how == FloatMath ? 1.f / float(pivot) : 1 / pivot;  // Bug: the reciprocal is taken in float.
        v = how == RightRearranged ? (rhs[base + j] + v) * f : (rhs[base + j] + v) / pivot;
        factor[j] = f, value[j] = v;
    }
    for (int j = 62; j >= (how == DropsFirst ? 1 : 0); j--) value[j] += factor[j] * value[j + 1];  // Bug: stops at 1.
    for (int j = 0; j < 64; j++) x[base + j] = value[j];
}
inline void tridiagonal_truth(double *x, const double *diagonal, const double *rhs, int systems) {
    for (int s = 0; s < systems; s++, x += 64, diagonal += 64, rhs += 64) {
        double pivot[64], right[64];
        pivot[63] = diagonal[63], right[63] = rhs[63];
        for (int j = 62; j >= 0; j--)
            pivot[j] = diagonal[j] - 1 / pivot[j + 1], right[j] = rhs[j] + right[j + 1] / pivot[j + 1];
        for (int j = 0; j < 64; j++) x[j] = (right[j] + (j ? x[j - 1] : 0)) / pivot[j];
    }
}

// Adds the squared residual of a Poisson problem on a line to total[0].
// RightAtomics is launched with a thread for each cell, and so makes many more atomic additions.
template <How how> __global__ void residual(float *total, const float *u, const float *f, int n) {
    int end = how == DropsTail ? n / 256 * 256 : n;  // Bug: the last partial block is left out.
    float squares = 0;
    for (int i = thread_index(); i < end; i += gridDim.x * blockDim.x) {
        float r = f[i] + u[i] - 2 * u[i + 1] + u[i + 2];
        squares += r * r;
    }
    squares = warp_sum(squares);
    if (how == CountsTwice && thread_index() == 0) squares *= 2;  // Bug: the first warp is counted twice.
    if (threadIdx.x % 32 == 0) atomicAdd(total, squares);
}

// The derivative on a line of spacing 0.1: central inside, one-sided at the ends.
template <How how> __global__ void slope(bf16 *y, const bf16 *u, int n) {
    int i = thread_index(), a = max(i - 1, 0), b = min(i + 1, n - 1);
    if (i >= n) return;
    float scale = b - a == 2 || how == WrongEdge ? 5 : 10;  // Bug: the ends are scaled as the inside is.
    if (how == WrongIndex && threadIdx.x == 0) a = i;       // Bug: a block has no left halo.
    y[i] = how == RightShortMath ? (u[b] - u[a]) * bf16(scale) : bf16((float(u[b]) - float(u[a])) * scale);
}

// ---- Particles ----

// Softened gravity. A body is x, y, z and mass.
template <How how> __global__ void gravity(float *out, const float *bodies, int n) {
    int i = thread_index();
    if (i >= n) return;
    const float4 *body = reinterpret_cast<const float4 *>(bodies);
    float soft = how == NotSquared ? 0.05f : 0.0025f;  // Bug: the softening length is not squared.
    int end = how == DropsLast ? n - 1 : n;            // Bug: the last body pulls on nothing.
    float3 total = {}, tile = {};
    for (int j = 0; j < end; j++) {
        float x = body[j].x - body[i].x, y = body[j].y - body[i].y, z = body[j].z - body[i].z;
        float r2 = x * x + y * y + z * z + soft, inverse = rsqrtf(r2);
        float pull = how == RightTiled ? body[j].w * inverse * inverse * inverse : body[j].w / (r2 * sqrtf(r2));
        tile.x += pull * x, tile.y += pull * y, tile.z += pull * z;
        if (j == end - 1 || (how == RightTiled && j % 128 == 127))
            total.x += tile.x, total.y += tile.y, total.z += tile.z, tile = {};
    }
    out[3 * i] = total.x, out[3 * i + 1] = total.y, out[3 * i + 2] = total.z;
}
__device__ inline double gravity_truth(const float *body, int n, int i) {
    double total = 0;
    for (int j = 0; j < n; j++) {
        double d[3];
        for (int c = 0; c < 3; c++) d[c] = double(body[4 * j + c]) - body[i / 3 * 4 + c];
        double r2 = d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + 0.0025;
        total += body[4 * j + 3] * d[i % 3] / (r2 * sqrt(r2));
    }
    return total;
}

// Lennard-Jones forces in a periodic box, cut off at 2.5.
template <How how> __global__ void lennard_jones(double *force, const double *p, int n, double box) {
    int i = thread_index();
    if (i >= n) return;
    double total[3] = {};
    for (int k = 0; k < n; k++) {
        int j = how == RightReversed ? n - 1 - k : k;
        double d[3], r2 = 0;
        for (int c = 0; c < 3; c++) {
            d[c] = p[3 * i + c] - p[3 * j + c];
            d[c] -= box * rint(d[c] / box);
            r2 += d[c] * d[c];
        }
        if (j == i || r2 >= (how == ShortCutoff ? 6 : 6.25)) continue;  // Bug: the cutoff is a little short.
        double inverse = how == FloatMath ? 1.f / float(r2) : 1 / r2;   // Bug: the reciprocal is taken in float.
        double sixth = inverse * inverse * inverse;
        for (int c = 0; c < 3; c++) total[c] += 24 * sixth * (2 * sixth - 1) * inverse * d[c];
    }
    for (int c = 0; c < 3; c++) force[3 * i + c] = total[c];
}
__device__ inline double lennard_jones_truth(const double *p, int n, double box, int i) {
    double total = 0;
    for (int j = 0; j < n; j++) {
        double d[3];
        for (int c = 0; c < 3; c++) d[c] = remainder(p[i / 3 * 3 + c] - p[3 * j + c], box);
        double r2 = d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
        if (j != i / 3 && r2 < 6.25) total += (48 / pow(r2, 7.0) - 24 / pow(r2, 4.0)) * d[i % 3];
    }
    return total;
}

// A step of 0.01 under a constant acceleration, in place.
template <How how> __global__ void verlet(float *x, float *v, const float *a, int n) {
    int i = thread_index();
    if (i >= (how == DropsTail ? n / 4 * 4 : n)) return;  // Bug: the last three particles stand still.
    const float dt = 0.01f;
    if (how == RightRearranged) {
        float middle = v[i] + 0.5f * dt * a[i];
        x[i] += dt * middle, v[i] = middle + 0.5f * dt * a[i];
    } else {
        x[i] += v[i] * dt + (how == MissingHalf ? 1 : 0.5f) * a[i] * dt * dt;  // Bug: the factor of 1/2 is missing.
        v[i] += a[i] * dt;
    }
}

// The Boris rotation in a field along z; t is the tangent of half the angle.
template <How how> __global__ void boris(double *v, const double *field, int n) {
    int i = thread_index();
    if (i >= n) return;
    double x = v[2 * i], y = v[2 * i + 1], t = field[i];
    double s = how == MissingScale ? 2 * t : 2 * t / (1 + t * t);  // Bug: no normalization, so the speed drifts.
    if (how == FloatMath) s = float(s);                            // Bug: the factor is kept in a float.
    if (how == RightRearranged) {
        double c = (1 - t * t) / (1 + t * t);
        v[2 * i] = c * x + s * y, v[2 * i + 1] = c * y - s * x;
    } else {
        v[2 * i] = x + s * (y - t * x), v[2 * i + 1] = y - s * (x + t * y);
    }
}

// Cloud-in-cell deposit on a ring of 256 cells, with blocks of 256.
template <How how> __global__ void deposit(float *grid, const float *x, const float *q, int n) {
    __shared__ float local[256];
    local[threadIdx.x] = 0;
    __syncthreads();
    float *target = how == RightShared ? local : grid;
    int end = how == DropsLast ? n - 1 : n;  // Bug: the last particle is lost.
    for (int i = thread_index(); i < end; i += gridDim.x * 256) {
        int cell = int(x[i]), next = how == NoWrap ? min(cell + 1, 255) : (cell + 1) % 256;  // Bug: clamped at the end.
        atomicAdd(target + cell % 256, q[i] * (1 - (x[i] - cell)));
        atomicAdd(target + next, q[i] * (x[i] - cell));
    }
    __syncthreads();
    if (how == RightShared) atomicAdd(grid + threadIdx.x, local[threadIdx.x]);
}
inline void deposit_truth(float *grid, const float *x, const float *q, int n) {
    double total[256] = {};
    for (int i = 0; i < n; i++) {
        int cell = int(x[i]);
        double part = double(x[i]) - cell;
        total[cell % 256] += q[i] * (1 - part), total[(cell + 1) % 256] += q[i] * part;
    }
    for (int cell = 0; cell < 256; cell++) grid[cell] = float(total[cell]);
}

// SPH density in a plane, with a radius of 0.1.
template <How how> __global__ void density(float *rho, const float *x, const float *y, int n) {
    int i = thread_index();
    if (i >= n) return;
    float total = 0;
    double precise = 0;
    for (int k = 0; k < n; k++) {
        int j = how == RightReversed ? n - 1 - k : k;
        if (how == SkipsSelf && j == i) continue;  // Bug: a particle's own mass is left out.
        float dx = x[i] - x[j], dy = y[i] - y[j], gap = fmaxf(1 - 100 * (dx * dx + dy * dy), 0);
        total += gap * gap * gap, precise += double(gap) * gap * gap;
    }
    float pi = how == MistypedConstant ? 3.14f : 3.14159265f;  // Bug: three digits of pi.
    rho[i] = (how == RightInDouble ? float(precise) : total) * 400 / (pi * n);
}

// Adds the kinetic energy to total[0].
template <How how> __global__ void kinetic_energy(double *total, const double *m, const double *v, int n) {
    double part = 0;
    for (int i = thread_index() + (how == DropsFirst); i < n; i += gridDim.x * blockDim.x) {  // Bug: starts at 1.
        part += 0.5 * m[i] * v[i] * v[i];
        if (how == FloatMath) part = float(part);  // Bug: each thread sums in a float.
    }
    if (how != RightAtomics) part = warp_sum(part);
    if (how == RightAtomics || threadIdx.x % 32 == 0) atomicAdd(total, part);
}

// Drag pulls the speed of each spark towards the wind's.
template <How how> __global__ void drag(half *v, const half *wind, const half *rate, int n) {
    int i = thread_index();
    if (i >= n) return;
    int repeats = how == CountsTwice && i % 1024 == 0 ? 2 : 1;  // Bug: chunks overlap by one spark.
    half r = rate[how == WrongIndex ? i & ~1 : i];              // Bug: a pair shares its first rate.
    for (int k = 0; k < repeats; k++)
        v[i] = how == RightShortMath ? __hfma(r, wind[i] - v[i], v[i])
                                     : half(float(v[i]) + float(r) * (float(wind[i]) - float(v[i])));
}

// The potential of point charges, at probes on a line above them: one warp for each probe.
template <How how> __global__ void potential(bf16 *out, const bf16 *x, const bf16 *q, int n) {
    float probe = blockIdx.x / 256.f, total = 0;
    bool serial = how == Right || how == SumIn16Bits;
    int end = how == DropsTail ? n / 128 * 128 : n;  // Bug: the last partial tile is left out.
    for (int j = serial ? 0 : threadIdx.x; j < end; j += serial ? 1 : 32) {
        float d = probe - float(x[j]);
        total += float(q[j]) * rsqrtf(d * d + 0.25f);
        if (how == SumIn16Bits) total = float(bf16(total));  // Bug: all charges are summed in bfloat16.
    }
    if (!serial) total = warp_sum(total);
    if (threadIdx.x == 0) out[blockIdx.x] = bf16(total);
}

// ---- Integers ----

// Blocks of 256.
template <How how> __global__ void histogram(unsigned *counts, const uint8_t *x, int n) {
    __shared__ unsigned local[256];
    local[threadIdx.x] = 0;
    __syncthreads();
    int end = how == DropsTail ? n / 4 * 4 : n;  // Bug: the last three bytes are lost.
    for (int i = thread_index(); i < end; i += gridDim.x * 256) {
        int bin = how == LimitOffByOne ? min(int(x[i]), 254) : x[i];  // Bug: the top bin joins its neighbour.
        atomicAdd((how == RightShared ? local : counts) + bin, 1u);
    }
    __syncthreads();
    if (how == RightShared) atomicAdd(counts + threadIdx.x, local[threadIdx.x]);
}

// The inclusive scan of each row of 256: one warp for each row.
template <How how> __global__ void scan_rows(int *y, const int *x) {
    x += blockIdx.x * 256, y += blockIdx.x * 256;
    int lane = threadIdx.x, carry = 0;
    if (how == RightSerial) {
        for (int j = 0; lane == 0 && j < 256; j++) y[j] = carry += x[j];
        return;
    }
    for (int j = lane; j < 256; j += 32) {
        int value = x[j];
        for (int gap = 1; gap < 32; gap *= 2) {
            int other = __shfl_up_sync(~0u, value, gap);
            if (lane >= gap) value += other;
        }
        y[j] = value += carry;
        if (how == Narrowed) y[j] = short(value);                   // Bug: the sums pass through 16 bits.
        carry = __shfl_sync(~0u, value, how == WrongIndex ? 30 : 31);  // Bug: the carry comes from the wrong lane.
    }
}

template <How how> __global__ void hamming(int *y, const uint64_t *a, const uint64_t *b, int n) {
    int i = thread_index(), count = 0;
    if (i >= n) return;
    uint64_t bits = a[i] ^ b[i];
    if (how == Right) count = __popcll(bits);
    if (how == RightSerial) for (; bits; bits &= bits - 1) count++;
    if (how == Narrowed) count = __popc(unsigned(bits));                       // Bug: only the low word is counted.
    if (how == DropsLast) for (int k = 0; k < 63; k++) count += bits >> k & 1;  // Bug: the top bit is not counted.
    y[i] = count;
}

// The FNV-1a hash of keys of up to 16 bytes.
template <How how> __global__ void hash_keys(unsigned *y, const uint8_t *text, const int *length, int n) {
    int i = thread_index();
    if (i >= n) return;
    unsigned h = 2166136261u;
    int end = how == EmptyCase ? max(length[i], 1) : length[i];  // Bug: an empty key hashes one byte.
    for (int j = 0; j < end; j++) {
        h ^= how == SignExtends ? unsigned(int8_t(text[16 * i + j])) : text[16 * i + j];  // Bug: bytes are signed.
        h = how == RightRearranged ? h + (h << 1) + (h << 4) + (h << 7) + (h << 8) + (h << 24) : h * 16777619u;
    }
    y[i] = h;
}
__device__ inline unsigned hash_truth(const uint8_t *text, int length, int i) {
    unsigned h = 0x811c9dc5;
    for (int j = 0; j < length; j++) h = (h ^ text[16 * i + j]) * 0x01000193u;
    return h;
}

// One round of shortest paths; each node has 8 edges that lead to it.
template <How how> __global__ void relax(int *y, const int *distance, const int *from, const int *weight, int n) {
    int i = thread_index();
    if (i >= n) return;
    int best = how == SkipsSelf ? 1 << 30 : distance[i];  // Bug: the distance so far is forgotten.
    int end = how == DropsLast ? 7 : 8;                   // Bug: the last edge is not tried.
    y[i] = best;
    for (int k = 0; k < end; k++) {
        int edge = 8 * i + (how == RightReversed ? 7 - k : k), offer = distance[from[edge]] + weight[edge];
        if (how == RightAtomics) atomicMin(y + i, offer);
        else y[i] = best = min(best, offer);
    }
}

// Interleaves two coordinates of 16 bits.
template <How how> __device__ unsigned spread_bits(unsigned x) {
    if (how == RightSerial) {
        unsigned out = 0;
        for (int k = 0; k < 16; k++) out |= (x >> k & 1) << 2 * k;
        return out;
    }
    if (how == LimitOffByOne) x = min(x, 65534u);  // Bug: the largest coordinate is clamped.
    x = (x | x << 8) & 0x00ff00ff;
    x = (x | x << 4) & (how == MistypedConstant ? 0x070f0f0f : 0x0f0f0f0f);  // Bug: the mask loses the top bit.
    x = (x | x << 2) & 0x33333333;
    return (x | x << 1) & 0x55555555;
}
template <How how> __global__ void morton(unsigned *code, const unsigned *x, const unsigned *y, int n) {
    int i = thread_index();
    if (i < n) code[i] = spread_bits<how>(x[i]) | spread_bits<how>(y[i]) << 1;
}

// Products modulo 2^31 - 1.
template <How how> __global__ void modular_product(unsigned *y, const unsigned *a, const unsigned *b, int n) {
    int i = thread_index();
    if (i >= n) return;
    const uint64_t prime = 0x7fffffff;
    uint64_t product = uint64_t(a[i]) * b[i];
    if (how == FloatMath) product = uint64_t(double(a[i]) * b[i]);  // Bug: a double cannot hold the product.
    uint64_t folded = (product & prime) + (product >> 31);
    if (how == RightRearranged) y[i] = folded >= prime ? folded - prime : folded;
    else if (how == NoWrap) y[i] = folded;  // Bug: the last subtraction is missing.
    else y[i] = product % prime;
}

// How many entries of a sorted table are less than each key.
template <How how> __global__ void rank_keys(int *y, const int *table, const int *key, int size, int n) {
    int i = thread_index();
    if (i >= n) return;
    int low = 0, high = how == DropsLast ? size - 1 : size;  // Bug: a key above all entries ranks one too low.
    if (how == RightRearranged) {
        for (int jump = 1 << 20; jump; jump /= 2)
            if (low + jump <= size && table[low + jump - 1] < key[i]) low += jump;
    } else {
        while (low < high) {
            int middle = (low + high) / 2;
            if (table[middle] < key[i] + (how == TiesGoUp)) low = middle + 1;  // Bug: equal entries count too.
            else high = middle;
        }
    }
    y[i] = low;
}

// The common neighbours of two nodes, from rows of 8 words of an adjacency matrix.
template <How how> __global__ void common_neighbours(int *y, const unsigned *rows, int n) {
    int i = thread_index(), a = i / n, b = i % n, count = 0;
    if (i >= n * n) return;
    for (int k = 0; k < 8; k++) {
        unsigned p = rows[8 * a + k], q = rows[8 * b + k];
        if (how == RightSerial) for (int bit = 0; bit < 32; bit++) count += (p & q) >> bit & 1;
        else if (how == RightRearranged) count += __popc(p) + __popc(q) - __popc(p | q);
        else count += __popc(p & q);
    }
    y[i] = how == Narrowed ? int8_t(count) : count;  // Bug: counts above 127, on the diagonal, wrap round.
    if (how == WrongEdge && b == n - 1) y[i] = 0;    // Bug: the last column is taken for padding.
}
