// The variables of a `setup` live on its stack while the rivals take turns, so each call is a coroutine.
#include "bench/worker/call.h"

#include <dlfcn.h>
#include <string.h>
#include <ucontext.h>

enum { STACK_BYTES = 8 << 20 };

struct CallHost {
    CallOpen open;
    int device;
    const uint64_t *slots;
    cudaStream_t stream;

    ucontext_t worker, own;
    char *stack;
    const char *words; // What `open` returned.
    CallInvoke invoke; // Set while it waits in ready().
    CallClosure *closure;
    cudaLaunchAttributeValue window; // The L2 access policy that it gave the stream, which is not for its rivals.
};

// The shared object has its own runtime, so its errors come as words. Some only mean that this GPU is too small.
static bool fail_call(const char *words, GError **error)
{
    static const cudaError_t limits[] = {
        cudaErrorInvalidConfiguration,      cudaErrorLaunchOutOfResources, cudaErrorNoKernelImageForDevice,
        cudaErrorCooperativeLaunchTooLarge, cudaErrorMemoryAllocation,     cudaErrorUnsupportedPtxVersion,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++)
        if (strstr(words, cudaGetErrorString(limits[i])) || strstr(words, cudaGetErrorName(limits[i])))
            return fail_point(error, STATUS_INFEASIBLE, "%s", words);
    return fail_fault(error, words);
}

static void take_window(CallHost *call)
{
    if (cudaStreamGetAttribute(call->stream, cudaLaunchAttributeAccessPolicyWindow, &call->window) != cudaSuccess)
        cudaGetLastError();
    if (call->window.accessPolicyWindow.num_bytes)
        cudaStreamSetAttribute(call->stream, cudaLaunchAttributeAccessPolicyWindow, &(cudaLaunchAttributeValue){0});
}

static void ready(CallHost *call, CallInvoke invoke, CallClosure *closure)
{
    call->invoke = invoke;
    call->closure = closure;
    swapcontext(&call->own, &call->worker);
}

static void enter(CallHost *call)
{
    call->words = call->open(call->device, call->slots, call->stream, ready, call);
}

CallHost *call_open(const Module *module, int device, const uint64_t *slots, cudaStream_t stream, GError **error)
{
    CallHost *call = g_new(CallHost, 1);
    *call = (CallHost){.open = (CallOpen)dlsym(module->shared_object, CALL_OPEN_NAME),
                       .device = device,
                       .slots = slots,
                       .stream = stream,
                       .stack = g_malloc(STACK_BYTES),
                       .words = "its shared object has no " CALL_OPEN_NAME};
    if (call->open) {
        getcontext(&call->own);
        call->own.uc_stack = (stack_t){.ss_sp = call->stack, .ss_size = STACK_BYTES};
        call->own.uc_link = &call->worker;
        // glibc passes whole pointers to the function.
        makecontext(&call->own, (void (*)(void))enter, 1, call);
        swapcontext(&call->worker, &call->own);
    }
    take_window(call);
    if (call->invoke)
        return call;
    fail_call(call->words ? call->words : "its setup returned early", error);
    call_close(call);
    return NULL;
}

bool call_invoke(CallHost *call, GError **error)
{
    const bool has_window = call->window.accessPolicyWindow.num_bytes;
    if (has_window)
        cudaStreamSetAttribute(call->stream, cudaLaunchAttributeAccessPolicyWindow, &call->window);
    const char *words = call->invoke(call->closure);
    if (has_window)
        take_window(call);
    return !words || fail_call(words, error);
}

void call_close(CallHost *call)
{
    if (call->invoke)
        swapcontext(&call->worker, &call->own);
    g_free(call->stack);
    g_free(call);
}
