#include "bench/measure/worker.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

G_DEFINE_QUARK(cubench_worker_fault, worker_fault)

enum {
    WATCH_INTERVAL_MS = 20,
    LONGEST_WATCH_US = 100000, // Any more between two looks is time that the job was suspended, and does not count.
    LONGEST_PAUSE_S = 10,      // Within a message. Stray bytes on the channel can promise one that never ends.
};

// A launch's mark also covers its flush and its check.
#define TIMEOUT_GRACE_S 0.05

// Loading libraries, compiling PTX and references on the host take longer than any launch should.
#define LEAST_PATIENCE_S 60.0
#define PATIENCE_TIMEOUTS 10.0

struct Worker {
    GStrv argv;
    const volatile sig_atomic_t *stop;
    int mark_fd;
    volatile uint64_t *mark;
    uint64_t fault_mark;
    GMutex *lock;
    bool streams;     // Its kernels may run in several streams at once.
    int turn;         // A socket that is bound to the GPU's name while this run has the GPU; else -1.
    GError *no_start; // Why no process gets as far as its facts.

    // Of the process, while there is one.
    GPid pid;
    int channel;
    json_t *facts;
    GHashTable *blobs; // The hashes of those that it holds.
    guint opened;      // Problems.
};

char *worker_path(GError **error)
{
    const char *named = g_getenv("CUBENCH_WORKER");
    if (named && *named)
        return g_strdup(named);
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(self ? self : ".");
    g_autofree char *beside = g_build_filename(folder, "cubench-worker", NULL);
    g_autofree char *installed = g_canonicalize_filename("../libexec/cubench/cubench-worker", folder);
    if (g_file_test(beside, G_FILE_TEST_IS_EXECUTABLE))
        return g_steal_pointer(&beside);
    if (g_file_test(installed, G_FILE_TEST_IS_EXECUTABLE))
        return g_steal_pointer(&installed);
    fail_with(error, EXIT_MACHINE, "no worker at '%s' or '%s'; install cubench whole", beside, installed);
    return NULL;
}

// The worker dies with cubench. It leaves to cubench the signals that a terminal or a scheduler sends to both, or the
// point at hand would be blamed for its death.
static void prepare_child(G_GNUC_UNUSED gpointer data)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
}

static bool spawn(Worker *worker, GError **error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail_with(error, EXIT_MACHINE, "cannot start the worker: %s", g_strerror(errno));
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &(const struct timeval){.tv_sec = LONGEST_PAUSE_S},
               sizeof(struct timeval));
    *worker->mark = mark_of(0, ACTIVITY_OWN, 0);
    // What kernels print is no result, so it goes to standard error.
    const int sources[] = {ends[1], worker->mark_fd, STDERR_FILENO};
    const int targets[] = {CHANNEL_FD, MARK_FD, STDOUT_FILENO};
    // A context with one queue to the GPU, in place of eight, is made in half the time.
    g_auto(GStrv) environment = g_get_environ();
    if (!worker->streams)
        environment = g_environ_setenv(environment, "CUDA_DEVICE_MAX_CONNECTIONS", "1", FALSE);
    g_autoptr(GError) cause = NULL;
    const bool spawned =
        g_spawn_async_with_pipes_and_fds(NULL, (const char *const *)worker->argv, (const char *const *)environment,
                                         G_SPAWN_DO_NOT_REAP_CHILD, prepare_child, NULL, -1, -1, -1, sources, targets,
                                         G_N_ELEMENTS(sources), &worker->pid, NULL, NULL, NULL, &cause);
    close(ends[1]);
    worker->channel = ends[0];
    if (spawned)
        return true;
    close(ends[0]);
    return fail_with(error, EXIT_MACHINE, "cannot start the worker: %s", cause->message);
}

void worker_dismiss(const Worker *worker)
{
    if (worker->pid)
        shutdown(worker->channel, SHUT_RDWR);
}

// Returns how the process ended, as waitpid() tells it. One that has ended by itself keeps its own status.
static int end_process(Worker *worker)
{
    int status = 0;
    if (worker->pid) {
        kill(worker->pid, SIGKILL);
        close(worker->channel);
        while (waitpid(worker->pid, &status, 0) < 0 && errno == EINTR)
            ;
    }
    worker->pid = 0;
    worker->opened = 0;
    g_clear_pointer(&worker->facts, json_decref);
    g_hash_table_remove_all(worker->blobs);
    return status;
}

Worker *worker_start(int device, const char *const *metrics, const volatile sig_atomic_t *stop, GError **error)
{
    g_autofree char *path = worker_path(error);
    if (!path)
        return NULL;
    g_autofree char *index = g_strdup_printf("%d", device);
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
    g_strv_builder_add_many(argv, path, index, NULL);
    if (metrics)
        g_strv_builder_addv(argv, (const char **)metrics);

    g_autoptr(Worker) worker = g_new(Worker, 1);
    *worker = (Worker){.argv = g_strv_builder_end(argv),
                       .stop = stop,
                       .turn = -1,
                       .mark_fd = memfd_create("cubench-mark", MFD_CLOEXEC),
                       .blobs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    worker->mark = mmap(NULL, MARK_PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, worker->mark_fd, 0);
    if (worker->mark == MAP_FAILED || ftruncate(worker->mark_fd, MARK_PAGE_BYTES) != 0) {
        fail_with(error, EXIT_MACHINE, "cannot share memory with the worker: %s", g_strerror(errno));
        return NULL;
    }
    return spawn(worker, error) ? g_steal_pointer(&worker) : NULL;
}

void worker_free(Worker *worker)
{
    if (worker->pid)
        close(worker->channel);
    json_decref(worker->facts);
    munmap((uint64_t *)worker->mark, MARK_PAGE_BYTES);
    close(worker->mark_fd);
    if (worker->turn >= 0)
        close(worker->turn);
    g_clear_error(&worker->no_start);
    g_hash_table_unref(worker->blobs);
    g_strfreev(worker->argv);
    g_free(worker);
}

void worker_allow_streams(Worker *worker)
{
    if (!worker->streams)
        end_process(worker);
    worker->streams = true;
}

void worker_end(Worker *worker)
{
    end_process(worker);
}

bool worker_renew(Worker *worker)
{
    const bool used = worker->opened > 1;
    if (used)
        end_process(worker);
    return used;
}

bool worker_stopped(const Worker *worker, GError **error)
{
    return *worker->stop && !fail_with(error, EXIT_FAILED, "interrupted");
}

static double patience_s(uint64_t mark, const GArray *timeouts_s)
{
    if (mark_activity(mark) == ACTIVITY_OWN || !timeouts_s || mark_point(mark) >= timeouts_s->len)
        return INFINITY;
    double timeout_s = g_array_index(timeouts_s, double, mark_point(mark));
    // A truth's mark names no point.
    for (guint i = 0; mark_activity(mark) == ACTIVITY_TRUTH && i < timeouts_s->len; i++)
        timeout_s = MAX(timeout_s, g_array_index(timeouts_s, double, i));
    return mark_activity(mark) == ACTIVITY_KERNEL ? timeout_s : MAX(LEAST_PATIENCE_S, PATIENCE_TIMEOUTS * timeout_s);
}

void worker_set_lock(Worker *worker, GMutex *lock)
{
    worker->lock = lock;
}

static bool speaks_soon(const Worker *worker)
{
    struct pollfd channel = {.fd = worker->channel, .events = POLLIN};
    if (worker->lock)
        g_mutex_unlock(worker->lock);
    const bool speaks = poll(&channel, 1, WATCH_INTERVAL_MS) > 0;
    if (worker->lock)
        g_mutex_lock(worker->lock);
    return speaks;
}

// Waits until the worker speaks or dies. It is killed if its mark stays the same for too long.
static bool await(Worker *worker, const GArray *timeouts_s, GError **error)
{
    uint64_t mark = *worker->mark;
    gint64 looked_us = g_get_monotonic_time();
    gint64 still_us = 0;
    while (!worker_stopped(worker, error)) {
        if (speaks_soon(worker))
            return true;
        const gint64 now_us = g_get_monotonic_time();
        const uint64_t seen = *worker->mark;
        still_us = seen == mark ? still_us + MIN(now_us - looked_us, LONGEST_WATCH_US) : 0;
        looked_us = now_us;
        mark = seen;
        const double limit_s = patience_s(mark, timeouts_s);
        if ((double)still_us / 1e6 > limit_s + TIMEOUT_GRACE_S) {
            worker->fault_mark = mark;
            end_process(worker);
            g_set_error(error, WORKER_FAULT, STATUS_TIMEOUT, "still running after %g s; 'timeout' sets the limit",
                        limit_s);
            return false;
        }
    }
    return false;
}

static json_t *receive(Worker *worker, const GArray *timeouts_s, GError **error)
{
    if (!await(worker, timeouts_s, error))
        return NULL;
    json_auto_t *answer = channel_receive(worker->channel, NULL);
    const char *refusal = member_text(answer, "error");
    const char *fault = member_text(answer, "fault");
    if (refusal) {
        const int64_t code = member_integer(answer, "code");
        fail_with(error, (ExitCode)CLAMP(code, EXIT_FAILED, EXIT_MACHINE), "%s", refusal);
        return NULL;
    }
    if (answer && !fault)
        return json_incref(answer);
    worker->fault_mark = *worker->mark;
    const int status = end_process(worker);
    if (fault)
        g_set_error_literal(error, WORKER_FAULT, STATUS_CRASHED, fault);
    else if (WIFSIGNALED(status))
        g_set_error(error, WORKER_FAULT, STATUS_CRASHED, "the worker died: %s", g_strsignal(WTERMSIG(status)));
    else
        g_set_error(error, WORKER_FAULT, STATUS_CRASHED, "the worker exited with code %d", WEXITSTATUS(status));
    return NULL;
}

static void send_start(const Worker *worker)
{
    json_auto_t *start = json_pack("{ss}", "request", "start");
    channel_send(worker->channel, start, NULL);
}

// Makes sure of a process that has said its facts. One that dies before that is the machine's trouble, not a point's.
static bool ready(Worker *worker, GError **error)
{
    if (worker->facts)
        return true;
    if (!worker->no_start && (worker->pid || spawn(worker, &worker->no_start)))
        worker->facts = receive(worker, NULL, &worker->no_start);
    if (worker->facts && worker->turn >= 0)
        send_start(worker);
    if (worker->facts)
        return true;
    if (worker->no_start->domain == WORKER_FAULT)
        return fail_with(error, EXIT_MACHINE, "'%s' does not start: %s", worker->argv[0], worker->no_start->message);
    g_propagate_error(error, g_error_copy(worker->no_start));
    return false;
}

int worker_index(const Worker *worker)
{
    return (int)g_ascii_strtoll(worker->argv[1], NULL, 10);
}

int worker_device_count(const Worker *worker)
{
    return (int)member_integer(worker->facts, "count");
}

// A name in Linux's abstract namespace needs no file or permission, and goes when its owner does, however that ends.
bool worker_take_turn(Worker *worker)
{
    if (worker->turn >= 0)
        return true;
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    g_snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "cubench-%s", member_text(worker->facts, "uuid"));
    const int turn = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (bind(turn, (const struct sockaddr *)&address, sizeof address) != 0 && errno == EADDRINUSE) {
        close(turn);
        return false;
    }
    worker->turn = turn;
    send_start(worker);
    return true;
}

bool worker_device(Worker *worker, Run *run, Device *device, GError **error)
{
    if (!ready(worker, error))
        return false;
    const json_t *facts = worker->facts;
#define TEXT(field) .field = run_text(run, member_text(facts, #field))
#define INTEGER(field) .field = member_integer(facts, #field)
#define REAL(field) .field = member_real(facts, #field)
    *device = (Device){
        TEXT(name),
        TEXT(uuid),
        TEXT(pci_bus_id),
        TEXT(cuda),
        TEXT(cupti),
        INTEGER(cc),
        INTEGER(sm_count),
        INTEGER(max_threads),
        INTEGER(shared_bytes),
        INTEGER(l2_bytes),
        INTEGER(memory_bytes),
        REAL(sm_clock_hz),
        REAL(memory_clock_hz),
        REAL(peak_bytes),
        REAL(peak_fp32_flops),
        REAL(peak_fp64_flops),
        .tick_ns = NAN,
    };
    return true;
}

bool worker_give_blobs(Worker *worker, GHashTable *blobs, GError **error)
{
    if (!ready(worker, error))
        return false;
    g_autoptr(GHashTable) held = g_steal_pointer(&worker->blobs);
    worker->blobs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    worker->opened++;
    GHashTableIter iterator;
    char *hash = NULL;
    GBytes *bytes = NULL;
    g_hash_table_iter_init(&iterator, blobs);
    while (g_hash_table_iter_next(&iterator, (gpointer *)&hash, (gpointer *)&bytes)) {
        json_auto_t *request = json_pack("{ss ss}", "request", "blob", "hash", hash);
        // If the worker has gone, the next answer says why.
        if (!g_hash_table_contains(held, hash))
            channel_send(worker->channel, request, bytes);
        g_hash_table_add(worker->blobs, g_strdup(hash));
    }
    return true;
}

json_t *worker_ask_text(Worker *worker, const GString *request, const GArray *timeouts_s, GError **error)
{
    if (!ready(worker, error))
        return NULL;
    channel_send_text(worker->channel, request, NULL);
    return receive(worker, timeouts_s, error);
}

json_t *worker_ask(Worker *worker, json_t *request, const GArray *timeouts_s, GError **error)
{
    g_autoptr(GString) text = message_text(request);
    json_decref(request);
    return worker_ask_text(worker, text, timeouts_s, error);
}

uint64_t worker_fault_mark(const Worker *worker)
{
    return worker->fault_mark;
}
