// Common numerical methods, to test the default checks. A version whose name starts with Right must pass.
// Every other version has one bug, which the comment beside it names, and must fail.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

enum How {
    Right, RightApprox, RightAtomic, RightBranchless, RightExp, RightFast, RightFloat, RightFluxForm, RightFma,
    RightLazy, RightMerged, RightMoments, RightOnline, RightRadians, RightReversed, RightRotated, RightShifts,
    RightShort, RightTiled, RightTransposed, RightUnfused,

    AppliedTwice, Biased, Clamps, DropsTail, FlushesSmall, HalfTable, HardGate, MissingScale, MissingTerm,
    NoEpsilon, NoReset, OffByOne, ReadsPast, ShortSum, StaleValue, UsesFloat, WrongBoundary, WrongConstant,
    WrongEpsilon, WrongFormula, WrongIndex, WrongMask, WrongOrder, WrongScale,
};

using bf16 = __nv_bfloat16;
constexpr double PI = 3.14159265358979323846;

__device__ inline int thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline double wide(half x) { return __half2float(x); }
__device__ inline double wide(bf16 x) { return __bfloat162float(x); }
__device__ inline double logistic(double x) { return 1 / (1 + exp(-x)); }

__device__ inline float warp_sum(float x) {
    for (int d = 16; d; d /= 2) x += __shfl_xor_sync(~0u, x, d);
    return x;
}

__device__ inline float warp_max(float x) {
    for (int d = 16; d; d /= 2) x = fmaxf(x, __shfl_xor_sync(~0u, x, d));
    return x;
}

__device__ inline float tanh_approx(float x) {
    asm("tanh.approx.f32 %0, %0;" : "+f"(x));
    return x;
}

// ---- Machine learning ----

// Sinusoidal position encodings.
template <How how> __global__ void positions(float *y, int dim) {
    int pos = blockIdx.x, c = threadIdx.x, even = c & ~1;
    if (how == WrongIndex) even = c;  // Cosines get a frequency of their own.
    float rate = how == Right ? powf(10000.f, -float(even) / dim) : expf(-9.210340372f * even / dim);
    if (how == HalfTable) rate = __half2float(__float2half(rate));  // Frequencies are kept in half.
    float angle = (how == OffByOne ? pos + 1 : pos) * rate;         // Positions count from one.
    if (how == RightFast) y[pos * dim + c] = c & 1 ? __cosf(angle) : __sinf(angle);
    else y[pos * dim + c] = c & 1 ? cosf(angle) : sinf(angle);
}

__device__ inline double positions_truth(int i, int dim) {
    double angle = (i / dim) * pow(10000.0, -double(i % dim / 2 * 2) / dim);
    return i % 2 ? cos(angle) : sin(angle);
}

// Rotary embeddings, in place.
template <How how> __global__ void rope(float *x, int dim) {
    int pos = blockIdx.x, k = threadIdx.x;
    if (how == DropsTail && k == dim / 2 - 1) return;  // The slowest pair is not turned.
    float *p = x + pos * dim + 2 * k, a = p[0], b = p[1], s, c;
    if (how == RightFast) __sincosf(pos * exp2f(-13.28771238f * 2 * k / dim), &s, &c);
    else sincosf(pos / powf(10000.f, 2.f * k / dim), &s, &c);
    p[0] = a * c - b * s;
    if (how == StaleValue) a = p[0];  // The second half uses the value already turned.
    p[1] = a * s + b * c;
}

__device__ inline double rope_truth(const float *x, int i, int dim) {
    double angle = (i / dim) * pow(10000.0, -double(i % dim / 2 * 2) / dim);
    return x[i] * cos(angle) + (i % 2 ? x[i - 1] : -x[i + 1]) * sin(angle);
}

// SwiGLU in bfloat16.
template <How how> __global__ void swiglu(bf16 *y, const bf16 *gate, const bf16 *up, int n) {
    int i = thread_index();
    if (i >= n) return;
    float g = gate[i];
    float z = how == WrongConstant ? 1.702f * g : g;  // The constant of quick GELU.
    float silu = how == RightFast ? __fdividef(g, 1 + __expf(-z)) : g / (1 + expf(-z));
    if (how == FlushesSmall && g < -5) silu = 0;  // The negative tail, up to 0.03, is cut off.
    y[i] = how == RightShort ? __hmul(bf16(silu), up[i]) : bf16(silu * float(up[i]));
}

// The output of an LSTM cell in half, with a forget bias of one.
template <How how> __device__ float gate_of(float x) {
    if (how == RightApprox) return 0.5f + 0.5f * tanh_approx(0.5f * x);
    if (how == HardGate) return __saturatef(0.2f * x + 0.5f);  // A straight line for the sigmoid.
    return how == RightFast ? __fdividef(1, 1 + __expf(-x)) : 1 / (1 + expf(-x));
}

template <How how> __global__ void lstm(half *h, const half *gates, const half *cell, int n) {
    int i = thread_index();
    float in = gates[i], forget = gates[n + i], fresh = gates[2 * n + i], out = gates[3 * n + i];
    if (how != MissingTerm) forget += 1;  // MissingTerm has no forget bias.
    float g = how == RightApprox ? tanh_approx(fresh) : tanhf(fresh);
    float c = gate_of<how>(forget) * float(cell[i]) + gate_of<how>(in) * g;
    if (how == Clamps) c = fminf(fmaxf(c, -2.f), 2.f);  // The cell is clipped unasked.
    h[i] = gate_of<how>(out) * (how == RightApprox ? tanh_approx(c) : tanhf(c));
}

__device__ inline double lstm_truth(const half *gates, const half *cell, int i, int n) {
    double c = logistic(wide(gates[n + i]) + 1) * wide(cell[i]) + logistic(wide(gates[i])) * tanh(wide(gates[2 * n + i]));
    return logistic(wide(gates[3 * n + i])) * tanh(c);
}

// Log-softmax, a warp for each row.
template <How how> __global__ void log_softmax(float *y, const float *x, int cols) {
    x += blockIdx.x * cols, y += blockIdx.x * cols;
    float top = -1e30f, total = 0;
    if (how == RightOnline) {
        for (int c = threadIdx.x; c < cols; c += 32) {
            float next = fmaxf(top, x[c]);
            total = total * expf(top - next) + expf(x[c] - next), top = next;
        }
        float all = warp_max(top);
        total *= expf(top - all), top = all;
    } else {
        for (int c = threadIdx.x; c < cols; c += 32) top = fmaxf(top, x[c]);
        top = warp_max(top);
        int end = how == OffByOne ? cols - 1 : cols;  // The last column is not in the sum.
        for (int c = threadIdx.x; c < end; c += 32) {
            if (how == FlushesSmall && x[c] - top < -8) continue;  // Small terms are skipped.
            total += how == RightFast ? __expf(x[c] - top) : expf(x[c] - top);
        }
    }
    total = warp_sum(total);
    if (how == Biased) total += 1e-3f;  // An epsilon that has no place here.
    float shift = how == RightFast ? __logf(total) : logf(total);
    for (int c = threadIdx.x; c < cols; c += 32) y[c] = x[c] - top - shift;
}

__global__ void log_softmax_truth(float *y, const float *x, int cols) {
    int start = thread_index() * cols;
    double total = 0;
    for (int c = 0; c < cols; c++) total += exp(double(x[start + c]));
    for (int c = 0; c < cols; c++) y[start + c] = x[start + c] - log(total);
}

// Group norm in half, a warp for each group of four channels.
template <How how> __global__ void group_norm(half *y, const half *x, const float *gain, int size) {
    x += blockIdx.x * size, y += blockIdx.x * size;
    float total = 0, squares = 0;
    for (int j = threadIdx.x; j < size; j += 32) total += float(x[j]);
    float mean = warp_sum(total) / size, centre = how == RightMoments ? 0 : mean;
    if (how == MissingTerm) centre = 0;  // The squared mean stays in the variance.
    for (int j = threadIdx.x; j < size; j += 32) squares += (float(x[j]) - centre) * (float(x[j]) - centre);
    float variance = warp_sum(squares) / size - (how == RightMoments ? mean * mean : 0);
    float scale = rsqrtf(variance + (how == NoEpsilon ? 0 : 1e-5f));  // NoEpsilon harms the quiet groups.
    for (int j = threadIdx.x; j < size; j += 32) {
        int channel = (how == OffByOne ? max(j - 1, 0) : j) / (size / 4);  // A channel starts one element late.
        y[j] = (float(x[j]) - mean) * scale * gain[blockIdx.x * 4 + channel];
    }
}

__global__ void group_norm_truth(half *y, const half *x, const float *gain, int size) {
    int start = thread_index() * size;
    double mean = 0, variance = 0;
    for (int j = start; j < start + size; j++) mean += wide(x[j]) / size;
    for (int j = start; j < start + size; j++) variance += (wide(x[j]) - mean) * (wide(x[j]) - mean) / size;
    for (int j = start; j < start + size; j++)
        y[j] = __double2half((wide(x[j]) - mean) / sqrt(variance + 1e-5) * gain[j / (size / 4)]);
}

// The running variance of batch norm, which is unbiased.
template <How how> __global__ void batch_norm(float *running, const float *x, int rows, int cols) {
    int c = thread_index();
    float mean = 0, squares = 0;
    if (how == RightOnline) {
        for (int r = 0; r < rows; r++) {
            float v = x[r * cols + c], d = v - mean;
            mean += d / (r + 1), squares += d * (v - mean);
        }
    } else {
        for (int r = 0; r < rows; r++) mean += x[r * cols + c];
        mean /= rows;
        for (int r = 0; r < rows; r++) squares += (x[r * cols + c] - mean) * (x[r * cols + c] - mean);
    }
    float variance = squares / (how == Biased ? rows : rows - 1);  // Biased lacks Bessel's correction.
    running[c] += 0.1f * (variance - running[c]);
    if (how == AppliedTwice && c == 0) running[c] += 0.1f * (variance - running[c]);  // Channel 0 moves twice.
}

__device__ inline double column_variance(const float *x, int c, int rows, int cols) {
    double total = 0, squares = 0;
    for (int r = 0; r < rows; r++) total += x[r * cols + c], squares += double(x[r * cols + c]) * x[r * cols + c];
    return (squares - total * total / rows) / (rows - 1);
}

// The backward pass of RMS norm, a warp for each row.
template <How how> __global__ void rms_backward(float *dx, const float *dy, const float *x, int cols) {
    int start = blockIdx.x * cols;
    float squares = 0, dot = 0;
    for (int c = threadIdx.x; c < cols; c += 32) {
        int j = start + (how == RightReversed ? cols - 1 - c : c);
        squares += x[j] * x[j];
        if (how == DropsTail && c >= cols / 32 * 32) continue;  // The dot product lacks the last part of a warp.
        dot += x[j] * dy[j];
    }
    float r = rsqrtf(warp_sum(squares) / cols + 1e-6f);
    dot = warp_sum(dot) / (how == OffByOne ? cols - 1 : cols);  // The mean divides by one too few.
    for (int j = start + threadIdx.x; j < start + cols; j += 32)
        dx[j] = how == RightReversed ? r * dy[j] - r * r * r * dot * x[j] : r * (dy[j] - x[j] * r * r * dot);
}

__global__ void rms_backward_truth(float *dx, const float *dy, const float *x, int cols) {
    int start = thread_index() * cols;
    double squares = 0, dot = 0;
    for (int j = start; j < start + cols; j++) squares += double(x[j]) * x[j], dot += double(x[j]) * dy[j];
    double m = squares / cols + 1e-6;
    for (int j = start; j < start + cols; j++) dx[j] = (dy[j] - x[j] * dot / cols / m) / sqrt(m);
}

// The gradient of a bias in bfloat16, a warp for each column.
template <How how> __global__ void bias_gradient(bf16 *db, const bf16 *dy, int rows, int cols) {
    __shared__ float shared;
    int c = blockIdx.x;
    if (threadIdx.x == 0) shared = 0;
    __syncthreads();
    float total = 0;
    int end = how == DropsTail ? rows / 32 * 32 : rows;  // The last 16 rows are lost.
    for (int r = threadIdx.x; r < end; r += 32) {
        total += float(dy[r * cols + c]);
        if (how == ShortSum) total = float(bf16(total));  // Each lane adds over 250 terms in bfloat16.
    }
    if (how == RightAtomic) {
        atomicAdd(&shared, total);
        __syncthreads();
        total = shared;
    } else total = warp_sum(total);
    if (threadIdx.x == 0) db[c] = total;
}

// Average pooling in half over 3 x 3, where padding does not count.
template <How how> __global__ void pool(half *y, const half *x, int w) {
    int i = thread_index(), count = 0;
    float total = 0;
    half narrow = 0.f;
    for (int r = i / w - 1; r <= i / w + 1; r++)
        for (int c = i % w - 1; c <= i % w + 1; c++) {
            int first = how == OffByOne ? 1 : 0;  // Column 0 is taken for padding.
            if (r < 0 || r >= w || c < first || c >= w) continue;
            total += float(x[r * w + c]), narrow = __hadd(narrow, x[r * w + c]), count++;
        }
    if (how == WrongBoundary && count == 4) count = 6;  // Corners are divided like edges.
    y[i] = (how == RightShort ? float(narrow) : total) / count;
}

__device__ inline double pool_truth(const half *x, int i, int w) {
    double total = 0, count = 0;
    for (int r = max(i / w - 1, 0); r < min(i / w + 2, w); r++)
        for (int c = max(i % w - 1, 0); c < min(i % w + 2, w); c++) total += wide(x[r * w + c]), count++;
    return total / count;
}

// A causal depthwise convolution of four taps in bfloat16.
template <How how> __global__ void causal_conv(bf16 *y, const bf16 *x, const bf16 *taps, int length) {
    int i = thread_index();
    float total = 0;
    bf16 narrow = 0.f;
    for (int k = 0; k < 4; k++) {
        if ((how == WrongBoundary ? i : i % length) < k) continue;  // The channel before leaks in.
        bf16 tap = taps[i / length * 4 + k];
        total += float(tap) * float(x[i - k]), narrow = __hfma(tap, x[i - k], narrow);
    }
    if (how == WrongScale) total *= 1.03125f;  // A stray gain of 3%.
    y[i] = how == RightShort ? narrow : bf16(total);
}

// Mixture-of-experts gates: a softmax over the best two of 16, and zero for the rest.
template <How how> __global__ void top_two(float *y, const float *x) {
    x += thread_index() * 16, y += thread_index() * 16;
    int a = 0, b = -1;
    for (int e = 1; e < 16; e++) {
        if (x[e] > x[a]) {
            if (how != StaleValue || b < 0) b = a;  // StaleValue does not move the old best to second place.
            a = e;
        } else if (b < 0 || x[e] > x[b]) b = e;
    }
    float all = 0;
    for (int e = 0; e < 16; e++) all += expf(x[e] - x[a]);
    float first = 1 / all, second = expf(x[b] - x[a]) / all, both = first + second;
    if (how == Biased) both += 1e-3f;  // An epsilon far too large.
    first /= both, second /= both;
    if (how == RightFast) first = __fdividef(1, 1 + __expf(x[b] - x[a])), second = 1 - first;
    for (int e = 0; e < 16; e++) y[e] = e == a ? first : e == b ? second : 0;
}

__device__ inline double top_two_truth(const float *row, int me) {
    double total = 0, mine = 0;
    for (int e = 0; e < 16; e++) {
        int rank = 0;
        for (int f = 0; f < 16; f++) rank += row[f] > row[e] || (row[f] == row[e] && f < e);
        if (rank < 2) total += exp(double(row[e]));
        if (rank < 2 && e == me) mine = exp(double(row[e]));
    }
    return mine / total;
}

// Four-bit weights to half, with a scale for each 64.
template <How how> __global__ void dequantize(half *y, const unsigned char *packed, const half *scales) {
    int i = thread_index(), q = (packed[i / 2] >> (i % 2 * 4) & 15) - 8;
    if (how == Clamps) q = max(q, -7);                         // The lowest code is lost.
    half s = scales[(how == ReadsPast ? i + 1 : i) / 64];      // A group's last weight takes the next scale.
    if (how == RightShort) y[i] = __hmul(__int2half_rn(q), s);
    else y[i] = q * float(s);
}

// Step 10 of AdamW.
template <How how> __global__ void adam(float *w, float *m, float *v, const float *g) {
    int i = thread_index(), t = how == OffByOne ? 11 : 10;  // The correction is for the next step.
    m[i] = how == RightFast ? fmaf(0.1f, g[i] - m[i], m[i]) : 0.9f * m[i] + 0.1f * g[i];
    v[i] = 0.999f * v[i] + 0.001f * g[i] * g[i];
    float c1 = 1 - powf(0.9f, t), c2 = 1 - powf(0.999f, t);
    float root = sqrtf(v[i] / c2) + 1e-8f;
    if (how == WrongEpsilon) root = sqrtf(v[i] / c2 + 1e-8f);  // Epsilon is under the root.
    float update = how == RightFast ? __fdividef(m[i], c1 * root) : m[i] / c1 / root;
    if (how != MissingTerm) update += 0.1f * w[i];  // MissingTerm has no weight decay.
    w[i] -= 1e-3f * update;
}

__global__ void adam_truth(float *w, float *m, float *v, const float *g) {
    int i = thread_index();
    double m1 = 0.9 * m[i] + 0.1 * g[i], v1 = 0.999 * v[i] + 0.001 * g[i] * g[i];
    w[i] -= 1e-3 * (m1 / (1 - pow(0.9, 10.0)) / (sqrt(v1 / (1 - pow(0.999, 10.0))) + 1e-8) + 0.1 * w[i]);
    m[i] = m1, v[i] = v1;
}

// A slow moving average of weights.
template <How how> __global__ void ema(float *average, const float *w, int n) {
    int i = thread_index();
    if (i >= (how == DropsTail ? n / 4 * 4 : n)) return;  // The last three are not updated.
    float a = average[i];
    if (how == RightFma) a = fmaf(0.001f, w[i] - a, a);
    else a = 0.999f * a + 0.001f * w[i];
    if (how == HalfTable) a = __half2float(__float2half(a));  // The average passes through half.
    average[i] = a;
}

// ---- Stencils ----

// Multigrid: the residual of a periodic Poisson problem, restricted by full weighting.
template <How how> __global__ void restrict_residual(double *coarse, const double *u, const double *f, int w) {
    int i = thread_index(), m = w - 1;
    double total = 0;
    for (int k = 0; k < 9; k++) {
        int j = how == RightReversed ? 8 - k : k, dr = j / 3 - 1, dc = j % 3 - 1;
        int r = (i / (w / 2) * 2 + dr) & m, c = (i % (w / 2) * 2 + dc) & m;
        int left = how == WrongBoundary ? max(c - 1, 0) : (c - 1) & m;  // The left edge does not wrap.
        double mid = u[r * w + c], west = u[r * w + left], east = u[r * w + ((c + 1) & m)];
        double north = u[((r - 1) & m) * w + c], south = u[((r + 1) & m) * w + c];
        double curve = how == RightReversed ? (west - mid) + (east - mid) + (north - mid) + (south - mid)
                                            : west + east + north + south - 4 * mid;
        double residual = f[r * w + c] + curve * w * w;
        if (how == UsesFloat) residual = float(residual);  // A float temporary.
        total += residual * (dr ? 1 : 2) * (dc ? 1 : 2);
    }
    coarse[i] = total / 16;
}

__device__ inline double restrict_truth(const double *u, const double *f, int i, int w) {
    auto at = [=](int r, int c) { return (r + w) % w * w + (c + w) % w; };
    double total = 0;
    for (int dr = -1; dr <= 1; dr++)
        for (int dc = -1; dc <= 1; dc++) {
            int r = i / (w / 2) * 2 + dr, c = i % (w / 2) * 2 + dc;
            double curve = u[at(r - 1, c)] + u[at(r + 1, c)] + u[at(r, c - 1)] + u[at(r, c + 1)] - 4 * u[at(r, c)];
            total += (f[at(r, c)] + curve * w * w) * (2 - abs(dr)) * (2 - abs(dc)) / 16;
        }
    return total;
}

// One colour of a red-black over-relaxation, in place.
template <How how> __global__ void red_black(float *u, int w, int colour) {
    int i = thread_index(), r = i / w, c = i % w;
    if (how == WrongOrder) colour = 1 - colour;  // Black goes first.
    if (r == 0 || c == 0 || r == w - 1 || c == w - 1 || (r + c) % 2 != colour) return;
    if (how == DropsTail && r == w - 2) return;  // The last inner row is left out.
    if (how == RightFma) u[i] = fmaf(0.375f, (u[i - 1] + u[i + 1]) + (u[i - w] + u[i + w]), -0.5f * u[i]);
    else u[i] += 1.5f * (0.25f * (u[i - w] + u[i - 1] + u[i + 1] + u[i + w]) - u[i]);
}

__device__ inline double red_black_truth(const float *u, int i, int w) {
    auto edge = [=](int j) { return j / w == 0 || j % w == 0 || j / w == w - 1 || j % w == w - 1; };
    auto red = [=](int j) { return edge(j) ? u[j] : 0.375 * (double(u[j - 1]) + u[j + 1] + u[j - w] + u[j + w]) - 0.5 * u[j]; };
    if (edge(i) || (i / w + i % w) % 2 == 0) return red(i);
    return 0.375 * (red(i - 1) + red(i + 1) + red(i - w) + red(i + w)) - 0.5 * u[i];
}

// A Lax-Friedrichs step of the momentum of shallow water, on a ring.
template <How how> __global__ void shallow_water(float *next, const float *h, const float *q, int n) {
    int i = thread_index(), l = (i + n - 1) % n, r = (i + 1) % n;
    if (how == ReadsPast) r = i + 1;                 // The last cell reads past the end.
    float g = how == WrongConstant ? 9.8f : 9.81f;   // Gravity is rounded.
    auto flux = [&](int j) {
        return (how == RightFast ? __fdividef(q[j] * q[j], h[j]) : q[j] * q[j] / h[j]) + 0.5f * g * h[j] * h[j];
    };
    if (how == RightFluxForm) {
        float in = 0.5f * (flux(l) + flux(i)) - 5 * (q[i] - q[l]), out = 0.5f * (flux(i) + flux(r)) - 5 * (q[r] - q[i]);
        next[i] = q[i] - 0.1f * (out - in);
    } else next[i] = 0.5f * (q[l] + q[r]) - 0.05f * (flux(r) - flux(l));
}

__device__ inline double shallow_water_truth(const float *h, const float *q, int i, int n) {
    int l = (i + n - 1) % n, r = (i + 1) % n;
    auto flux = [=](int j) { return double(q[j]) * q[j] / h[j] + 4.905 * h[j] * h[j]; };
    return 0.5 * (double(q[l]) + q[r]) - 0.05 * (flux(r) - flux(l));
}

// A lattice Boltzmann collision on D2Q9. Direction k moves by (k % 3 - 1, k / 3 - 1).
__device__ inline double lattice_weight(int k) { return (k % 3 == 1 ? 4 : 1) * (k / 3 == 1 ? 4 : 1) / 36.0; }

template <How how> __global__ void collide(float *f, int n) {
    int i = thread_index();
    float rho = 0, ux = 0, uy = 0;
    for (int j = 0; j < 9; j++) {
        int k = how == RightReversed ? 8 - j : j;
        rho += f[k * n + i], ux += (k % 3 - 1) * f[k * n + i], uy += (k / 3 - 1) * f[k * n + i];
    }
    if (how != MissingScale) ux /= rho, uy /= rho;  // MissingScale takes momentum for velocity.
    for (int k = 0; k < 9; k++) {
        float along = (k % 3 - 1) * ux + (k / 3 - 1) * uy, second = how == WrongConstant ? 4.f : 4.5f;  // 9 / 2 in integers.
        float rest = float(lattice_weight(k)) * rho * (1 + 3 * along + second * along * along - 1.5f * (ux * ux + uy * uy));
        float old = f[k * n + i];
        f[k * n + i] = how == RightReversed ? 1.7f * rest - 0.7f * old : old + 1.7f * (rest - old);
    }
}

__device__ inline double collide_truth(const float *f, int i, int n) {
    double rho = 0, px = 0, py = 0;
    for (int k = 0; k < 9; k++) {
        double v = f[k * n + i % n];
        rho += v, px += (k % 3 - 1) * v, py += (k / 3 - 1) * v;
    }
    int k = i / n;
    double along = ((k % 3 - 1) * px + (k / 3 - 1) * py) / rho;
    return 1.7 * lattice_weight(k) * rho * (1 + 3 * along + 4.5 * along * along - 1.5 * (px * px + py * py) / (rho * rho)) - 0.7 * f[i];
}

// FDTD on lines of 256 cells with metal ends, a block for each line.
template <How how> __global__ void fdtd(double *field, int steps) {
    __shared__ double e[256], h[256];
    int t = threadIdx.x;
    double courant = how == UsesFloat ? 0.7f : 0.7;  // A float literal.
    e[t] = field[thread_index()], h[t] = 0;
    __syncthreads();
    for (int s = 0; s < steps; s++) {
        if (t < 255) h[t] = how == RightFma ? fma(courant, e[t + 1], fma(-courant, e[t], h[t])) : h[t] + courant * (e[t + 1] - e[t]);
        __syncthreads();
        if (t > 0 && t < (how == WrongBoundary ? 256 : 255)) e[t] += courant * (h[t] - h[t - 1]);  // The far end is open.
        __syncthreads();
    }
    field[thread_index()] = e[t];
}

inline void fdtd_truth(double *field, int lines, int steps) {
    for (double *e = field; e < field + lines * 256; e += 256) {
        double h[256] = {};
        for (int s = 0; s < steps; s++) {
            for (int t = 0; t < 255; t++) h[t] += 0.7 * (e[t + 1] - e[t]);
            for (int t = 1; t < 255; t++) e[t] += 0.7 * (h[t] - h[t - 1]);
        }
    }
}

// Advection on a ring with van Leer's limiter.
template <How how> __device__ float limited_slope(float a, float b) {
    if (how == RightBranchless) return (a * fabsf(b) + fabsf(a) * b) / (fabsf(a) + fabsf(b) + 1e-30f);
    if (a * b <= 0) return how == WrongMask ? 0.5f * (a + b) : 0;       // WrongMask does not limit at extremes.
    if (how == WrongFormula) return fabsf(a) < fabsf(b) ? a : b;        // Minmod instead.
    return how == RightFast ? __fdividef(2 * a * b, a + b) : 2 * a * b / (a + b);
}

template <How how> __global__ void advect(float *next, const float *u, int n) {
    int i = thread_index();
    float a = u[(i + n - 2) % n], b = u[(i + n - 1) % n], c = u[i], d = u[(i + 1) % n];
    next[i] = c - 0.4f * (c - b + 0.3f * (limited_slope<how>(c - b, d - c) - limited_slope<how>(b - a, c - b)));
}

// ---- Particles ----

// Leapfrog steps of orbits around a unit mass. A body is x, y, vx, vy.
template <How how> __global__ void orbits(float *bodies, int steps) {
    float *p = bodies + 4 * thread_index(), x = p[0], y = p[1], vx = p[2], vy = p[3], dt = 0.01f;
    auto kick = [&](float time) {
        float r2 = x * x + y * y + (how == Biased ? 1e-3f : 0);  // Softening that nobody asked for.
        float r = rsqrtf(r2), pull = how == RightFast ? r * r * r : 1 / (r2 * sqrtf(r2));
        vx -= time * pull * x, vy -= time * pull * y;
    };
    if (how == OffByOne) steps--;  // One step too few.
    for (int s = 0; s < steps; s++) {
        if (how != RightMerged || s == 0) kick(dt / 2);
        x += dt * vx, y += dt * vy;
        if (how == MissingTerm && s == steps - 1) break;  // The closing half kick is lost.
        kick(how == RightMerged && s < steps - 1 ? dt : dt / 2);
    }
    p[0] = x, p[1] = y, p[2] = vx, p[3] = vy;
}

__global__ void orbits_truth(float *bodies, int steps) {
    float *p = bodies + 4 * thread_index();
    double x = p[0], y = p[1], vx = p[2], vy = p[3];
    for (int s = 0; s < 2 * steps; s++) {
        double r = sqrt(x * x + y * y), pull = 0.005 / (r * r * r);
        vx -= pull * x, vy -= pull * y;
        if (s % 2 == 0) x += 0.01 * vx, y += 0.01 * vy;
    }
    p[0] = x, p[1] = y, p[2] = vx, p[3] = vy;
}

// Free flight between mirrors at 0 and 1.
template <How how> __global__ void walls(double *x, const double *velocity, int steps) {
    int i = thread_index();
    double p = x[i], v = velocity[i], dt = how == UsesFloat ? 0.01f : 0.01;  // A float time step.
    for (int s = 0; s < steps; s++) {
        p = how == RightUnfused ? p + __dmul_rn(v, dt) : fma(v, dt, p);
        if (p < 0) p = -p, v = -v;
        if (p > 1) p = how == Clamps ? 1 : 2 - p, v = -v;  // Clamps loses the overshoot.
    }
    x[i] = p;
}

// Forces of a soft repulsion with a cut-off, in a periodic square of side 16.
template <How how> __global__ void soft_forces(float *force, const float *p, int n) {
    int i = thread_index();
    float fx = 0, fy = 0;
    for (int k = 0; k < (how == DropsTail ? n - 1 : n); k++) {  // The last particle pushes nobody.
        int j = how == RightRotated ? (i + k) % n : k;
        float dx = p[2 * i] - p[2 * j], dy = p[2 * i + 1] - p[2 * j + 1];
        dx -= 16 * rintf(dx / 16);
        if (how != WrongBoundary) dy -= 16 * rintf(dy / 16);  // WrongBoundary does not wrap in y.
        float r2 = dx * dx + dy * dy;
        if (j == i || r2 >= (how == WrongConstant ? 1.5f : 2.25f)) continue;  // The cut-off is not squared.
        float overlap = 1.5f - (how == RightFast ? r2 * rsqrtf(r2 + 1e-30f) : sqrtf(r2));
        fx += overlap * overlap * dx, fy += overlap * overlap * dy;
    }
    force[2 * i] = fx, force[2 * i + 1] = fy;
}

__device__ inline double soft_forces_truth(const float *p, int i, int n) {
    double total = 0;
    for (int j = 0; j < n; j++) {
        double along = double(p[i]) - p[2 * j + i % 2], across = double(p[i ^ 1]) - p[2 * j + 1 - i % 2];
        along -= 16 * rint(along / 16), across -= 16 * rint(across / 16);
        double overlap = fmax(1.5 - sqrt(along * along + across * across), 0.0);
        total += overlap * overlap * along;
    }
    return total;
}

// SPH density with the poly6 kernel and a radius of 0.25.
template <How how> __global__ void sph_density(float *rho, const float *p, int n) {
    int i = thread_index();
    float parts[4] = {}, pi = how == WrongConstant ? 3.14f : float(PI);  // Pi to three digits.
    for (int j = 0; j < n; j++) {
        if (how == MissingTerm && j == i) continue;  // A particle's own mass is left out.
        float dx = p[3 * i] - p[3 * j], dy = p[3 * i + 1] - p[3 * j + 1], dz = p[3 * i + 2] - p[3 * j + 2];
        float d = fmaxf(0.0625f - dx * dx - dy * dy - dz * dz, 0);
        parts[how == RightTiled ? j % 4 : 0] += d * d * d;
    }
    rho[i] = (parts[0] + parts[1] + parts[2] + parts[3]) * 315 * 262144 / (64 * pi * n);
}

__device__ inline double sph_truth(const float *p, int i, int n) {
    double total = 0;
    for (int j = 0; j < n; j++) {
        double d = 0.0625;
        for (int a = 0; a < 3; a++) d -= (double(p[3 * i + a]) - p[3 * j + a]) * (double(p[3 * i + a]) - p[3 * j + a]);
        if (d > 0) total += d * d * d;
    }
    return total * 315 / (64 * PI * pow(0.25, 9.0) * n);
}

// Euler steps of 0.01 for quaternions that spin about a body axis. The result has unit length.
template <How how> __global__ void spin(float *quaternions, const float *rates, int steps) {
    float *q = quaternions + 4 * thread_index(), w = q[0], x = q[1], y = q[2], z = q[3];
    const float *rate = rates + 3 * thread_index();
    float a = 0.005f * rate[0], b = 0.005f * rate[1], c = 0.005f * rate[2];
    float side = how == WrongOrder ? -1 : 1;  // The product is taken from the other side.
    for (int s = 0; s < steps; s++) {
        float dw = -x * a - y * b - z * c, dx = w * a + side * (y * c - z * b);
        float dy = w * b + side * (z * a - x * c), dz = w * c + side * (x * b - y * a);
        w += dw, x += dx, y += dy, z += dz;
        if (how == RightLazy && s < steps - 1) continue;
        if (how == MissingScale && s > 0) continue;  // Only the first step is normalized.
        float scale = rsqrtf(w * w + x * x + y * y + z * z);
        w *= scale, x *= scale, y *= scale, z *= scale;
    }
    q[0] = w, q[1] = x, q[2] = y, q[3] = z;
}

__device__ inline double spin_truth(const float *q, const float *rate, int part, int steps) {
    double w = q[0], x = q[1], y = q[2], z = q[3], a = rate[0], b = rate[1], c = rate[2];
    double speed = sqrt(a * a + b * b + c * c), angle = steps * atan(0.005 * speed);
    double turned[4] = {-x * a - y * b - z * c, w * a + y * c - z * b, w * b + z * a - x * c, w * c + x * b - y * a};
    return (q[part] * cos(angle) + turned[part] / speed * sin(angle)) / sqrt(w * w + x * x + y * y + z * z);
}

// ---- Signals ----

// Complex FFTs of 256 points, with 128 threads each.
template <How how> __global__ void fft(float *y, const float *x) {
    __shared__ float re[256], im[256];
    int t = threadIdx.x, start = blockIdx.x * 512;
    for (int j = t; j < 256; j += 128) re[__brev(j) >> 24] = x[start + 2 * j], im[__brev(j) >> 24] = x[start + 2 * j + 1];
    for (int span = 1; span < 256; span *= 2) {
        __syncthreads();
        int k = t % span, a = t / span * 2 * span + k, b = a + span;
        float s, c;
        if (how == RightFast) __sincosf(-float(PI) * k / span, &s, &c);
        else if (how == WrongConstant) sincosf(-3.141f * k / span, &s, &c);  // Pi to four digits.
        else sincospif(-float(k) / span, &s, &c);
        if (how == HalfTable) s = __half2float(__float2half(s)), c = __half2float(__float2half(c));  // Twiddles in half.
        float tr = c * re[b] - s * im[b], ti = c * im[b] + s * re[b];
        re[b] = re[a] - tr, im[b] = im[a] - ti, re[a] += tr, im[a] += ti;
    }
    __syncthreads();
    for (int j = t; j < 256; j += 128) y[start + 2 * j] = re[j], y[start + 2 * j + 1] = im[j];
}

__device__ inline double fft_truth(const float *x, int i) {
    x += i / 512 * 512;
    double total = 0;
    for (int j = 0; j < 256; j++) {
        double turn = -(i % 512 / 2 * j % 256) / 128.0, s = sinpi(turn), c = cospi(turn);
        total += i % 2 ? x[2 * j] * s + x[2 * j + 1] * c : x[2 * j] * c - x[2 * j + 1] * s;
    }
    return total;
}

// Orthonormal DCT-II of 64 points.
template <How how> __global__ void dct(float *y, const float *x) {
    int k = threadIdx.x;
    float total = 0;
    for (int j = 0; j < 64; j++) {
        int phase = (2 * j + (how == OffByOne ? 0 : 1)) * k;  // The half-sample shift is missing.
        float c = how == RightRadians ? cosf(float(PI) / 128 * phase)
                : how == RightFast    ? __cosf(float(PI) / 128 * (phase % 256))
                                      : cospif(phase / 128.f);
        total += c * x[blockIdx.x * 64 + j];
    }
    float first = how == WrongConstant ? 0.707f : sqrtf(0.5f);  // The root of a half to three digits.
    y[thread_index()] = total * sqrtf(2.f / 64) * (k ? 1 : first);
}

// A resonant biquad in double. Each thread filters two channels.
template <How how> __global__ void biquad(double *y, const double *x, int length) {
    double s1 = 0, s2 = 0;
    for (int channel = 2 * thread_index(); channel < 2 * thread_index() + 2; channel++) {
        if (how != NoReset) s1 = s2 = 0;  // NoReset carries the state into the next channel.
        for (int j = channel * length; j < (channel + 1) * length; j++) {
            if (how == RightTransposed) {
                double out = 0.01 * x[j] + s1;
                s1 = 0.02 * x[j] + 1.9 * out + s2, s2 = 0.01 * x[j] - 0.94 * out, y[j] = out;
            } else {
                double s0 = x[j] + 1.9 * s1 - 0.94 * s2;
                y[j] = 0.01 * (s0 + 2 * s1 + s2), s2 = s1;
                s1 = how == UsesFloat ? float(s0) : s0;  // The state is kept in float.
            }
        }
    }
}

inline void biquad_truth(double *y, const double *x, int channels, int length) {
    for (int j = 0; j < channels * length; j++) {
        auto past = [=](const double *v, int back) { return j % length >= back ? v[j - back] : 0.0; };
        y[j] = 0.01 * (x[j] + 2 * past(x, 1) + past(x, 2)) + 1.9 * past(y, 1) - 0.94 * past(y, 2);
    }
}

// A long smoothing filter in half.
template <How how> __global__ void fir(half *y, const half *x, const half *taps, int count) {
    int i = thread_index();
    float total = 0;
    for (int j = 0; j < count; j++) {
        int k = how == RightReversed ? count - 1 - j : j;
        total += float(taps[k]) * float(x[i + k + (how == ReadsPast)]);  // One sample late, to just past the end.
        if (how == ShortSum) total = float(half(total));                 // 1024 terms are added in half.
    }
    y[i] = total;
}

// ---- Integers ----

// A histogram of bytes, added to the counts so far.
template <How how> __global__ void histogram(int *counts, const unsigned char *x, int n) {
    __shared__ int local[256];
    local[threadIdx.x] = 0;
    __syncthreads();
    for (int j = thread_index(); j < (how == OffByOne ? n - 1 : n); j += gridDim.x * 256) {  // The last byte is lost.
        int bin = x[how == RightReversed ? n - 1 - j : j];
        if (how == Clamps) bin = min(bin, 254);  // The top bin falls into the one below.
        atomicAdd(how == RightAtomic ? counts + bin : local + bin, 1);
    }
    __syncthreads();
    atomicAdd(counts + threadIdx.x, local[threadIdx.x]);
}

// Adler-32 of each record.
template <How how> __global__ void adler(unsigned *y, const unsigned char *x, int length) {
    unsigned a = 1, b = 0, modulus = how == WrongConstant ? 65535 : 65521;  // Fletcher's modulus.
    for (int j = 0; j < length; j++) {
        a += x[thread_index() * length + j], b += a;
        if (how != RightLazy) a %= modulus, b %= modulus;
    }
    y[thread_index()] = b % modulus << 16 | a % modulus;
}

// Alpha blending of bytes, rounded to nearest.
template <How how> __global__ void blend(unsigned char *y, const unsigned char *a, const unsigned char *b, const unsigned char *alpha) {
    int i = thread_index(), mix = a[i] * alpha[i] + b[i] * (255 - alpha[i]);
    if (how == RightShifts) y[i] = (mix + 128 + ((mix + 128) >> 8)) >> 8;
    else if (how == RightFloat) y[i] = __float2int_rn(mix / 255.f);
    else y[i] = (mix + (how == Biased ? 128 : 127)) / 255;  // Biased rounds 127 / 255 up.
}
