#include "bench/cli/print/progress.h"

#include <math.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    BAR_WIDTH = 24,
    BAR_INTERVAL_US = G_USEC_PER_SEC / 10,
    LINE_INTERVAL_US = 15 * G_USEC_PER_SEC,
    ESTIMATE_AFTER_US = G_USEC_PER_SEC / 2, // Before that, the time left is a guess.
};

#define ERASE_LINE "\r\033[K"

static void append_duration(GString *line, double seconds)
{
    const long whole = lround(seconds);
    if (seconds < 10)
        g_string_append_printf(line, "%.1f s", seconds);
    else if (whole < 60)
        g_string_append_printf(line, "%ld s", whole);
    else if (whole < 3600)
        g_string_append_printf(line, "%ld min %ld s", whole / 60, whole % 60);
    else
        g_string_append_printf(line, "%ld h %ld min", whole / 3600, whole / 60 % 60);
}

static void append_bar(GString *line, size_t done, size_t total)
{
    g_string_append(line, " [");
    for (size_t cell = 0; cell < BAR_WIDTH; cell++)
        g_string_append_c(line, cell < done * BAR_WIDTH / total ? '#' : '-');
    g_string_append_c(line, ']');
}

static GString *describe(const Progress *progress, size_t done, size_t total, gint64 elapsed_us)
{
    const double elapsed_s = (double)elapsed_us / G_USEC_PER_SEC;
    GString *line = g_string_new(progress->stage);
    if (progress->terminal && done < total)
        append_bar(line, done, total);
    g_string_append_printf(line, " %zu/%zu", done, total);
    if (done >= total) {
        g_string_append(line, " in ");
        append_duration(line, elapsed_s);
    } else if (done > progress->done_at_start && elapsed_us >= ESTIMATE_AFTER_US) {
        g_string_append(line, ", ");
        append_duration(line, elapsed_s * (double)(total - done) / (double)(done - progress->done_at_start));
        g_string_append(line, " left");
    }
    return line;
}

// A line that wrapped could not be erased.
static void draw_bar(Progress *progress, GString *line)
{
    struct winsize size = {0};
    if (ioctl(fileno(progress->stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
        g_string_truncate(line, size.ws_col - 1U);
    fprintf(progress->stream, ERASE_LINE "%s", line->str);
    progress->bar_shown = true;
}

void progress_update(Progress *progress, const char *stage, size_t done, size_t total, gint64 now_us)
{
    if (!progress->stream || total == 0)
        return;
    const bool begins = g_strcmp0(stage, progress->stage) != 0;
    const bool ends = done >= total;
    if (begins) {
        progress->stage = g_intern_string(stage);
        progress->started_us = now_us;
        progress->done_at_start = done;
    } else if (!ends && now_us - progress->shown_us < (progress->terminal ? BAR_INTERVAL_US : LINE_INTERVAL_US)) {
        return;
    }
    progress->shown_us = now_us;

    g_autoptr(GString) line = describe(progress, done, total, now_us - progress->started_us);
    if (progress->terminal && !ends) {
        draw_bar(progress, line);
        return;
    }
    progress_clear(progress);
    // A stage that ends as it begins had nothing to wait for.
    if (!(begins && ends))
        fprintf(progress->stream, "%s\n", line->str);
    if (ends)
        progress->stage = NULL;
}

static void on_progress(Monitor *monitor, const char *stage, size_t done, size_t total)
{
    progress_update((Progress *)monitor, stage, done, total, g_get_monotonic_time());
}

Progress progress_init(bool quiet)
{
    return (Progress){
        .monitor.progress = on_progress,
        .stream = quiet ? NULL : stderr,
        .terminal = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0,
    };
}

void progress_clear(Progress *progress)
{
    if (progress->bar_shown)
        fputs(ERASE_LINE, progress->stream);
    progress->bar_shown = false;
}
