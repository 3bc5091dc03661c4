// A Gaussian process: from the values of some places, what to expect of others. Lower values are better.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Rows of coordinates, as lattice_place() gives them.
typedef struct {
    const double *coordinates;
    guint count;
} Places;

// How fast values change along each dimension, and how much of them is chance.
typedef struct Model Model;

Model *model_new(guint dimensions);
void model_free(Model *model);

// Makes the model explain these values better. They have a deviation of 1, and 0 is what to expect far from them.
void model_learn(Model *model, Places known, const double *values);

// Candidates, in the order of how much each is expected to improve on the best value.
typedef struct Forecast Forecast;

// It copies the places.
Forecast *forecast_new(const Model *model, Places known, const double *values, Places candidates);
void forecast_free(Forecast *forecast);

// Gives the index of the most promising candidate that is left, and from then on expects less news from those near it,
// so that a batch spreads out. False if none is left.
bool forecast_take(Forecast *forecast, guint *candidate);
