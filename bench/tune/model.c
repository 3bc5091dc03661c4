#include "bench/tune/model.h"

#include <math.h>

enum {
    LEARNING_STEPS = 12,
    MOST_IMAGINED = 64, // Candidates of one forecast whose effect on the others is worked out.
};

#define USUAL_WEIGHTS 8.0 // Added over the dimensions.
#define USUAL_NOISE 0.03

// A batch explores by its spread, so each candidate is credited with only this share of its variance.
#define BOLDNESS 0.25

// The parameters are logarithms: of each dimension's weight, then of these.
enum { NOISE, AMPLITUDE, OTHER_PARAMETERS };

struct Model {
    guint dimensions;
    double *parameters;
};

// A model's parameters, ready for use.
typedef struct {
    guint dimensions;
    double *weights;
    double noise, amplitude;
} Shape;

struct Forecast {
    Shape shape;
    guint count;
    double *places;
    double *means, *variances;
    double *promises; // NAN once taken.
    double *rows;     // For each known or taken place, what it alone tells of each candidate.
    guint row_count, most_rows;
    double best;
};

static double usual_parameter(const Model *model, guint index)
{
    if (index < model->dimensions)
        return log(USUAL_WEIGHTS / model->dimensions);
    return index - model->dimensions == NOISE ? log(USUAL_NOISE) : 0;
}

Model *model_new(guint dimensions)
{
    Model *model = g_new(Model, 1);
    *model = (Model){dimensions, g_new(double, dimensions + OTHER_PARAMETERS)};
    for (guint i = 0; i < dimensions + OTHER_PARAMETERS; i++)
        model->parameters[i] = usual_parameter(model, i);
    return model;
}

void model_free(Model *model)
{
    g_free(model->parameters);
    g_free(model);
}

static Shape shape_of(const Model *model)
{
    const double *others = model->parameters + model->dimensions;
    const Shape shape = {model->dimensions, g_new(double, model->dimensions), exp(others[NOISE]) + 1e-4,
                         exp(others[AMPLITUDE])};
    for (guint i = 0; i < model->dimensions; i++)
        shape.weights[i] = exp(model->parameters[i]);
    return shape;
}

static void shape_release(Shape *shape)
{
    g_free(shape->weights);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Shape, shape_release)

static const double *place_at(const Shape *shape, Places places, guint index)
{
    return places.coordinates + (size_t)index * shape->dimensions;
}

// The square follows trends, and the plain term lets neighbours differ, as those that spill or lose a wave do.
static double gap(double a, double b)
{
    const double apart = fabs(a - b);
    return apart < 1 ? (apart * apart + apart) / 2 : 1;
}

static double distance(const Shape *shape, const double *a, const double *b)
{
    double sum = 0;
    for (guint i = 0; i < shape->dimensions; i++)
        sum += shape->weights[i] * gap(a[i], b[i]);
    return sqrt(sum);
}

// Matern's, for values that can be differentiated twice.
static double covariance(const Shape *shape, double r)
{
    return shape->amplitude * (1 + r + r * r / 3) * exp(-r);
}

// Its derivative by the square of the distance.
static double covariance_slope(const Shape *shape, double r)
{
    return -shape->amplitude * (1 + r) * exp(-r) / 6;
}

static double dot(const double *a, const double *b, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static void subtract_multiple(double *restrict from, const double *restrict row, double factor, size_t count)
{
    for (size_t i = 0; i < count; i++)
        from[i] -= factor * row[i];
}

// Cholesky's lower factor of the places' covariances. The caller frees it.
static double *factor(const Shape *shape, Places known)
{
    const size_t n = known.count;
    double *lower = g_new0(double, n *n);
    for (guint i = 0; i < n; i++)
        for (guint k = 0; k <= i; k++) {
            const double rest =
                covariance(shape, distance(shape, place_at(shape, known, i), place_at(shape, known, k))) -
                dot(lower + i * n, lower + k * n, k);
            lower[i * n + k] = k < i ? rest / lower[k * n + k] : sqrt(fmax(rest, 0) + shape->noise);
        }
    return lower;
}

// Solves lower * x = rows in place, for `width` columns.
static void solve(const double *lower, size_t n, double *rows, size_t width)
{
    for (size_t i = 0; i < n; i++) {
        for (size_t k = 0; k < i; k++)
            subtract_multiple(rows + i * width, rows + k * width, lower[i * n + k], width);
        for (size_t column = 0; column < width; column++)
            rows[i * width + column] /= lower[i * n + i];
    }
}

// The lower half of the inverse of the covariances, less the outer product of its product with the values. The
// likelihood falls with each covariance by its entry here. The caller frees it.
static double *surprise(const Shape *shape, Places known, const double *values)
{
    const size_t n = known.count;
    g_autofree double *lower = factor(shape, known);
    g_autofree double *inverse = g_new0(double, n *n);
    g_autofree double *pulls = g_new0(double, n);
    for (size_t i = 0; i < n; i++)
        inverse[i * n + i] = 1;
    solve(lower, n, inverse, n);
    double *entries = g_new0(double, n *n);
    for (size_t k = 0; k < n; k++) {
        const double *row = inverse + k * n;
        subtract_multiple(pulls, row, -dot(row, values, k + 1), k + 1);
        for (size_t i = 0; i <= k; i++)
            subtract_multiple(entries + i * n, row, -row[i], i + 1);
    }
    for (size_t i = 0; i < n; i++)
        subtract_multiple(entries + i * n, pulls, pulls[i], i + 1);
    return entries;
}

// Of the logarithm of the parameters' probability. The caller frees it.
static double *gradient_of(const Model *model, Places known, const double *values)
{
    g_auto(Shape) shape = shape_of(model);
    g_autofree double *entries = surprise(&shape, known, values);
    double *gradient = g_new0(double, model->dimensions + OTHER_PARAMETERS);
    double *others = gradient + model->dimensions;
    for (guint i = 0; i < known.count; i++) {
        const double *row = entries + (size_t)i * known.count, *a = place_at(&shape, known, i);
        others[NOISE] -= row[i] * shape.noise / 2;
        others[AMPLITUDE] -= row[i] * shape.amplitude / 2;
        for (guint k = 0; k < i; k++) {
            const double *b = place_at(&shape, known, k);
            const double r = distance(&shape, a, b), slope = row[k] * covariance_slope(&shape, r);
            others[AMPLITUDE] -= row[k] * covariance(&shape, r);
            for (guint d = 0; d < shape.dimensions; d++)
                gradient[d] -= slope * shape.weights[d] * gap(a[d], b[d]);
        }
    }
    // A few values can be explained in many ways, so parameters are drawn to their usual size.
    for (guint i = 0; i < model->dimensions + OTHER_PARAMETERS; i++)
        gradient[i] -= model->parameters[i] - usual_parameter(model, i);
    return gradient;
}

// Each parameter moves by a stride of its own, which is halved when it overshoots.
void model_learn(Model *model, Places known, const double *values)
{
    const guint count = model->dimensions + OTHER_PARAMETERS;
    g_autofree double *strides = g_new0(double, count);
    for (int step = 0; step < LEARNING_STEPS; step++) {
        g_autofree double *gradient = gradient_of(model, known, values);
        for (guint i = 0; i < count; i++) {
            const double size = !step ? 0.3 : fabs(strides[i]) * (strides[i] * gradient[i] < 0 ? 0.5 : 1.1);
            strides[i] = copysign(size, gradient[i]);
            model->parameters[i] += strides[i];
        }
    }
}

static double expected_improvement(double gain, double variance)
{
    const double deviation = sqrt(fmax(variance, 1e-12)), z = gain / deviation;
    return gain * erfc(-z / G_SQRT2) / 2 + deviation * exp(-z * z / 2) / sqrt(2 * G_PI);
}

static void fill_row(const Forecast *forecast, const double *place, double *row)
{
    const Shape *shape = &forecast->shape;
    for (guint i = 0; i < forecast->count; i++)
        row[i] = covariance(shape, distance(shape, place, forecast->places + (size_t)i * shape->dimensions));
}

// Takes the next row into the variances.
static void accept_row(Forecast *forecast)
{
    const double *row = forecast->rows + (size_t)forecast->row_count++ * forecast->count;
    for (guint i = 0; i < forecast->count; i++)
        forecast->variances[i] -= row[i] * row[i];
}

static void weigh_promises(const Forecast *forecast)
{
    for (guint i = 0; i < forecast->count; i++)
        if (!isnan(forecast->promises[i]))
            forecast->promises[i] =
                expected_improvement(forecast->best - forecast->means[i], BOLDNESS * forecast->variances[i]);
}

Forecast *forecast_new(const Model *model, Places known, const double *values, Places candidates)
{
    const size_t count = candidates.count, most_rows = known.count + MOST_IMAGINED;
    Forecast *forecast = g_new(Forecast, 1);
    *forecast = (Forecast){.shape = shape_of(model),
                           .count = candidates.count,
                           .places = g_memdup2(candidates.coordinates, count * model->dimensions * sizeof(double)),
                           .means = g_new0(double, count),
                           .variances = g_new(double, count),
                           .promises = g_new0(double, count),
                           .rows = g_new(double, most_rows *count),
                           .most_rows = (guint)most_rows,
                           .best = INFINITY};
    g_autofree double *lower = factor(&forecast->shape, known);
    g_autofree double *news = g_memdup2(values, known.count * sizeof *values);
    for (guint i = 0; i < known.count; i++)
        fill_row(forecast, place_at(&forecast->shape, known, i), forecast->rows + i * count);
    solve(lower, known.count, forecast->rows, count);
    solve(lower, known.count, news, 1);
    for (guint i = 0; i < count; i++)
        forecast->variances[i] = forecast->shape.amplitude;
    for (guint i = 0; i < known.count; i++) {
        subtract_multiple(forecast->means, forecast->rows + i * count, -news[i], count);
        accept_row(forecast);
        forecast->best = fmin(forecast->best, values[i]);
    }
    weigh_promises(forecast);
    return forecast;
}

void forecast_free(Forecast *forecast)
{
    shape_release(&forecast->shape);
    g_free(forecast->places);
    g_free(forecast->means);
    g_free(forecast->variances);
    g_free(forecast->promises);
    g_free(forecast->rows);
    g_free(forecast);
}

// As if the candidate had been measured, and had the value that was expected of it.
static void imagine(Forecast *forecast, guint candidate)
{
    const size_t count = forecast->count;
    double *row = forecast->rows + forecast->row_count * count;
    fill_row(forecast, forecast->places + (size_t)candidate * forecast->shape.dimensions, row);
    for (guint i = 0; i < forecast->row_count; i++)
        subtract_multiple(row, forecast->rows + i * count, forecast->rows[i * count + candidate], count);
    const double deviation = sqrt(fmax(forecast->variances[candidate], 0) + forecast->shape.noise);
    for (guint i = 0; i < count; i++)
        row[i] /= deviation;
    accept_row(forecast);
    forecast->best = fmin(forecast->best, forecast->means[candidate]);
    weigh_promises(forecast);
}

bool forecast_take(Forecast *forecast, guint *candidate)
{
    double most = -INFINITY;
    for (guint i = 0; i < forecast->count; i++)
        if (forecast->promises[i] > most) {
            most = forecast->promises[i];
            *candidate = i;
        }
    if (isinf(most))
        return false;
    forecast->promises[*candidate] = NAN;
    if (forecast->row_count < forecast->most_rows)
        imagine(forecast, *candidate);
    return true;
}
