#include "bench/worker/code.h"

#include <cuda.h>
#include <dlfcn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>

static void module_free(Module *module)
{
    if (module->library)
        cudaLibraryUnload(module->library);
    g_free(module);
}

void code_init(Code *code)
{
    // Each shared object keeps a descriptor.
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    code->blobs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    code->modules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)module_free);
}

void code_add_blob(Code *code, const char *hash, GBytes *bytes)
{
    g_hash_table_insert(code->blobs, g_strdup(hash), g_bytes_ref(bytes));
}

GBytes *code_blob(const Code *code, const char *hash)
{
    return g_hash_table_lookup(code->blobs, hash);
}

static gboolean is_not_kept(gpointer hash, G_GNUC_UNUSED gpointer bytes, gpointer keep)
{
    return !json_object_get(keep, hash);
}

// A shared object stays: its CUDA runtime shares the context, and is not made to be unloaded.
static gboolean is_unwanted(G_GNUC_UNUSED gpointer id, gpointer value, G_GNUC_UNUSED gpointer data)
{
    Module *module = value;
    const bool unwanted = !module->wanted && module->library;
    module->wanted = false;
    return unwanted;
}

guint code_keep(Code *code, const json_t *keep)
{
    guint idle = 0;
    GHashTableIter iterator;
    const Module *module = NULL;
    g_hash_table_iter_init(&iterator, code->modules);
    while (g_hash_table_iter_next(&iterator, NULL, (gpointer *)&module))
        idle += module->shared_object && !module->wanted;
    g_hash_table_foreach_remove(code->blobs, is_not_kept, (json_t *)keep);
    g_hash_table_foreach_remove(code->modules, is_unwanted, NULL);
    return idle;
}

// The driver copies the image.
static cudaError_t load_image(Module *module, const char *image)
{
    return cudaLibraryLoadData(&module->library, image, NULL, NULL, 0, NULL, NULL, 0);
}

static char *ptx_text(const Code *code, const json_t *hash)
{
    size_t length = 0;
    const char *text = g_bytes_get_data(code_blob(code, json_string_value(hash)), &length);
    return g_strndup(text, length);
}

// The worker is not linked with the driver, so that it starts without one.
#define DRIVER_FUNCTION(variable, function)                                                                            \
    __typeof__(function) *(variable) = NULL;                                                                           \
    cudaGetDriverEntryPointByVersion(#function, (void **)&(variable), 12000, cudaEnableDefault, NULL)

static cudaError_t link_ptx(const Code *code, Module *module, const json_t *hashes)
{
    DRIVER_FUNCTION(create, cuLinkCreate);
    DRIVER_FUNCTION(add, cuLinkAddData);
    DRIVER_FUNCTION(complete, cuLinkComplete);
    DRIVER_FUNCTION(destroy, cuLinkDestroy);
    CUlinkState link = NULL;
    if (!create || !add || !complete || !destroy || create(0, NULL, NULL, &link) != CUDA_SUCCESS)
        return cudaErrorJitCompilerNotFound;
    CUresult result = CUDA_SUCCESS;
    EACH_ITEM (hash, hashes) {
        g_autofree char *text = ptx_text(code, hash);
        if (result == CUDA_SUCCESS)
            result = add(link, CU_JIT_INPUT_PTX, text, strlen(text) + 1, NULL, 0, NULL, NULL);
    }
    char *image = NULL;
    size_t length = 0;
    if (result == CUDA_SUCCESS)
        result = complete(link, (void **)&image, &length);
    // The runtime's error codes are the driver's.
    const cudaError_t loaded = result == CUDA_SUCCESS ? load_image(module, image) : (cudaError_t)result;
    destroy(link);
    return loaded;
}

// The driver loads lazily, and says that an image does not fit only when a kernel is asked for. Machine code runs on
// later GPUs of its generation and PTX on all later ones, but a target such as 90a has one GPU and 100f one generation.
static bool arch_fits(const char *arch, const Gpu *gpu, bool ptx)
{
    char *suffix = NULL;
    const int cc = (int)g_ascii_strtoll(arch, &suffix, 10);
    const int own = 10 * gpu->properties.major + gpu->properties.minor;
    return *suffix == 'a' ? cc == own : cc <= own && (cc / 10 == own / 10 || (ptx && *suffix != 'f'));
}

// Code that this GPU or driver cannot run makes a point infeasible; any other error is a fault.
static bool code_ok(cudaError_t result, GError **error)
{
    if (result != cudaErrorNoKernelImageForDevice && result != cudaErrorUnsupportedPtxVersion &&
        result != cudaErrorInvalidPtx && result != cudaErrorJitCompilerNotFound)
        return cuda_ok(result, error);
    cudaGetLastError();
    return fail_point(error, STATUS_INFEASIBLE, "the driver cannot load its code: %s", cudaGetErrorString(result));
}

static bool load_library(const Code *code, const Gpu *gpu, Module *module, const json_t *program, GError **error)
{
    const char *arch = member_text(program, "arch");
    const char *cubin = member_text(program, "cubin");
    const json_t *ptx = json_object_get(program, "ptx");
    if (cubin && arch_fits(arch, gpu, false)) {
        // The name of the section that holds __device__ variables.
        static const char variables[] = ".nv.global";
        size_t length = 0;
        const char *image = g_bytes_get_data(code_blob(code, cubin), &length);
        module->stateful = memmem(image, length, variables, strlen(variables));
        return code_ok(load_image(module, image), error);
    }
    if (!json_array_size(ptx) || !arch_fits(arch, gpu, true))
        return fail_point(error, STATUS_INFEASIBLE, "built for arch %s, which does not run on this GPU's sm_%d%d", arch,
                          gpu->properties.major, gpu->properties.minor);
    module->from_ptx = true;
    if (member_flag(program, "relocatable"))
        return code_ok(link_ptx(code, module, ptx), error);
    g_autofree char *text = ptx_text(code, json_array_get(ptx, 0));
    return code_ok(load_image(module, text), error);
}

bool module_kernel(const Module *module, const char *symbol, cudaKernel_t *kernel,
                   struct cudaFuncAttributes *attributes, GError **error)
{
    return code_ok(cudaLibraryGetKernel(kernel, module->library, symbol), error) &&
           code_ok(cudaFuncGetAttributes(attributes, *kernel), error);
}

static bool load_shared_object(Module *module, GBytes *bytes, GError **error)
{
    // The descriptor stays open, since the loader takes a path that it has seen for the same library.
    const int fd = memfd_create("cubench-call", MFD_CLOEXEC);
    // A debugger opens that path too, and to it "self" is the debugger.
    g_autofree char *process = g_file_read_link("/proc/self", NULL);
    g_autofree char *path = g_strdup_printf("/proc/%s/fd/%d", process ? process : "self", fd);
    size_t length = 0;
    const char *data = g_bytes_get_data(bytes, &length);
    FILE *file = fd < 0 ? NULL : fdopen(fd, "wb");
    if (!file || fwrite(data, 1, length, file) != length || fflush(file) != 0)
        return fail_fault(error, g_strerror(errno));
    module->shared_object = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    return module->shared_object ||
           fail_point(error, STATUS_BUILD_FAILED,
                      "its host code does not load here: %s. Install that library, or name its folder in "
                      "LD_LIBRARY_PATH",
                      dlerror());
}

Module *code_load(Code *code, const Gpu *gpu, const json_t *program, GError **error)
{
    const char *id = member_text(program, "module");
    const char *host = member_text(program, "host");
    Module *module = g_hash_table_lookup(code->modules, id);
    if (!module) {
        Module loaded = {.stateful = true};
        if (host ? !load_shared_object(&loaded, code_blob(code, host), error)
                 : !load_library(code, gpu, &loaded, program, error))
            return NULL;
        module = g_memdup2(&loaded, sizeof loaded);
        g_hash_table_insert(code->modules, g_strdup(id), module);
    }
    module->wanted = true;
    return module;
}
