// Ctrl-C and SIGTERM. Until there is something to save they end the command at once; after that, it saves first.
#pragma once

#include "results/store/store.h"

#include <signal.h>

// From now on a signal gives back the claim, which must stay valid, and ends the process. NULL ends that.
void interrupt_guard(const Claim *claim);

// From now on a signal only sets the flag.
void interrupt_defer(void);
const volatile sig_atomic_t *interrupt_flag(void);

// If the flag is set, ends the process by that signal, so that a calling script stops too.
void interrupt_resume(void);
