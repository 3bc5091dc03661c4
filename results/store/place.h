// Where results files go on disk.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Replaces the file at `path`, or the one that it links to, with all of `contents` or not at all.
bool place_write(const char *path, GBytes *contents, GError **error);
