// Evaluating a point. Planning, checking arguments and running all take this one path, each with what it has by then.
#pragma once

#include "bench/suite/env.h"
#include "bench/suite/job.h"

typedef struct {
    // Set by the caller.
    Env *env;
    const Run *run;
    GHashTable *file_scalars; // The path of a .npy file -> its Scalar plus one; NULL once the plan has checked them.

    // What comes out. Figures that wait for the GPU are NAN, and the job is whole only once there is one.
    Job *job;
    GString *launch, *data_key;
    double threads, dynamic_shared_bytes, bytes, flops, items, output_bytes;
} Evaluation;

void evaluation_release(Evaluation *evaluation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Evaluation, evaluation_release)

// Arguments and slots are bound for the builds that the point has. False if there was a complaint.
bool evaluate_point(Evaluation *evaluation);

void evaluation_record(const Evaluation *evaluation, Run *run, Point *point);

// Says that the `where` of that index fails on this GPU, and with what values. The caller frees it.
char *env_where_reason(Env *env, int index);

// buffers.c

// Fills the job's buffers and the data key, and adds symbols and scratch buffers to `others`. True if those wait for
// the GPU.
bool evaluate_buffers(Evaluation *evaluation, GString *others);

// NULL after a complaint.
const Type *evaluate_buffer_type(Env *env, const Name *buffer);

// launches.c

// Adds the work's description to `text`.
void evaluate_program(Env *env, const Work *work, const GArray *buffers, Program *program, GString *text);
void evaluate_slots(Env *env, const GArray *buffers, Program *program);

// bind.c

// Converts a launch's arguments to what its kernel takes.
void bind_arguments(Env *env, const Line *line, const Kernel *kernel, const GArray *buffers, GArray *arguments);

// A value for a slot or a struct's field, where the generated code does the converting.
Argument bind_untyped(Value value, const GArray *buffers);

// pointees.c

// Notes each buffer of floats that a launch passes for a pointer to another kind of float.
void note_other_pointees(const Program *program, const GArray *buffers, Run *run);

// npy.c

// The elements of a .npy file and their scalar; any other file whole, with SCALAR_COUNT. Errors are bare messages.
GBytes *data_file_payload(GBytes *file, Scalar *scalar, GError **error);
