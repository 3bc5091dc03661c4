// The hidden files beside an output: its claim, which says that a command will write it, and its part, which is a new
// version on its way. Each is locked by its maker, so one that can be locked is a killed command's.
#pragma once

#include <stdbool.h>
#include <sys/types.h>

// Their paths, which the caller frees.
char *sidecar_claim_path(const char *output);
char *sidecar_part_path(const char *output);

// Creates and locks one. Returns its descriptor, or -1 with errno, which is EEXIST if it is another's. With `insist`,
// it replaces one that is not known to be in use: locks need not reach from one machine to the next.
int sidecar_create(const char *path, mode_t mode, bool insist);

// The same for a claim, which names this machine.
int sidecar_claim(const char *path, bool insist);

// Removes those that killed commands of this machine left in a folder.
void sidecar_sweep(const char *folder);
