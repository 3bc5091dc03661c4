// Kernel families with right and broken versions, for testing the default checks.
// A version is right if its name starts with Right. Every other version has one bug, noted where it is made.
// Functions whose names end in _truth work in double, and are the references of solvers.cfg.
#include <cmath>
#include <cstdint>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <vector>

enum How {
    Right, RightAtomic, RightBackwards, RightBarrett, RightClamped, RightDouble, RightFast, RightFma, RightFolded,
    RightOnline, RightRegrouped, RightRepeated, RightSerial, RightShared, RightShort, RightTiled,

    AngleInHalf, ClampsEarly, CountsTwice, DropsLast, DropsMeanTerm, DropsSmall, DropsTail, EpsilonInsideRoot,
    FloatConstant, FloatDivide, FloatRoot, FloatSum, LastPairUnturned, MaskOffByOne, NoDecay, NoEpsilon, NoReset,
    NoShift, NoWrap, Overflows, Overwrites, ReadsPastEnd, RoundsDown, StaleForce, StartsAtZero, StepOffByOne,
    SumIn16Bits, SwapsOperands, WrapsAround, WrongConstant, WrongCorner, WrongCount, WrongSign, ZeroPadding,
};

using bf16 = __nv_bfloat16;

__device__ inline int thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

template <class T> __device__ T warp_sum(T value) {
    for (int distance = 16; distance > 0; distance /= 2) value += __shfl_xor_sync(~0u, value, distance);
    return value;
}

// ---- Machine learning ----

// Rotary encoding, with a thread for each pair of neighbouring features.
template <How how> __global__ void rotary(__half *y, const __half *x, int tokens, int pairs) {
    int p = thread_index();
    if (p >= tokens * pairs) return;
    int position = p / pairs, k = p % pairs;
    float frequency = how == RightFast ? exp2f(-13.28771238f * k / pairs) : powf(10000.f, -float(k) / pairs);
    float angle = position * frequency;
    if (how == AngleInHalf) angle = __half2float(__float2half(angle));  // Large angles lose their fraction.
    if (how == LastPairUnturned && k == pairs - 1) angle = 0;           // The slowest pair is only copied.
    if (how == StepOffByOne) angle += frequency;                        // Positions count from one.
    float s, c;
    sincosf(angle, &s, &c);
    __half a = x[2 * p], b = x[2 * p + 1];
    if (how == RightShort) {
        __half short_s = __float2half(s), short_c = __float2half(c);
        y[2 * p] = a * short_c - b * short_s;
        y[2 * p + 1] = a * short_s + b * short_c;
    } else {
        y[2 * p] = __float2half(float(a) * c - float(b) * s);
        y[2 * p + 1] = __float2half(float(a) * s + float(b) * c);
    }
}

__global__ void rotary_truth(__half *y, const __half *x, int tokens, int pairs) {
    int p = thread_index();
    if (p >= tokens * pairs) return;
    double angle = (p / pairs) * pow(10000.0, -double(p % pairs) / pairs);
    double a = float(x[2 * p]), b = float(x[2 * p + 1]);
    y[2 * p] = __double2half(a * cos(angle) - b * sin(angle));
    y[2 * p + 1] = __double2half(a * sin(angle) + b * cos(angle));
}

// Max pooling over 3 by 3 windows, with stride 2 and padding 1. The side is even.
template <How how> __global__ void max_pool(bf16 *y, const bf16 *x, int planes, int side) {
    int o = thread_index(), small = side / 2;
    if (o >= planes * small * small) return;
    const bf16 *plane = x + o / (small * small) * side * side;
    int row = o / small % small * 2, column = o % small * 2;
    float best = how == StartsAtZero ? 0.f : -INFINITY;  // Wrong where the whole window is negative.
    for (int r = row - 1; r <= row + 1; r++)
        for (int c = column - 1; c <= column + 1; c++) {
            if (how == RightClamped) best = fmaxf(best, float(plane[max(r, 0) * side + max(c, 0)]));
            else if (r >= 0 && c >= 0) best = fmaxf(best, float(plane[r * side + c]));
            else if (how == ZeroPadding) best = fmaxf(best, 0.f);  // The padding takes part, as zero.
        }
    y[o] = __float2bfloat16(best);
}

void max_pool_truth(bf16 *y, const bf16 *x, int planes, int side) {
    for (int p = 0; p < planes; p++)
        for (int row = 0; row < side; row += 2)
            for (int column = 0; column < side; column += 2) {
                double best = -INFINITY;
                for (int r = row ? row - 1 : 0; r <= row + 1; r++)
                    for (int c = column ? column - 1 : 0; c <= column + 1; c++)
                        best = fmax(best, double(__bfloat162float(x[(p * side + r) * side + c])));
                *y++ = __float2bfloat16(float(best));
            }
}

// The four largest values of each row, largest first.
template <How how> __global__ void top_four(float *y, const float *x, int rows, int width) {
    int row = thread_index();
    if (row >= rows) return;
    x += row * width;
    float best[4] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
    if (how == RightRepeated) {
        int taken[4] = {-1, -1, -1, -1};
        for (int k = 0; k < 4; k++) {
            int at = -1;
            for (int j = 0; j < width; j++)
                if (j != taken[0] && j != taken[1] && j != taken[2] && x[j] > best[k]) best[k] = x[at = j];
            taken[k] = at;
        }
    } else {
        int count = how == DropsLast ? width - 1 : width;  // The last column is never seen.
        for (int j = 0; j < count; j++) {
            float value = x[j];
            for (int k = 0; k < 4; k++)
                if (value > best[k]) {
                    float displaced = best[k];
                    best[k] = value;
                    value = displaced;
                    if (how == NoShift && k == 2) break;  // The old third never moves down to fourth.
                }
        }
    }
    for (int k = 0; k < 4; k++) y[row * 4 + k] = best[k];
}

__global__ void top_four_truth(float *y, const float *x, int rows, int width) {
    int e = thread_index();
    if (e >= rows * width) return;
    int row = e / width, rank = 0;
    for (int j = row * width; j < (row + 1) * width; j++) rank += x[j] > x[e] || (x[j] == x[e] && j < e);
    if (rank < 4) y[row * 4 + rank] = x[e];
}

// The input gradient of layer normalization, from the normalized values. A warp takes a row.
template <How how, class Sum = float>
__device__ void norm_backward_row(float *dx, const float *dy, const float *normed, const float *gain, float scale,
                                  int width) {
    Sum plain = 0, weighted = 0;
    bool serial = how == RightSerial;
    for (int j = serial ? 0 : threadIdx.x; j < width; j += serial ? 1 : 32) {
        plain += Sum(dy[j]) * gain[j];
        weighted += Sum(dy[j]) * gain[j] * normed[j];
    }
    if (!serial) plain = warp_sum(plain), weighted = warp_sum(weighted);
    if (how == DropsMeanTerm) plain = 0;                // The path through the mean is forgotten.
    int count = how == WrongCount ? width - 1 : width;  // The means divide by one too few.
    for (int j = threadIdx.x; j < width; j += 32)
        dx[j] = scale * (Sum(dy[j]) * gain[j] - plain / count - normed[j] * weighted / count);
}

template <How how>
__global__ void norm_backward(float *dx, const float *dy, const float *normed, const float *gain, const float *scale,
                              int width) {
    int at = blockIdx.x * width;
    if (how == RightDouble) norm_backward_row<how, double>(dx + at, dy + at, normed + at, gain, scale[blockIdx.x], width);
    else norm_backward_row<how>(dx + at, dy + at, normed + at, gain, scale[blockIdx.x], width);
}

// Softmax over the first length[row] scores of each row; the rest become zero. A thread takes a row.
template <How how> __global__ void masked_softmax(__half *y, const __half *x, const int *length, int rows, int width) {
    int row = thread_index();
    if (row >= rows) return;
    x += row * width, y += row * width;
    int count = length[row];
    if (how == MaskOffByOne) count = min(count + 1, width);  // One masked score is let in.
    auto exponent = [](float v) { return how == RightFast ? __expf(v) : expf(v); };
    float top = -INFINITY, total = 0;
    for (int j = 0; j < count; j++) {
        float next = fmaxf(top, float(x[j]));
        if (how == RightOnline) total = total * exponent(top - next) + exponent(float(x[j]) - next);
        top = next;
    }
    for (int j = 0; how != RightOnline && j < count; j++) {
        total += exponent(float(x[j]) - top);
        if (how == SumIn16Bits) total = float(__float2half(total));  // Small terms vanish from the long sum.
    }
    for (int j = 0; j < width; j++) {
        float share = j < count ? exponent(float(x[j]) - top) / total : 0.f;
        if (how == DropsSmall && share < 6.1e-5f) share = 0;  // Shares below the least normal half are lost.
        y[j] = __float2half(share);
    }
}

__global__ void masked_softmax_truth(__half *y, const __half *x, const int *length, int rows, int width) {
    int row = blockIdx.x;
    x += row * width, y += row * width;
    double total = 0;
    for (int j = threadIdx.x; j < length[row]; j += 32) total += exp(double(float(x[j])));
    total = warp_sum(total);
    for (int j = threadIdx.x; j < width; j += 32)
        y[j] = __double2half(j < length[row] ? exp(double(float(x[j]))) / total : 0.0);
}

// Root-mean-square normalization. A warp takes a row.
template <How how> __global__ void rms_norm(bf16 *y, const bf16 *x, const bf16 *gain, int width) {
    x += blockIdx.x * width, y += blockIdx.x * width;
    int count = how == DropsTail ? width / 128 * 128 : width;  // The last partial tile is left out of the sum.
    float squares = 0;
    for (int j = threadIdx.x; j < count; j += 32) squares += float(x[j]) * float(x[j]);
    float mean = warp_sum(squares) / width;
    float scale = rsqrtf(how == NoEpsilon ? mean : mean + 1e-5f);  // Quiet rows come out too large.
    for (int j = threadIdx.x; j < width; j += 32) {
        if (how == RightShort) y[j] = __float2bfloat16(float(x[j]) * scale) * gain[j];
        else y[j] = __float2bfloat16(float(x[j]) * scale * float(gain[j]));
    }
}

// One AdamW step, in place.
template <How how> __global__ void adam(float *w, float *m, float *v, const float *g, int n, int step) {
    int i = thread_index();
    if (i >= n) return;
    const float rate = 1e-3f, epsilon = 1e-8f;
    float decay = how == NoDecay ? 0.f : 0.1f;  // Weight decay is not applied.
    if (how == StepOffByOne) step++;            // The bias correction is that of the next step.
    float first = m[i] = 0.9f * m[i] + 0.1f * g[i];
    float second = v[i] = 0.95f * v[i] + 0.05f * g[i] * g[i];
    float first_bias = 1 - powf(0.9f, float(step)), second_bias = 1 - powf(0.95f, float(step));
    float move;
    if (how == RightFolded) move = sqrtf(second_bias) / first_bias * first / (sqrtf(second) + epsilon * sqrtf(second_bias));
    else if (how == RightFast) move = __fdividef(first, first_bias * (sqrtf(__fdividef(second, second_bias)) + epsilon));
    else if (how == EpsilonInsideRoot) move = first / first_bias / sqrtf(second / second_bias + epsilon);  // Damps small gradients.
    else move = first / first_bias / (sqrtf(second / second_bias) + epsilon);
    w[i] = how == RightFolded ? w[i] * (1 - rate * decay) - rate * move : w[i] - rate * (move + decay * w[i]);
}

void adam_truth(float *w, float *m, float *v, const float *g, int n, int step) {
    double first_bias = 1 - pow(0.9, double(step)), second_bias = 1 - pow(0.95, double(step));
    for (int i = 0; i < n; i++) {
        double first = 0.9 * m[i] + 0.1 * g[i], second = 0.95 * v[i] + 0.05 * g[i] * g[i];
        w[i] = float(w[i] - 1e-3 * (first / first_bias / (sqrt(second / second_bias) + 1e-8) + 0.1 * w[i]));
        m[i] = float(first), v[i] = float(second);
    }
}

// The product of a (side by depth) and b (depth by side), in blocks of 16 by 16. The side is a multiple of 16.
template <How how> __global__ void matrix_product(__half *c, const __half *a, const __half *b, int side, int depth) {
    int tx = threadIdx.x, ty = threadIdx.y, column = blockIdx.x * 16 + tx, row = blockIdx.y * 16 + ty;
    float total = 0;
    if constexpr (how == RightTiled) {
        __shared__ float left[16][16], right[16][16];
        for (int base = 0; base < depth; base += 16) {
            left[ty][tx] = base + tx < depth ? float(a[row * depth + base + tx]) : 0.f;
            right[ty][tx] = base + ty < depth ? float(b[(base + ty) * side + column]) : 0.f;
            __syncthreads();
            float part = 0;
            for (int k = 0; k < 16; k++) part += left[ty][k] * right[k][tx];
            total += part;
            __syncthreads();
        }
    } else {
        int count = how == DropsLast ? depth - 1 : depth;  // The last term is left out.
        for (int k = 0; k < count; k++) {
            total += float(a[row * depth + k]) * float(b[k * side + column]);
            if (how == SumIn16Bits) total = float(__float2half(total));  // Thousands of terms are added in half.
        }
    }
    c[row * side + column] = __float2half(total);
}

// The backward pass of the exact GELU.
template <How how> __global__ void gelu_backward(float *dx, const float *dy, const float *x, int n) {
    int i = thread_index();
    if (i >= n) return;
    float v = x[i];
    float below = how == RightRegrouped ? normcdff(v) : 0.5f * (1 + erff(v * 0.70710678f));
    float bell = how == RightFast ? __expf(-0.5f * v * v) : expf(-0.5f * v * v);
    float slope = below + v * bell * (how == WrongConstant ? 0.3984228f : 0.39894228f);  // A digit of the constant is lost.
    if (how == DropsSmall && v < -4) slope = 0;  // The far tail is cut off, where the slope is up to 5e-4.
    dx[i] = dy[i] * slope;
}

// Adds each token's gradient to its row of an embedding table. Token 0 is padding, and gets no gradient.
template <How how>
__global__ void embedding_backward(float *table, const float *dy, const int *token, int tokens, int words, int width) {
    int e = thread_index();
    if (how == RightAtomic) {
        if (e < tokens * width && token[e / width] != 0) atomicAdd(table + token[e / width] * width + e % width, dy[e]);
        return;
    }
    if (e >= words * width) return;
    int word = e / width;
    if (word == 0 && how != MaskOffByOne) return;        // The padding row is trained too.
    int count = how == DropsLast ? tokens - 1 : tokens;  // The last token is left out.
    float total = 0;
    for (int t = 0; t < count; t++)
        if (token[t] == word) total += dy[t * width + e % width];
    table[e] += total;
}

// Blends two tensors, as a gated residual does.
template <How how> __global__ void blend(bf16 *y, const bf16 *a, const bf16 *b, const bf16 *gate, int n) {
    int i = thread_index();
    if (i >= n) return;
    float from = a[i], to = b[i], t = gate[i];
    if (how == SwapsOperands && i == n - 1) t = 1 - t;  // The code for the odd last element swaps its operands.
    if (how == RightShort) y[i] = __hfma(gate[i], b[i] - a[i], a[i]);
    else if (how == RightRegrouped) y[i] = __float2bfloat16((1 - t) * from + t * to);
    else if (how == RightDouble) y[i] = __double2bfloat16(from + t * (double(to) - from));
    else if (how == WrongConstant) y[i] = __float2bfloat16(from + t * (255.f / 240) * (to - from));  // The gate is scaled up.
    else y[i] = __float2bfloat16(from + t * (to - from));
}

// ---- Stencils and PDE steps ----

// An explicit step of the heat equation on a square, whose edges are held.
template <How how> __global__ void heat(double *next, const double *u, int side, double rate) {
    int i = thread_index();
    if (i >= side * side) return;
    int row = i / side, column = i % side;
    int last_column = how == DropsLast ? side - 2 : side - 1;  // The last inner column is held too.
    if (row == 0 || column == 0 || row == side - 1 || column >= last_column) {
        next[i] = u[i];
        return;
    }
    double around = u[i - 1] + u[i + 1] + u[i - side] + u[i + side];
    if (how == FloatSum) around = float(around);   // The neighbours' sum passes through a float.
    if (how == FloatConstant) rate = float(rate);  // The rate passes through a float.
    if (how == RightRegrouped || how == FloatSum) next[i] = (1 - 4 * rate) * u[i] + rate * around;
    else if (how == RightFma) next[i] = fma(rate, fma(-4.0, u[i], around), u[i]);
    else next[i] = u[i] + rate * ((u[i - 1] - u[i]) + (u[i + 1] - u[i]) + (u[i - side] - u[i]) + (u[i + side] - u[i]));
}

// A fourth-order leapfrog step of the wave equation, which overwrites the older field. The field is zero outside.
template <How how> __global__ void wave(float *older, const float *u, int n, float courant) {
    int i = thread_index();
    if (i >= n) return;
    int end = how == ReadsPastEnd ? n + 1 : n;  // Reads u[n].
    auto at = [&](int j) { return j >= 0 && j < end ? u[j] : 0.f; };
    float inner = at(i - 1) + at(i + 1), outer = at(i - 2) + at(i + 2);
    float weight = how == WrongConstant ? 1.333f : 4.f / 3;  // Four thirds is cut to four digits.
    if (how == RightRegrouped) older[i] = (2 - 2.5f * courant) * u[i] + courant * (16 * inner - outer) / 12 - older[i];
    else older[i] = 2 * u[i] - older[i] + courant * (weight * inner - outer / 12 - 2.5f * u[i]);
}

// A Lax-Friedrichs step of Burgers' equation on a ring.
template <How how> __global__ void burgers(float *next, const float *u, int n, float ratio) {
    int i = thread_index();
    if (i >= n) return;
    float left = u[(i + n - 1) % n];
    float right = u[how == NoWrap ? min(i + 1, n - 1) : (i + 1) % n];  // The last cell is its own neighbour.
    if (how == WrongSign) ratio = -ratio;                              // The flow runs backwards.
    if (how == RightRegrouped) next[i] = 0.5f * (left + right) * (1 - 0.5f * ratio * (right - left));
    else if (how == RightDouble) next[i] = 0.5 * (double(left) + right) - 0.25 * ratio * (double(right) * right - double(left) * left);
    else if (how == RightFma) next[i] = fmaf(-0.25f * ratio, fmaf(right, right, -left * left), 0.5f * (left + right));
    else next[i] = 0.5f * (left + right) - 0.5f * ratio * (0.5f * right * right - 0.5f * left * left);
}

// Solves tridiagonal systems of 64 unknowns whose off-diagonal entries are -1. A thread takes a system.
template <How how> __global__ void tridiagonal(double *x, const double *diagonal, const double *rhs, int systems) {
    int s = thread_index();
    if (s >= systems) return;
    auto at = [&](int j) { return s * 64 + (how == RightBackwards ? 63 - j : j); };
    double factor[64], value[64], last_factor = 0, last_value = 0;
    for (int j = 0; j < 64; j++) {
        double pivot = diagonal[at(j)] - last_factor;
        last_factor = how == FloatDivide ? 1.f / float(pivot) : 1 / pivot;  // The reciprocal is taken in float.
        last_value = (rhs[at(j)] + last_value) * last_factor;
        factor[j] = last_factor, value[j] = last_value;
    }
    double solved = 0;
    for (int j = 63; j >= 0; j--) {
        if (how == DropsLast && j == 0) solved = 0;  // Back substitution stops one short.
        x[at(j)] = solved = value[j] + factor[j] * solved;
    }
}

void tridiagonal_truth(double *x, const double *diagonal, const double *rhs, int systems) {
    for (int s = 0; s < systems; s++, x += 64, diagonal += 64, rhs += 64) {
        double pivot[64] = {diagonal[0]};
        x[0] = rhs[0];
        for (int j = 1; j < 64; j++) pivot[j] = diagonal[j] - 1 / pivot[j - 1], x[j] = rhs[j] + x[j - 1] / pivot[j - 1];
        x[63] /= pivot[63];
        for (int j = 62; j >= 0; j--) x[j] = (x[j] + x[j + 1]) / pivot[j];
    }
}

// The squared norm of a residual, from one block of 1024 threads.
template <How how> __global__ void residual_norm(float *norm, const float *r, int n) {
    __shared__ float parts[32];
    int count = how == DropsTail ? n / 1024 * 1024 : n;  // The last partial round is left out.
    float mine = 0;
    for (int j = threadIdx.x; j < count; j += 1024) mine += r[j] * r[j];
    mine = warp_sum(mine);
    if (threadIdx.x == 0 && how != NoReset) *norm = 0;  // Adds to whatever the output held.
    if (threadIdx.x % 32 == 0) parts[threadIdx.x / 32] = mine;
    __syncthreads();
    if (how == RightAtomic) {
        if (threadIdx.x < 32) atomicAdd(norm, parts[threadIdx.x]);
    } else if (threadIdx.x < 32) {
        float total = warp_sum(parts[threadIdx.x]);
        if (threadIdx.x == 0) *norm += total;
    }
}

// Smooths a half image with the 3 by 3 binomial filter, repeating the edges.
template <How how> __global__ void smooth(__half *y, const __half *x, int side) {
    int i = thread_index();
    if (i >= side * side) return;
    float total = 0;
    __half short_total = __float2half(0.f);
    for (int r = -1; r <= 1; r++)
        for (int c = -1; c <= 1; c++) {
            int row = min(max(i / side + r, 0), side - 1), column = min(max(i % side + c, 0), side - 1);
            if (how == WrongCorner && r == 1 && c == 1) column = i % side;  // One corner tap reads the cell below.
            if (how == WrapsAround && c == 1 && i % side == side - 1) column = 0;  // The right edge wraps, and does not repeat.
            float weight = (2 - abs(r)) * (2 - abs(c)) / 16.f;
            total += weight * float(x[row * side + column]);
            short_total = __hfma(__float2half(weight), x[row * side + column], short_total);
        }
    y[i] = how == RightShort ? short_total : __float2half(total);
}

// ---- Particles ----

// Softened gravity between all bodies. A body is x, y, z and mass.
template <How how> __global__ void gravity(float *pull, const float *body, int n) {
    int i = thread_index();
    if (i >= n) return;
    float softening = how == WrongConstant ? 0.0101f : 0.01f;  // The softening is 1% too large.
    int count = how == DropsLast ? n - 1 : n;                  // The last body pulls on nothing.
    float total[3] = {};
    for (int k = 0; k < count; k++) {
        int j = how == RightBackwards ? n - 1 - k : k;
        float d[3], squared = softening;
        for (int c = 0; c < 3; c++) d[c] = body[4 * j + c] - body[4 * i + c], squared += d[c] * d[c];
        float inverse = how == RightFast ? rsqrtf(squared) : 1 / sqrtf(squared);
        for (int c = 0; c < 3; c++) total[c] += body[4 * j + 3] * inverse * inverse * inverse * d[c];
    }
    for (int c = 0; c < 3; c++) pull[3 * i + c] = total[c];
}

__global__ void gravity_truth(float *pull, const float *body, int n) {
    int e = thread_index(), i = e / 3;
    if (i >= n) return;
    double total = 0;
    for (int j = 0; j < n; j++) {
        double squared = 0.01;
        for (int c = 0; c < 3; c++) {
            double d = double(body[4 * j + c]) - body[4 * i + c];
            squared += d * d;
        }
        total += body[4 * j + 3] * (double(body[4 * j + e % 3]) - body[4 * i + e % 3]) / (squared * sqrt(squared));
    }
    pull[e] = float(total);
}

// A velocity Verlet step of particles on unit springs, in place.
template <How how> __global__ void verlet(double *x, double *v, int n, double dt) {
    int i = thread_index();
    if (i >= n) return;
    if (how == FloatConstant) dt = float(dt);  // The time step passes through a float.
    double from = x[i], speed = v[i];
    if (how == RightRegrouped) {
        x[i] = from + dt * speed - 0.5 * dt * dt * from;
        v[i] = speed - 0.5 * dt * (from + x[i]);
        return;
    }
    speed -= 0.5 * dt * from;
    x[i] = from + dt * speed;
    v[i] = speed - 0.5 * dt * (how == StaleForce ? from : x[i]);  // The second kick uses the old position.
}

// Cloud-in-cell deposit of charges on a ring of 256 cells, by blocks of 256 threads. Places lie in [0, 256).
template <How how> __global__ void deposit(float *grid, const float *place, const float *charge, int n) {
    __shared__ float local[256];
    local[threadIdx.x] = 0;
    __syncthreads();
    float *target = how == RightShared ? local : grid;
    int i = thread_index();
    if (i < n) {
        int cell = int(place[i]);
        float share = place[i] - cell;
        int copies = how == CountsTwice && i == n - 1 ? 2 : 1;  // The last particle is deposited twice.
        int upper = how == NoWrap ? min(cell + 1, 255) : (cell + 1) % 256;  // Charge does not cross the seam.
        atomicAdd(target + cell, copies * charge[i] * (1 - share));
        atomicAdd(target + upper, copies * charge[i] * share);
    }
    __syncthreads();
    if (how == RightShared) atomicAdd(grid + threadIdx.x, local[threadIdx.x]);
}

void deposit_truth(float *grid, const float *place, const float *charge, int n) {
    std::vector<double> total(grid, grid + 256);
    for (int i = 0; i < n; i++) {
        int cell = int(place[i]);
        double share = double(place[i]) - cell;
        total[cell] += charge[i] * (1 - share), total[(cell + 1) % 256] += charge[i] * share;
    }
    for (int cell = 0; cell < 256; cell++) grid[cell] = float(total[cell]);
}

// Each atom's Lennard-Jones energy, from the squared distances to its neighbours, cut off at a distance of 2.5.
template <How how> __global__ void pair_energy(double *energy, const double *squared, int atoms, int neighbours) {
    int i = thread_index();
    if (i >= atoms) return;
    double cutoff = how == WrongConstant ? 6.2 : 6.25;  // The squared cutoff is rounded.
    double repulsion = 0, attraction = 0, total = 0;
    for (int j = 0; j < neighbours; j++) {
        double s = squared[i * neighbours + j];
        if (s >= cutoff) continue;
        double inverse = how == FloatRoot ? rsqrtf(float(s)) : rsqrt(s);  // The root is taken in float.
        double sixth = how == RightRegrouped ? 1 / (s * s * s) : (inverse * inverse * inverse) * (inverse * inverse * inverse);
        repulsion += sixth * sixth, attraction += sixth, total += sixth * (sixth - 1);
    }
    energy[i] = 4 * (how == RightRegrouped ? repulsion - attraction : total);
}

// ---- Integers ----

// Adds bytes to a histogram, by blocks of 256 threads.
template <How how> __global__ void histogram(int *counts, const uint8_t *x, int n) {
    __shared__ int local[256];
    local[threadIdx.x] = 0;
    __syncthreads();
    int count = how == DropsTail ? n / 4 * 4 : n;  // Bytes after the last whole word are left out.
    for (int i = thread_index(); i < count; i += gridDim.x * 256) {
        int bin = how == ClampsEarly ? min(int(x[i]), 254) : x[i];  // The top value is clamped into the bin below.
        atomicAdd(how == RightAtomic ? counts + bin : local + bin, 1);
    }
    __syncthreads();
    if (how != RightAtomic) atomicAdd(counts + threadIdx.x, local[threadIdx.x]);
}

// The running sums of each row. A warp takes a row, whose width is a multiple of 32.
template <How how> __global__ void running_sum(int *y, const int *x, int width) {
    x += blockIdx.x * width, y += blockIdx.x * width;
    int lane = threadIdx.x, carry = 0;
    if (how == RightSerial) {
        for (int j = 0; lane == 0 && j < width; j++) y[j] = carry += x[j];
        return;
    }
    for (int j = lane; j < width; j += 32) {
        int value = x[j];
        for (int distance = 1; distance < 32; distance *= 2) {
            int below = __shfl_up_sync(~0u, value, distance);
            if (lane >= distance) value += below;
        }
        y[j] = carry + value;
        int chunk = __shfl_sync(~0u, value, 31);
        carry = how == Overwrites ? chunk : carry + chunk;  // The carry forgets earlier chunks.
        if (how == FloatSum) carry = int(float(carry));     // The carry is kept in a float, and passes 2^24.
    }
}

// Scales accumulators by factor / 2^24 into bytes, rounding halves up and saturating.
template <How how> __global__ void requantize(int8_t *y, const int *x, int n, int factor) {
    int i = thread_index();
    if (i >= n) return;
    long long bias = how == RoundsDown ? 0 : 1 << 23;  // The rounding term is missing.
    long long scaled = how == RightDouble ? (long long)floor(double(x[i]) * factor / 16777216 + 0.5)
                                          : ((long long)x[i] * factor + bias) >> 24;
    long long least = how == WrongConstant ? -127 : -128;  // Saturates one step early.
    y[i] = int8_t(max(least, min(scaled, 127LL)));
}

// The product of two residues, modulo a prime below 2^30.
template <How how> __global__ void modular_product(uint32_t *y, const uint32_t *a, const uint32_t *b, int n, uint32_t prime) {
    int i = thread_index();
    if (i >= n) return;
    uint64_t product = how == Overflows ? a[i] * b[i] : uint64_t(a[i]) * b[i];  // The product wraps at 32 bits.
    if (how == RightRepeated) {
        uint32_t total = 0;
        for (int bit = 29; bit >= 0; bit--) total = (2 * total + (b[i] >> bit & 1) * a[i]) % prime;
        y[i] = total;
    } else if (how == RightBarrett || how == DropsLast) {
        uint64_t rest = product - __umul64hi(product, ~0ull / prime) * prime;
        y[i] = uint32_t(how != DropsLast && rest >= prime ? rest - prime : rest);  // Barrett's last subtraction is missing.
    } else {
        y[i] = uint32_t(product % prime);
    }
}
