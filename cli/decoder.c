/* dddi.decoder and its like: `sightline decode` for one module, with the arguments that scripts
 * give those commands. */
#include "request.h"

#include <stdio.h>
#include <string.h>

typedef struct choices {
    char module[8];
    char description_option[16];
    char *input;
    char *output;
    char *description;
    int shows_progress;
    int ranges;
} choices;

static int take_files(capture_request *request, const command *self, choices *chosen)
{
    sl_options *options = &request->options;
    const char *const *next = options->captures;
    size_t left = options->capture_count;
    if (!chosen->input && !left)
        return usage_error(self, "%s needs an input: a dump or a capture", self->name);
    options->captures = chosen->input ? (const char *const *)&chosen->input : (left--, next++);
    options->capture_count = 1;
    if (left + (chosen->output != NULL) + (request->output != NULL) > 1)
        return usage_error(self, "%s takes one input and one output", self->name);
    const char *output = left ? *next : chosen->output;
    if (output && strcmp(output, "-") != 0)
        request->output = output;
    return PROCEED;
}

static int decode(capture_request *request, const command *self, choices *chosen)
{
    sl_options *options = &request->options;
    bool is_etm = strcmp(chosen->module, "etm") == 0;
    if (chosen->description)
        request->descriptions[options->description_count++] = chosen->description;
    if (options->description_count && (is_etm || strcmp(chosen->module, "stm") == 0)) {
        fprintf(stderr,
                "sightline: warning: Arm publishes this format, so %s is not read "
                "[unused-option]\n",
                options->descriptions[0]);
        options->description_count = 0;
    }
    options->module = chosen->module;
    options->detail = is_etm && !chosen->ranges ? SL_DETAIL_INSTRUCTIONS : SL_DETAIL_RANGES;
    request->shows_progress |= chosen->shows_progress;
    int status = take_files(request, self, chosen);
    return status == PROCEED ? request_run(request, self, sl_write_events, SL_FORMAT_TEXT) : status;
}

static int run(const command *self, int argc, const char **argv)
{
    choices chosen = {0};
    snprintf(chosen.module, sizeof chosen.module, "%.*s", (int)strcspn(self->name, "."),
             self->name);
    snprintf(chosen.description_option, sizeof chosen.description_option, "%s-desc", chosen.module);
    unsigned only_etm = strcmp(chosen.module, "etm") == 0 ? 0 : POPT_ARGFLAG_DOC_HIDDEN;
    /* clang-format off */
    struct poptOption own[] = {
        {"input-file", 0, POPT_ARG_STRING, &chosen.input, GIVEN_ONCE, "in place of INPUT", "FILE"},
        {"output-file", 0, POPT_ARG_STRING, &chosen.output, GIVEN_ONCE, "in place of OUTPUT; by default, standard output", "FILE"},
        {chosen.description_option, 0, POPT_ARG_STRING, &chosen.description, 0, "the same as -a", "FILE"},
        {"show-progress", 0, POPT_ARG_NONE, &chosen.shows_progress, 0, "the same as -p", NULL},
        {"ranges", 0, POPT_ARG_NONE | only_etm, &chosen.ranges, 0, "a line for each run of instructions, and not for each one", NULL},
        POPT_TABLEEND};
    /* clang-format on */
    capture_request request;
    int status = request_parse_options(&request, self, argc, argv, own);
    if (status == PROCEED)
        status = decode(&request, self, &chosen);
    request_free(&request);
    return status;
}

#define DECODER(module, what, example)                                                    \
    {                                                                                     \
        .name = module ".decoder", .summary = "List the " what " of a dump or a capture", \
        .usage = module ".decoder [OPTION...] INPUT [OUTPUT]",                            \
        .examples = "  " module ".decoder my-capture\n  " module ".decoder " example      \
                    " trace.bin trace.txt\n",                                             \
        .run = run                                                                        \
    }

const command *decoder_named(const char *path)
{
    static const command decoders[] = {DECODER("dddi", "DDR accesses", "-p -a my-dddi.xml"),
                                       DECODER("pxdi", "PCIe packets", "-p -a my-pxdi.xml"),
                                       DECODER("noc", "NoC packets", "-p -a my-noc.xml"),
                                       DECODER("stm", "STM writes", "--markers markers.h"),
                                       DECODER("etm", "instructions", "--elf firmware.elf")};
    const char *slash = strrchr(path, '/');
    for (size_t i = 0; i < sizeof decoders / sizeof decoders[0]; i++)
        if (strcmp(slash ? slash + 1 : path, decoders[i].name) == 0)
            return &decoders[i];
    return NULL;
}
