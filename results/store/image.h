// A results file that is being built in memory, so that HDF5 never meets a full disk or a kill.
#pragma once

#include "results/store/grid.h"

typedef struct Image Image;

Image *image_new(void);
void image_add_grid(Image *image, const Grid *grid);
void image_add_bytes(Image *image, const char *name, const GString *bytes);

// Frees the image and returns the file's contents, or NULL if any step failed.
GBytes *image_finish(Image *image);
