#include "request.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef struct choices {
    char *format;
    int json;
    int packets;
    int instructions;
} choices;

static void note_misleading_name(const char *output)
{
    const char *ending = output ? strrchr(output, '.') : NULL;
    if (!ending)
        return;
    bool is_csv = strcasecmp(ending, ".csv") == 0;
    if (is_csv || strcasecmp(ending, ".json") == 0 || strcasecmp(ending, ".jsonl") == 0)
        fprintf(stderr, "sightline: note: the output is text, whatever its name; add --format %s\n",
                is_csv ? "csv" : "jsonl");
}

static int decode(capture_request *request, const command *self, const choices *chosen)
{
    static const choice formats[] = {
        {"text", SL_FORMAT_TEXT}, {"jsonl", SL_FORMAT_JSON}, {"csv", SL_FORMAT_CSV}, {0}};
    if (chosen->packets && chosen->instructions)
        return usage_error(self, "give --packets or --instructions, not both");
    request->options.detail = chosen->packets        ? SL_DETAIL_PACKETS
                              : chosen->instructions ? SL_DETAIL_INSTRUCTIONS
                                                     : SL_DETAIL_RANGES;
    sl_format format;
    int status = take_format(self, chosen->format, chosen->json, formats, &format);
    if (status == PROCEED && !chosen->format && !chosen->json)
        note_misleading_name(request->output);
    return status == PROCEED ? request_run(request, self, sl_write_events, format) : status;
}

static int run(const command *self, int argc, const char **argv)
{
    choices chosen = {0};
    /* clang-format off */
    struct poptOption own[] = {
        {"format", 0, POPT_ARG_STRING, &chosen.format, 0, "text (the default), jsonl or csv", "FORMAT"},
        {"json", 0, POPT_ARG_NONE, &chosen.json, 0, "short for --format jsonl", NULL},
        {"instructions", 0, POPT_ARG_NONE, &chosen.instructions, 0, "each instruction, with disassembly and source line", NULL},
        {"packets", 0, POPT_ARG_NONE, &chosen.packets, 0, "the trace's packets; needs no code", NULL},
        POPT_TABLEEND};
    /* clang-format on */
    capture_request request;
    int status = request_parse(&request, self, argc, argv, own);
    if (status == PROCEED)
        status = decode(&request, self, &chosen);
    request_free(&request);
    return status;
}

const command decode_command = {
    .name = "decode",
    .summary = "List code, markers and bus traffic, in time order",
    .usage = "sightline decode CAPTURE... [OPTION...]",
    .examples =
        "  sightline decode my-snapshot --elf vmlinux\n"
        "  sightline decode my-snapshot --source Core1 --from 2ms --to 2.1ms --instructions\n"
        "  sightline decode my-snapshot --format jsonl -o events.jsonl\n",
    .run = run,
};
