/* The command line of a command that reads captures. */
#ifndef SIGHTLINE_CLI_REQUEST_H
#define SIGHTLINE_CLI_REQUEST_H

#include "values.h"

/* The `val` of a command's own option that takes one value, where users might expect several. */
enum { GIVEN_ONCE = 1 };

enum { MAX_OWN_OPTIONS = 16 };

typedef struct own_string {
    const char *name;
    char **value;
    bool is_given_once;
} own_string;

typedef struct capture_request {
    sl_options options;
    const char *output; /* or NULL */
    const char *label;  /* of its warnings, where there is another trace; or NULL */
    int shows_progress;
    int is_strict;

    struct poptOption groups[9];
    own_string own[MAX_OWN_OPTIONS];
    poptContext context;
    char **texts; /* the options' values, which `options` points into */
    size_t text_count;
    sl_image *images;
    sl_source_map *source_maps;
    const char **sources;
    const char **masters;
    const char **descriptions;
    unsigned *ids;
    const char **registers;
} capture_request;

/* Reads the common options and the command's `own`, if any, whose strings last as long as the
 * request. Returns PROCEED or an exit status; free the request in either case. */
int request_parse(capture_request *request, const command *self, int argc, const char **argv,
                  struct poptOption *own);
/* The same, for a command that can do without a capture among its arguments. */
int request_parse_options(capture_request *request, const command *self, int argc,
                          const char **argv, struct poptOption *own);
void request_free(capture_request *request);

typedef bool (*trace_writer)(sl_trace *, sl_format, sl_destination, sl_error *);

/* Opens the trace, writes it, and reports. Returns the exit status. */
int request_run(capture_request *request, const command *self, trace_writer write,
                sl_format format);

/* The same, for a command whose writer needs options of its own, which are `question`. */
typedef bool (*answer_writer)(sl_trace *, const void *question, sl_format, sl_destination,
                              sl_error *);
int request_ask(capture_request *request, const command *self, answer_writer write,
                const void *question, sl_format format);

#endif
