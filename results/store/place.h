// Where results files go on disk.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Whether two names lead to one file, or would once it is there. False if either is NULL.
bool place_is_same(const char *a, const char *b);

// Replaces the file at `path`, or the one that it links to, with all of `contents` or not at all.
bool place_write(const char *path, GBytes *contents, GError **error);
