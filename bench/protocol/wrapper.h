// What generated code offers the worker. Results files hold such code, so this interface is part of their format.
//
// A slot is 8 bytes that stand for one of the suite's names: an int64_t, a double or a pointer. A build lists its
// slots' names in order. Every function below has C linkage.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Formulas are kernels named by a prefix and the buffer's name:
//
//     __global__ void cubench_each_x(TYPE *out, int64_t count, SLOT...)
//
// They write `count` elements of the buffer's type, whatever the grid, in blocks of FORMULA_THREADS. The one for
// `expect sum(NAME)` writes a single double, or an int64_t for a buffer of integers.
#define FORMULA_EACH_PREFIX "cubench_each_"
#define FORMULA_EXPECT_PREFIX "cubench_expect_"
enum { FORMULA_THREADS = 1024 };

// Formulas that may call a sine or a cosine have this variable. They move each angle by `step` of itself, in a
// direction that follows from the angle and `key`.
#define ANGLE_MOVE_NAME "cubench_angle_move"
typedef struct {
    uint64_t key;
    double step;
} AngleMove;

// A struct argument is laid out by a kernel of one thread, named by the indices of its launch and its parameter:
//
//     __global__ void cubench_pack_0_2(const PackField *fields, unsigned char *out, int *misfit)
//
// `fields` are the values between the braces, nested ones in reading order. If one is of the wrong kind for its member
// or does not fit it, `*misfit` becomes its position, counted from 1.
#define PACK_NAME_FORMAT "cubench_pack_%u_%u"
typedef enum { PACK_INTEGER, PACK_DOUBLE, PACK_POINTER } PackKind;
typedef struct {
    int64_t kind;
    uint64_t bits;
} PackField;

// A shared object holds a `call`, or a `reference` that is a call or runs on the host. It has a CUDA runtime of its
// own. Its functions return NULL, or the words of a CUDA error or a C++ exception, which stay valid until the next.
typedef struct CallHost CallHost;       // The worker's.
typedef struct CallClosure CallClosure; // The shared object's.
struct CUstream_st;

// Runs the `call` once.
typedef const char *(*CallInvoke)(CallClosure *closure);

// Returns when the worker has finished with the point. Until then, the variables of `setup` are alive.
typedef void (*CallReady)(CallHost *host, CallInvoke invoke, CallClosure *closure);

// Selects the device (unless it is negative, for host code), runs `setup`, and calls `ready` if that went well.
#define CALL_OPEN_NAME "cubench_open"
typedef const char *(*CallOpen)(int device, const uint64_t *slots, struct CUstream_st *stream, CallReady ready,
                                CallHost *host);

// Finds the device memory of a `symbol`, by its name in the suite. Present if the bench has any.
#define CALL_SYMBOL_NAME "cubench_symbol"
typedef const char *(*CallSymbol)(const char *name, unsigned char **address, size_t *bytes);
