// What a shared object runs its `setup` and `call` in.
#include <exception>
#include <stdio.h>

#define CUBENCH_EXPORT extern "C" __attribute__((visibility("default")))

namespace cubench
{
struct Session;
using Invoke = const char *(*)(Session *);
using Ready = void (*)(void *host, Invoke invoke, Session *session);

struct Session {
    bool on_device;
    Ready ready;
    void *host;
    void *call;
    const char *failure;

    // The first failure stands.
    void fail(const char *what, const char *words)
    {
        static char text[1024];
        if (failure)
            return;
        snprintf(text, sizeof text, "%s: %s", what, words);
        failure = text;
    }

    void check(cudaError_t error)
    {
        if (error != cudaSuccess)
            fail(cudaGetErrorName(error), cudaGetErrorString(error));
    }

    template <class Work> const char *guard(Work work)
    {
        failure = nullptr;
        try {
            work();
        } catch (const std::exception &exception) {
            fail("C++ exception", exception.what());
        } catch (...) {
            fail("C++ exception", "not a std::exception");
        }
        if (on_device)
            check(cudaGetLastError());
        return failure;
    }

    template <class Call> static const char *invoke(Session *session)
    {
        return session->guard([session] { (*(Call *)session->call)(); });
    }

    // Called at the end of `setup`.
    template <class Call> void serve(Call body)
    {
        if (on_device)
            check(cudaGetLastError());
        if (failure)
            return;
        call = &body;
        ready(host, invoke<Call>, this);
        // What went wrong since has been reported.
        failure = nullptr;
        if (on_device)
            cudaGetLastError();
    }
};

// `(EXPRESSION, session)` looks at what the expression gave, which may be void.
template <class Type> void look_at(const Type &, Session &, Tag<0>)
{
}

inline void look_at(cudaError_t error, Session &session, Tag<1>)
{
    session.check(error);
}

// NVIDIA's libraries have enums such as cublasStatus_t and cufftResult, in which 0 is success.
template <class Enum> void look_at(Enum status, Session &session, Tag<1>)
{
    if (!(int)status)
        return;
    const char *spelt = strstr(__PRETTY_FUNCTION__, "Enum = ");
    char name[64] = "", words[96];
    if (!spelt || sscanf(spelt, "Enum = %63[A-Za-z_:]", name) != 1 ||
        (strncmp(name, "cu", 2) && strncmp(name, "CU", 2)))
        return;
    if (!strstr(name, "Status") && !strstr(name, "esult") && !strstr(name, "Error"))
        return;
    snprintf(words, sizeof words, "%s %d", name, (int)status);
    session.fail("the call returned an error", words);
}

template <class Type> void operator,(const Type &result, Session &session)
{
    look_at(result, session, Tag<__is_enum(Type)>());
}

inline const char *open(int device, Ready ready, void *host, void (*run)(Session &, const uint64_t *, cudaStream_t),
                        const uint64_t *slots, cudaStream_t stream)
{
    Session session = {device >= 0, ready, host, nullptr, nullptr};
    if (session.on_device) {
        // An earlier point may have left an error.
        cudaGetLastError();
        session.check(cudaSetDevice(device));
    }
    return session.failure ? session.failure : session.guard([&] { run(session, slots, stream); });
}

inline const char *find_symbol(const void *symbol, unsigned char **address, size_t *bytes)
{
    cudaError_t error = cudaGetSymbolAddress((void **)address, symbol);
    if (error == cudaSuccess)
        error = cudaGetSymbolSize(bytes, symbol);
    cudaGetLastError();
    return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}
} // namespace cubench
