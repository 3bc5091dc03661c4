// Kernels with right and broken versions, for testing the default checks.
// A version is right if its name starts with Right. Every other version has one bug.
#include <cmath>
#include <cstdint>
#include <vector>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

enum How {
    Right, RightAtomic, RightBackwards, RightFactored, RightFast, RightFused, RightOnePass,
    RightOnline, RightShort, RightSplit, RightTiled, RightUnsigned, RightWeights,
    CornerSkipped, CorrectedDecay, DropsLast, DropsTail, EpsilonAdded, EpsilonInsideRoot,
    EpsilonOutsideRoot, FloatConstant, FloatInverse, FloatSum, FlushesSmall, LateStep, LeaksNext,
    MistypedConstant, NarrowCarry, NoEpsilon, NoReset, NoShift, NoWrap, OneStepShort, ReadsPastEnd,
    ShortAngle, ShortSum, WrongOperand, TiesDown, UnbiasedVariance, WrongClamp,
    WrongIndex, WrongScale
};

using bf16 = __nv_bfloat16;

__device__ inline int thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

template <class T> __device__ T warp_total(T v) {
    for (int d = 16; d; d /= 2) v += __shfl_xor_sync(~0u, v, d);
    return v;
}

__device__ inline float warp_largest(float v) {
    for (int d = 16; d; d /= 2) v = fmaxf(v, __shfl_xor_sync(~0u, v, d));
    return v;
}

// ---- Machine learning ----

// Softmax in float, one warp for each row.
template <How how> __global__ void softmax(float *y, const float *x, int cols) {
    x += blockIdx.x * cols;
    y += blockIdx.x * cols;
    float top = -1e30f, total = 0;
    for (int c = threadIdx.x; c < cols; c += 32) {
        float next = fmaxf(top, x[c]);
        if (how == RightOnline) total = total * expf(top - next) + expf(x[c] - next);
        top = next;
    }
    float peak = warp_largest(top);
    if (how == RightOnline) {
        total *= expf(top - peak);
    } else {
        int end = how == DropsLast ? cols - 1 : cols;  // Bug: the sum misses the last column.
        for (int c = threadIdx.x; c < end; c += 32)
            total += how == RightFast ? __expf(x[c] - peak) : expf(x[c] - peak);
    }
    total = warp_total(total);
    if (how == EpsilonAdded) total += 1e-3f;  // Bug: a needless guard makes every value too small.
    for (int c = threadIdx.x; c < cols; c += 32) {
        float p = how == RightFast ? __expf(x[c] - peak) * (1 / total) : expf(x[c] - peak) / total;
        if (how == FlushesSmall && p < 1e-7f) p = 0;  // Bug: small probabilities become zero.
        y[c] = p;
    }
}

void softmax_truth(float *y, const float *x, int rows, int cols) {
    for (int r = 0; r < rows; r++, x += cols, y += cols) {
        double total = 0;
        for (int c = 0; c < cols; c++) total += exp(double(x[c]));
        for (int c = 0; c < cols; c++) y[c] = float(exp(double(x[c])) / total);
    }
}

// Layer normalization of half data, one warp for each row.
template <How how>
__global__ void layer_norm(__half *y, const __half *x, const __half *gain, const __half *bias, int cols) {
    x += blockIdx.x * cols;
    y += blockIdx.x * cols;
    float total = 0, squares = 0;
    for (int c = threadIdx.x; c < cols; c += 32) total += float(x[c]);
    float mean = warp_total(total) / cols;
    for (int c = threadIdx.x; c < cols; c += 32) {
        float d = how == RightOnePass ? float(x[c]) : float(x[c]) - mean;
        squares += d * d;
    }
    // Bug: divides by one less than the count.
    float variance = warp_total(squares) / (how == UnbiasedVariance ? cols - 1 : cols);
    if (how == RightOnePass) variance -= mean * mean;
    float scale = rsqrtf(variance + (how == NoEpsilon ? 0 : 1e-5f));  // Bug: quiet rows need the epsilon.
    for (int c = threadIdx.x; c < cols; c += 32) {
        float z = (float(x[c]) - mean) * scale;
        y[c] = how == RightShort ? __hfma(__half(z), gain[c], bias[c]) : __half(z * float(gain[c]) + float(bias[c]));
    }
}

__global__ void layer_norm_truth(__half *y, const __half *x, const __half *gain, const __half *bias, int cols) {
    int at = thread_index() * cols;
    double mean = 0, variance = 0;
    for (int c = 0; c < cols; c++) mean += double(float(x[at + c])) / cols;
    for (int c = 0; c < cols; c++) {
        double d = float(x[at + c]) - mean;
        variance += d * d / cols;
    }
    for (int c = 0; c < cols; c++)
        y[at + c] = __double2half((float(x[at + c]) - mean) / sqrt(variance + 1e-5) * float(gain[c]) + float(bias[c]));
}

// Root-mean-square normalization of bfloat16 data, one warp for each row.
template <How how> __global__ void rms_norm(bf16 *y, const bf16 *x, const bf16 *gain, int cols) {
    x += blockIdx.x * cols;
    y += blockIdx.x * cols;
    float squares = 0;
    for (int c = threadIdx.x; c < cols; c += 32) {
        squares += float(x[c]) * float(x[c]);
        if (how == ShortSum) squares = float(bf16(squares));  // Bug: 512 terms are added in 16 bits.
    }
    float mean = warp_total(squares) / cols;
    // Bug: the epsilon is added after the root, which shows in quiet rows.
    float scale = how == EpsilonOutsideRoot ? 1 / (sqrtf(mean) + 1e-5f) : rsqrtf(mean + 1e-5f);
    for (int c = threadIdx.x; c < cols; c += 32) {
        float z = float(x[c]) * scale;
        y[c] = how == RightShort ? bf16(z) * gain[c] : bf16(z * float(gain[c]));
    }
}

__global__ void rms_norm_truth(bf16 *y, const bf16 *x, const bf16 *gain, int cols) {
    int at = blockIdx.x * cols;
    double squares = 0;
    for (int c = 0; c < cols; c++) squares += double(float(x[at + c])) * float(x[at + c]);
    for (int c = threadIdx.x; c < cols; c += blockDim.x)
        y[at + c] = __double2bfloat16(float(x[at + c]) / sqrt(squares / cols + 1e-5) * float(gain[c]));
}

// The tanh form of GELU in float.
template <How how> __global__ void gelu(float *y, const float *x, int n) {
    int i = thread_index();
    if (i >= n) return;
    float v = x[i];
    float cubic = how == MistypedConstant ? 0.044175f : 0.044715f;  // Bug: two digits are swapped.
    float u = 0.7978845608f * (v + cubic * v * v * v);
    float g = how == RightFast ? __fdividef(v, 1 + __expf(-2 * u)) : 0.5f * v * (1 + tanhf(u));
    if (how == FlushesSmall && v < -3.5f) g = 0;  // Bug: the tail is cut where it is still 6e-4.
    y[i] = g;
}

// Causal attention on half data. A warp takes one query, and a lane one of its 32 features.
template <How how> __global__ void attention(__half *o, const __half *q, const __half *k, const __half *v, int n) {
    int row = blockIdx.x, lane = threadIdx.x;
    int last = how == LeaksNext ? min(row + 1, n - 1) : row;  // Bug: the mask lets one future key in.
    float scale = rsqrtf(how == WrongScale ? 31.f : 32.f);    // Bug: the feature count is one short.
    auto score = [&](int j) { return scale * warp_total(float(q[row * 32 + lane]) * float(k[j * 32 + lane])); };
    float top = -1e30f, total = 0, mix = 0;
    if (how != RightOnline)
        for (int j = 0; j <= last; j++) top = fmaxf(top, score(j));
    for (int j = 0; j <= last; j++) {
        float s = score(j);
        if (how == RightOnline && s > top) {
            float fade = __expf(top - s);
            total *= fade;
            mix *= fade;
            top = s;
        }
        float p = __expf(s - top);
        total += p;
        if (how == RightShort) p = float(__half(p));  // As a tensor core would take it.
        mix += p * float(v[j * 32 + lane]);
    }
    o[row * 32 + lane] = __half(mix / total);
}

__global__ void attention_truth(__half *o, const __half *q, const __half *k, const __half *v) {
    int row = blockIdx.x, lane = threadIdx.x;
    double total = 0, mix = 0;
    for (int j = 0; j <= row; j++) {
        double s = 0;
        for (int d = 0; d < 32; d++) s += double(float(q[row * 32 + d])) * float(k[j * 32 + d]);
        double p = exp(s / sqrt(32.0));
        total += p;
        mix += p * float(v[j * 32 + lane]);
    }
    o[row * 32 + lane] = __double2half(mix / total);
}

// Step t of AdamW in float, in place.
template <How how> __global__ void adamw(float *w, float *m, float *v, const float *g, int n, int t) {
    int i = thread_index();
    if (i >= n) return;
    if (how == LateStep) t++;  // Bug: the bias correction is that of the next step.
    float first = float(1 - pow(0.9, double(t))), second = float(1 - pow(0.999, double(t)));
    float grad = g[i];
    float mean = how == RightFused ? fmaf(0.1f, grad - m[i], m[i]) : 0.9f * m[i] + 0.1f * grad;
    float square = 0.999f * v[i] + 0.001f * grad * grad;
    float root = how == RightFused ? sqrtf(square) * rsqrtf(second) + 1e-8f : sqrtf(square / second) + 1e-8f;
    if (how == EpsilonInsideRoot) root = sqrtf(square / second + 1e-8f);  // Bug: shows in small gradients.
    float move = 1e-3f * (mean / first) / root;
    if (how == CorrectedDecay) move += 1e-3f * 0.1f * w[i] * (1 / first - 1);  // Bug: the decay is bias-corrected too.
    w[i] = how == RightFused ? fmaf(w[i], 1 - 1e-4f, -move) : w[i] - (move + 1e-4f * w[i]);
    m[i] = mean;
    v[i] = square;
}

void adamw_truth(float *w, float *m, float *v, const float *g, int n, int t) {
    double first = 1 - pow(0.9, double(t)), second = 1 - pow(0.999, double(t));
    for (int i = 0; i < n; i++) {
        double mean = 0.9 * m[i] + 0.1 * g[i], square = 0.999 * v[i] + 0.001 * g[i] * g[i];
        w[i] = float(w[i] * (1 - 1e-4) - 1e-3 * (mean / first) / (sqrt(square / second) + 1e-8));
        m[i] = float(mean);
        v[i] = float(square);
    }
}

// The product of n-by-k and k-by-n bfloat16 matrices.
template <How how> __global__ void matmul(bf16 *c, const bf16 *a, const bf16 *b, int n, int k) {
    int i = thread_index(), row = i / n, col = i % n;
    auto term = [&](int j) { return float(a[row * k + j]) * float(b[j * n + col]); };
    float total = 0;
    if (how == RightSplit) {
        for (int start = 0; start < k; start += 64) {
            float part = 0;
            for (int j = start; j < min(k, start + 64); j++) part += term(j);
            total += part;
        }
    } else {
        int end = how == DropsTail ? k / 8 * 8 : k;  // Bug: the terms after the last full eight are lost.
        for (int j = 0; j < end; j++) {
            total += term(j);
            if (how == ShortSum) total = float(bf16(total));  // Bug: the long sum is kept in 16 bits.
        }
    }
    c[i] = bf16(total);
}

// Rotary position embedding of half data, in place, with 32 pairs for each position.
template <How how> __global__ void rotary(__half *x) {
    int i = thread_index();
    float angle = (i / 32) * powf(10000.f, -(i % 32) / 32.f);
    if (how == ShortAngle) angle = float(__half(angle));  // Bug: large angles lose their fraction in half.
    float s, c;
    sincosf(angle, &s, &c);
    __half a = x[2 * i], b = x[2 * i + 1];
    if (how == RightShort) {
        x[2 * i] = a * __half(c) - b * __half(s);
        x[2 * i + 1] = a * __half(s) + b * __half(c);
        return;
    }
    x[2 * i] = __half(float(a) * c - float(b) * s);
    if (how == WrongOperand) a = x[2 * i];  // Bug: the second value uses the already rotated first.
    x[2 * i + 1] = __half(float(a) * s + float(b) * c);
}

// ---- Stencils and PDE steps ----

// Steps of the heat equation in double, on periodic 32-by-32 plates, one for each block.
template <How how> __global__ void heat(double *u, int steps) {
    __shared__ double plate[32][32];
    int x = threadIdx.x % 32, y = threadIdx.x / 32;
    double rate = how == FloatConstant ? double(0.2f) : 0.2;  // Bug: a float literal.
    double v = u[thread_index()];
    if (how == OneStepShort) steps--;  // Bug: the last step is not taken.
    for (int s = 0; s < steps; s++) {
        plate[y][x] = v;
        __syncthreads();
        double w = plate[y][(x + 31) % 32], e = plate[y][(x + 1) % 32];
        double n = plate[(y + 31) % 32][x], b = plate[(y + 1) % 32][x];
        __syncthreads();
        if (how == CornerSkipped && thread_index() == 0) continue;  // Bug: one cell is never updated.
        if (how == RightWeights) v = (1 - 4 * rate) * v + rate * ((w + e) + (n + b));
        else if (how == RightFused) v = fma(rate, (w - v) + (e - v) + (n - v) + (b - v), v);
        else v += rate * (w + e + n + b - 4 * v);
    }
    u[thread_index()] = v;
}

void heat_truth(double *u, int plates, int steps) {
    std::vector<double> old;
    for (int p = 0; p < plates; p++, u += 1024)
        for (int s = 0; s < steps; s++) {
            old.assign(u, u + 1024);
            const double *o = old.data();
            for (int y = 0; y < 32; y++)
                for (int x = 0; x < 32; x++)
                    u[y * 32 + x] += 0.2 * (o[y * 32 + (x + 31) % 32] + o[y * 32 + (x + 1) % 32] +
                                            o[(y + 31) % 32 * 32 + x] + o[(y + 1) % 32 * 32 + x] - 4 * o[y * 32 + x]);
        }
}

// The fourth-order second derivative of a smooth periodic field in float, with unit spacing.
template <How how> __global__ void curvature(float *y, const float *u, int n) {
    int i = thread_index();
    if (i >= n) return;
    float a = u[(i + n - 2) % n], b = u[(i + n - 1) % n], c = u[i], d = u[(i + 1) % n];
    float e = u[how == NoWrap ? min(i + 2, n - 1) : (i + 2) % n];  // Bug: clamps at the right end.
    float outer = how == MistypedConstant ? 0.0833f : 1.f / 12;    // Bug: a twelfth to three digits.
    if (how == Right) y[i] = (16 * (b + d) - (a + e) - 30 * c) / 12;
    else if (how == RightFactored) y[i] = (16 * ((b - c) + (d - c)) - ((a - c) + (e - c))) / 12;
    else y[i] = 4.f / 3 * (b + d) - outer * (a + e) - 2.5f * c;
}

// A Lax-Friedrichs step of Burgers' equation in float, on a periodic line.
template <How how> __global__ void burgers(float *y, const float *u, int n, float ratio) {
    int i = thread_index();
    if (i >= n) return;
    float l = u[(i + n - 1) % n], c = u[i];
    float r = u[how == NoWrap ? min(i + 1, n - 1) : (i + 1) % n];  // Bug: clamps at the right end.
    if (how == WrongScale) ratio *= 1.01f;                         // Bug: the time step is 1% too long.
    auto flux = [&](float a, float b) { return 0.25f * (a * a + b * b) - 0.5f / ratio * (b - a); };
    if (how == RightFactored) y[i] = (l + r) * (0.5f - 0.25f * ratio * (r - l));
    else if (how == RightSplit) y[i] = c - ratio * (flux(c, r) - flux(l, c));
    else if (how == RightFused) y[i] = fmaf(-0.25f * ratio, fmaf(r, r, -l * l), 0.5f * (l + r));
    else y[i] = 0.5f * (l + r) - 0.25f * ratio * (r * r - l * l);
}

// Solves -k[j] x[j-1] + (1 + 2 k[j]) x[j] - k[j] x[j+1] = b[j] in double, with 64 unknowns for each thread.
template <How how> __host__ __device__ void solve_line(double *x, const double *k, const double *b) {
    double upper[64], right[64], u = 0, r = 0;
    auto at = [](int j) { return how == RightBackwards ? 63 - j : j; };
    for (int j = 0; j < 64; j++) {
        double c = k[at(j)], pivot = 1 + 2 * c - c * u;
        double inverse = how == FloatInverse ? 1.f / float(pivot) : 1 / pivot;  // Bug: a float reciprocal.
        upper[j] = u = c * inverse;
        right[j] = r = (b[at(j)] + c * r) * inverse;
    }
    double next = 0;
    for (int j = 63; j >= 0; j--) {
        if (how == DropsLast && j == 0) next = 0;  // Bug: back substitution misses the first unknown.
        x[at(j)] = next = right[j] + upper[j] * next;
    }
}

template <How how> __global__ void implicit_step(double *x, const double *k, const double *b) {
    int at = thread_index() * 64;
    solve_line<how>(x + at, k + at, b + at);
}

void implicit_step_truth(double *x, const double *k, const double *b, int lines) {
    for (int l = 0; l < lines; l++, x += 64, k += 64, b += 64) {
        long double pivot[64], right[64];
        for (int j = 0; j < 64; j++) {
            long double factor = j ? k[j] / pivot[j - 1] : 0;
            pivot[j] = 1 + 2.0L * k[j] - (j ? factor * k[j - 1] : 0);
            right[j] = b[j] + (j ? factor * right[j - 1] : 0);
        }
        long double next = 0;
        for (int j = 63; j >= 0; j--) x[j] = double(next = (right[j] + k[j] * next) / pivot[j]);
    }
}

// Adds the dot product of two fields to a zeroed total, in double.
template <How how> __global__ void inner_product(double *total, const double *a, const double *b, int n) {
    int end = how == DropsLast ? n - 1 : n;  // Bug: the last element is left out.
    double part = 0;
    for (int i = thread_index(); i < end; i += gridDim.x * blockDim.x)
        part += how == RightBackwards ? a[n - 1 - i] * b[n - 1 - i] : a[i] * b[i];
    if (how == RightAtomic) {
        atomicAdd(total, part);
        return;
    }
    part = how == FloatSum ? warp_total(float(part)) : warp_total(part);  // Bug: the warp adds in float.
    if (threadIdx.x % 32 == 0) atomicAdd(total, part);
}

// The average of each bfloat16 sample and the next, which is zero after the end.
template <How how> __global__ void midpoint(bf16 *y, const bf16 *x, int n) {
    int i = thread_index();
    if (i >= n) return;
    bf16 next = i + 1 < n ? x[i + 1] : bf16(0.f);
    if (how == ReadsPastEnd) next = x[i + 1];          // Bug: reads one element past the buffer.
    if (how == WrongIndex && i % 256 == 255) next = x[i];  // Bug: a block's last thread has no neighbour.
    y[i] = how == RightShort ? (x[i] + next) * bf16(0.5f) : bf16(0.5f * (float(x[i]) + float(next)));
}

// ---- Particles ----

// Softened gravity in double. Each body is x, y, z and mass.
template <How how> __global__ void gravity(double *pull, const double *body, int n) {
    __shared__ double tile[4 * 64];
    int i = thread_index();
    double f[3] = {};
    for (int start = 0; start < n; start += 64) {
        const double *group = body + 4 * start;
        if (how == RightTiled) {
            __syncthreads();
            for (int t = threadIdx.x; t < 256; t += blockDim.x) tile[t] = group[t];
            __syncthreads();
            group = tile;
        }
        for (int j = 0; j < 64; j++) {
            if (how == DropsLast && start + j == n - 1) break;  // Bug: the last body pulls on nothing.
            double d[3], r2 = how == FloatConstant ? double(1e-3f) : 1e-3;  // Bug: a float literal.
            for (int c = 0; c < 3; c++) {
                d[c] = group[4 * j + c] - body[4 * i + c];
                r2 += d[c] * d[c];
            }
            double inverse = how == RightFast ? rsqrt(r2) : 1 / sqrt(r2);
            if (how == FloatInverse) inverse = rsqrtf(float(r2));  // Bug: the root is taken in float.
            for (int c = 0; c < 3; c++) f[c] += group[4 * j + 3] * inverse * inverse * inverse * d[c];
        }
    }
    for (int c = 0; c < 3; c++) pull[3 * i + c] = f[c];
}

__global__ void gravity_truth(double *pull, const double *body, int n) {
    int i = thread_index() / 3, axis = thread_index() % 3;
    double f = 0;
    for (int j = 0; j < n; j++) {
        double d[3];
        for (int c = 0; c < 3; c++) d[c] = body[4 * j + c] - body[4 * i + c];
        f += body[4 * j + 3] * d[axis] / pow(d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + 1e-3, 1.5);
    }
    pull[thread_index()] = f;
}

// Velocity Verlet steps of pendulums in double, in place.
template <How how> __global__ void pendulum(double *angle, double *speed, int steps, double dt) {
    int i = thread_index();
    if (how == FloatConstant) dt = float(dt);  // Bug: the time step passes through a float.
    double x = angle[i], v = speed[i];
    for (int s = 0; s < steps; s++) {
        double before = -sin(x);
        if (how == RightSplit) {
            v += 0.5 * dt * before;
            x += dt * v;
            v -= 0.5 * dt * sin(x);
        } else {
            x += dt * v + 0.5 * dt * dt * before;
            double after = how == WrongOperand ? before : -sin(x);  // Bug: the force is not refreshed.
            v += 0.5 * dt * (before + after);
        }
    }
    angle[i] = x;
    speed[i] = v;
}

void pendulum_truth(double *angle, double *speed, int n, int steps, double dt) {
    for (int i = 0; i < n; i++) {
        double x = angle[i], v = speed[i], a = -sin(x);
        for (int s = 0; s < steps; s++) {
            double middle = v + dt / 2 * a;
            x += dt * middle;
            a = -sin(x);
            v = middle + dt / 2 * a;
        }
        angle[i] = x;
        speed[i] = v;
    }
}

// Spreads charges of both signs over 256 periodic cells with linear weights, in float.
template <How how> __global__ void deposit(float *density, const float *x, const float *charge, int n) {
    __shared__ float local[256];
    local[threadIdx.x] = 0;
    __syncthreads();
    float *to = how == RightTiled ? local : density;
    int end = how == DropsTail ? n / 4 * 4 : n;  // Bug: the last three particles are lost.
    for (int i = thread_index(); i < end; i += gridDim.x * blockDim.x) {
        int cell = int(x[i]);
        float share = x[i] - cell;
        atomicAdd(to + cell % 256, charge[i] * (1 - share));
        int next = how == NoWrap ? min(cell + 1, 255) : (cell + 1) % 256;  // Bug: clamps at the edge.
        atomicAdd(to + next, charge[i] * share);
    }
    __syncthreads();
    if (how == RightTiled) atomicAdd(density + threadIdx.x, local[threadIdx.x]);
}

void deposit_truth(float *density, const float *x, const float *charge, int n) {
    double cells[256] = {};
    for (int i = 0; i < n; i++) {
        int cell = int(x[i]);
        double share = double(x[i]) - cell;
        cells[cell % 256] += charge[i] * (1 - share);
        cells[(cell + 1) % 256] += charge[i] * share;
    }
    for (int c = 0; c < 256; c++) density[c] = float(cells[c]);
}

// The Lennard-Jones energy of pairs in float, shifted to be zero at the cutoff of 2.5.
template <How how> __global__ void pair_energy(float *energy, const float *distance, int n) {
    int i = thread_index();
    if (i >= n) return;
    float r = distance[i];
    float inverse = how == RightFast ? __fdividef(1, r * r) : 1 / (r * r);
    float sixth = inverse * inverse * inverse;
    float e = how == RightFast ? 4 * sixth * (sixth - 1) : 4 * (sixth * sixth - sixth);
    if (how != NoShift) e += 0.016316891136f;        // Bug: the shift is missing.
    float cutoff = how == WrongClamp ? 2.45f : 2.5f;  // Bug: the cutoff is too near, so small energies are lost.
    energy[i] = r < cutoff ? e : 0;
}

// ---- Integers ----

// Running totals of each row in 64 bits, one warp for each row. The length is a multiple of 32.
template <How how> __global__ void running_total(int64_t *y, const int *x, int cols) {
    x += blockIdx.x * cols;
    y += blockIdx.x * cols;
    int lane = threadIdx.x;
    long long carry = 0;
    if (how == Right) {
        if (lane == 0)
            for (int c = 0; c < cols; c++) y[c] = carry += x[c];
        return;
    }
    for (int c = lane; c < cols; c += 32) {
        long long v = x[c];
        for (int d = 1; d < 32; d *= 2) {
            long long below = __shfl_up_sync(~0u, v, d);
            if (lane >= d) v += below;
        }
        y[c] = v += carry;
        carry = __shfl_sync(~0u, v, how == WrongIndex ? 30 : 31);  // Bug: the carry is from the wrong lane.
        if (how == NarrowCarry) carry = unsigned(carry);           // Bug: the carry has only 32 bits.
    }
}

// Counts the bytes of each row. A block of 256 threads takes two rows in turn.
template <How how> __global__ void byte_counts(int *counts, const uint8_t *x, int cols) {
    __shared__ int bins[256];
    int t = threadIdx.x;
    for (int turn = 0; turn < 2; turn++) {
        int row = 2 * blockIdx.x + turn;
        if (how != NoReset || turn == 0) bins[t] = 0;  // Bug: the second row starts from the first's counts.
        __syncthreads();
        if (how == Right) {
            for (int c = 0; c < cols; c++) bins[t] += x[row * cols + c] == t;
        } else {
            int end = how == DropsLast ? cols - 1 : cols;  // Bug: the last byte is not counted.
            for (int c = t; c < end; c += 256) atomicAdd(bins + x[row * cols + c], 1);
        }
        __syncthreads();
        counts[row * 256 + t] = bins[t];
    }
}

// Divides by 256, rounds ties up and saturates to 8 bits.
template <How how> __global__ void requantize(int8_t *y, const int *x, int n) {
    int i = thread_index();
    if (i >= n) return;
    int v = (x[i] + (how == TiesDown ? 127 : 128)) >> 8;  // Bug: ties go down.
    if (how == RightSplit) v = (x[i] >> 8) + (x[i] >> 7 & 1);
    if (how == RightFused) v = __float2int_rd(fmaf(float(x[i]), 1.f / 256, 0.5f));
    if (how == RightUnsigned) v = int(unsigned(x[i] + 65536 + 128) / 256) - 256;
    y[i] = int8_t(max(how == WrongClamp ? -127 : -128, min(127, v)));  // Bug: the lowest value is never used.
}
