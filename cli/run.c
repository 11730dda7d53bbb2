/* Running a command on a trace: progress, warnings, interruption and the exit status. */
#include "progress.h"
#include "request.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* What a question did not find may lie in trace that could not be decoded. */
static bool may_explain(const sl_warning *warning, const sl_error *failure)
{
    return (strcmp(warning->code, "no-sync") == 0 || strcmp(warning->code, "image-missing") == 0 ||
            strcmp(warning->code, "image-mismatch") == 0) &&
           failure->kind != SL_ERROR_CANCELLED && !strstr(failure->message, warning->message);
}

/* `failure` may be NULL. */
static size_t print_warnings(const capture_request *request, const sl_trace *trace, size_t index,
                             const sl_error *failure)
{
    const char *label = request->label;
    for (const sl_warning *warning; (warning = sl_warning_at(trace, index)); index++)
        if (!failure || may_explain(warning, failure))
            fprintf(stderr, "sightline: warning: %s%s%s [%s]\n", label ? label : "",
                    label ? ": " : "", warning->message, warning->code);
    return index;
}

static int report_failure(const command *self, const sl_error *error)
{
    if (error->kind == SL_ERROR_CANCELLED)
        raise(deferred_signal());
    return report_error(self, error);
}

static bool write_plainly(sl_trace *trace, const void *writer, sl_format format, sl_destination to,
                          sl_error *error)
{
    return (*(const trace_writer *)writer)(trace, format, to, error);
}

int request_run(capture_request *request, const command *self, trace_writer write, sl_format format)
{
    return request_ask(request, self, write_plainly, &write, format);
}

int request_ask(capture_request *request, const command *self, answer_writer write,
                const void *question, sl_format format)
{
    bool is_listing = write == write_plainly && *(const trace_writer *)question == sl_write_events;
    /* Output in a pipe may be on its way to the same terminal. */
    bool output_is_elsewhere =
        request->output || lseek(STDOUT_FILENO, 0, SEEK_CUR) >= 0 || !is_listing;
    sl_options options = request->options;
    progress p;
    progress_begin(&p, &options, request->shows_progress, output_is_elsewhere);

    sl_error error;
    sl_trace *trace = sl_open(&options, &error);
    if (!trace)
        return report_failure(self, &error);
    size_t warnings = print_warnings(request, trace, 0, NULL);
    if (request->output)
        defer_signals();
    bool done =
        write(trace, question, format, (sl_destination){request->output, STDOUT_FILENO}, &error);
    done = done || error.kind == SL_ERROR_CLOSED;
    progress_end(&p);
    warnings = print_warnings(request, trace, warnings, done ? NULL : &error);
    sl_close(trace);
    if (!done)
        return report_failure(self, &error);
    return request->is_strict && warnings ? EXIT_WARNED : EXIT_DONE;
}
