// The geometry of a problem's regions: from a point's number to where it lies, and to the points around it.
#pragma once

#include "bench/suite/region.h"

typedef struct Lattice Lattice;

// `regions`, an array of Region, must outlive it.
Lattice *lattice_new(const GArray *regions);
void lattice_free(Lattice *lattice);

guint lattice_region_count(const Lattice *lattice);

// The number of a region's first point. That of the region after the last is the count of all points.
uint64_t lattice_start(const Lattice *lattice, guint region);

// One for the bench, the variant and each knob's name, leaving out those that never change.
guint lattice_dimensions(const Lattice *lattice);

// Writes a coordinate for each dimension. Ordered values lie from 0 to 1; others are at least 1 apart.
void lattice_place(const Lattice *lattice, uint64_t number, double *place);

// The point with one knob turned at random; or with the same knobs in another region.
uint64_t lattice_step(const Lattice *lattice, uint64_t number, GRand *random);

// A point of `a`'s region that has each knob from `a` or from `b`.
uint64_t lattice_cross(const Lattice *lattice, uint64_t a, uint64_t b, GRand *random);
