#include "request.h"

#include <stdlib.h>
#include <string.h>

enum {
    ELF = 1,
    IMAGE,
    SOURCE_MAP,
    SYMFS,
    MARKERS,
    PROTOCOL,
    FRAMING,
    ID,
    REG,
    CORE,
    WRAP_AT,
    CLOCK_HZ,
    SOURCE,
    FROM,
    TO,
    ADDRESS,
    MASTER,
    DIRECTION,
    DESCRIPTION,
    THREADS,
    OUTPUT,
    PROGRESS,
    STRICT,
    HELP,
    FIRST_OWN
};

/* clang-format off */
static const struct poptOption code_options[] = {
    {"elf", 0, POPT_ARG_STRING, NULL, ELF, "code, symbols and lines, moved by BIAS; may be repeated", "FILE[@BIAS]"},
    {"image", 0, POPT_ARG_STRING, NULL, IMAGE, "raw code at an address; may be repeated", "FILE@ADDRESS"},
    {"clock-hz", 0, POPT_ARG_STRING, NULL, CLOCK_HZ, "the frequency of the timestamps", "N"},
    POPT_TABLEEND};

static const struct poptOption name_options[] = {
    {"symfs", 0, POPT_ARG_STRING, NULL, SYMFS, "the root of the files that a perf.data names", "DIR"},
    {"source-map", 0, POPT_ARG_STRING, NULL, SOURCE_MAP, "show source paths under OLD as under NEW", "OLD=NEW"},
    {"markers", 0, POPT_ARG_STRING, NULL, MARKERS, "names for STM and ITM values and channels", "FILE"},
    POPT_TABLEEND};

static const struct poptOption raw_options[] = {
    {"protocol", 0, POPT_ARG_STRING, NULL, PROTOCOL, "etm3, ptm, etm4, ete, stm or itm", "NAME"},
    {"description", 'a', POPT_ARG_STRING, NULL, DESCRIPTION, "a monitor's message format, also for a capture: a file, dddi, pxdi, noc, riscv-ntrace or hisi-ptt", "FILE|NAME"},
    {"framing", 0, POPT_ARG_STRING, NULL, FRAMING, "none, frames, tpiu or dstream; with --id, frames", "NAME"},
    {"id", 0, POPT_ARG_STRING, NULL, ID, "a trace ID to decode; may be repeated", "N"},
    {"reg", 0, POPT_ARG_STRING, NULL, REG, "a register of the trace unit; may be repeated", "NAME=VALUE"},
    {"core", 0, POPT_ARG_STRING, NULL, CORE, "the core's type, such as Cortex-M3", "NAME"},
    {"wrap-at", 0, POPT_ARG_STRING, NULL, WRAP_AT, "where a circular buffer's oldest byte is", "OFFSET"},
    POPT_TABLEEND};

static const struct poptOption selection_options[] = {
    {"source", 0, POPT_ARG_STRING, NULL, SOURCE, "only this source or core; may be repeated", "NAME|ID"},
    {"from", 0, POPT_ARG_STRING, NULL, FROM, "start here: a number with ns, us, ms, s, ticks, cycles or insns", "WHEN"},
    {"to", 0, POPT_ARG_STRING, NULL, TO, "end here", "WHEN"},
    POPT_TABLEEND};

static const struct poptOption transfer_options[] = {
    {"address", 0, POPT_ARG_STRING, NULL, ADDRESS, "only what touches an address, START..END, START+SIZE or a symbol", "RANGE"},
    {"master", 0, POPT_ARG_STRING, NULL, MASTER, "only this bus or STM master; may be repeated", "ID|NAME"},
    {"direction", 0, POPT_ARG_STRING, NULL, DIRECTION, "only transfers of this direction", "read|write"},
    POPT_TABLEEND};

static const struct poptOption file_option[] = {
    {"output", 'o', POPT_ARG_STRING, NULL, OUTPUT, "write this file, whole or not at all", "FILE"},
    POPT_TABLEEND};

static const struct poptOption folder_option[] = {
    {"output", 'o', POPT_ARG_STRING, NULL, OUTPUT, "the snapshot to make: a new folder", "DIR"},
    POPT_TABLEEND};

static const struct poptOption running_options[] = {
    {"threads", 0, POPT_ARG_STRING, NULL, THREADS, "by default one for each processor, up to 8", "N"},
    {"progress", 'p', POPT_ARG_NONE, NULL, PROGRESS, "show progress on stderr", NULL},
    {"strict", 0, POPT_ARG_NONE, NULL, STRICT, "exit with status 3 if there is a warning", NULL},
    {"help", 'h', POPT_ARG_NONE, NULL, HELP, "show this help", NULL},
    POPT_TABLEEND};
/* clang-format on */

static int take_source_map(capture_request *request, const command *self, char *text)
{
    char *equals = strchr(text, '=');
    if (!equals || equals == text)
        return usage_error(self, "--source-map needs OLD=NEW, not '%s'", text);
    *equals = '\0';
    request->source_maps[request->options.source_map_count++] = (sl_source_map){text, equals + 1};
    return PROCEED;
}

static int take_position(const command *self, const char *name, const char *text,
                         sl_position *position)
{
    sl_error error;
    return sl_parse_position(text, position, &error)
               ? PROCEED
               : usage_error(self, "%s: %s", name, error.message);
}

static int take_direction(const command *self, const char *text, sl_access *direction)
{
    static const choice directions[] = {{"read", SL_ACCESS_READ}, {"write", SL_ACCESS_WRITE}, {0}};
    int value = SL_ACCESS_UNKNOWN;
    int status = take_choice(self, "--direction", text, directions, &value);
    *direction = (sl_access)value;
    return status;
}

static int take_raw_value(capture_request *request, const command *self, int option, char *text)
{
    sl_raw_options *raw = &request->options.raw;
    uint64_t number = 0;
    if ((option == ID || option == WRAP_AT) &&
        take_number(self, option == ID ? "--id" : "--wrap-at", text, &number) != PROCEED)
        return EXIT_USAGE;
    if (option == PROTOCOL)
        raw->protocol = text;
    else if (option == FRAMING)
        raw->framing = text;
    else if (option == CORE)
        raw->core = text;
    else if (option == WRAP_AT)
        raw->wrap_at = number;
    else if (option == REG)
        request->registers[raw->register_count++] = text;
    else if (number > 0x7F)
        return usage_error(self, "a trace ID has 7 bits, and %s has more", text);
    else
        request->ids[raw->id_count++] = (unsigned)number;
    return PROCEED;
}

static int take_once(const command *self, const char *name, const char *text, const char **value)
{
    if (*value)
        return usage_error(self, "give --%s once", name);
    *value = text;
    return PROCEED;
}

static int take_value(capture_request *request, const command *self, int option, char *text)
{
    sl_options *options = &request->options;
    switch (option) {
    case ELF:
    case IMAGE:
        return take_image(self, "--image", text, option == ELF,
                          &request->images[options->image_count++]);
    case SOURCE_MAP:
        return take_source_map(request, self, text);
    case SYMFS:
        return take_once(self, "symfs", text, &options->symfs);
    case MARKERS:
        return take_once(self, "markers", text, &options->markers);
    case CLOCK_HZ:
        return take_positive(self, "--clock-hz", text, &options->clock_hz);
    case FROM:
        return take_position(self, "--from", text, &options->from);
    case TO:
        return take_position(self, "--to", text, &options->to);
    case THREADS: {
        uint64_t threads = 0;
        int status = take_positive(self, "--threads", text, &threads);
        options->threads = threads > UINT16_MAX ? UINT16_MAX : (unsigned)threads;
        return status;
    }
    case SOURCE:
        request->sources[options->source_count++] = text;
        return PROCEED;
    case ADDRESS:
        return take_once(self, "address", text, &options->addresses);
    case MASTER:
        request->masters[options->master_count++] = text;
        return PROCEED;
    case DIRECTION:
        return take_direction(self, text, &options->direction);
    case DESCRIPTION:
        request->descriptions[options->description_count++] = text;
        return PROCEED;
    case OUTPUT:
        request->output = strcmp(text, "-") == 0 ? NULL : text;
        return PROCEED;
    default:
        return take_raw_value(request, self, option, text);
    }
}

static int take_option(capture_request *request, const command *self, int option)
{
    if (option == HELP)
        return print_command_help(self, request->context);
    request->shows_progress |= option == PROGRESS;
    request->is_strict |= option == STRICT;
    /* For an option without a value, popt gives that of the last one. */
    char *text = option < PROGRESS || option >= FIRST_OWN ? poptGetOptArg(request->context) : NULL;
    if (!text)
        return PROCEED;
    request->texts[request->text_count++] = text;
    if (option < FIRST_OWN)
        return take_value(request, self, option, text);
    const own_string *own = &request->own[option - FIRST_OWN];
    if (own->is_given_once)
        return take_once(self, own->name, text, (const char **)own->value);
    *own->value = text;
    return PROCEED;
}

/* Left to itself, popt would drop and leak the first of two values. */
static void take_over_strings(capture_request *request, struct poptOption *table)
{
    for (int i = 0; table && table[i].longName && i < MAX_OWN_OPTIONS; i++) {
        struct poptOption *option = &table[i];
        if (option->argInfo != POPT_ARG_STRING)
            continue;
        request->own[i] = (own_string){option->longName, option->arg, option->val == GIVEN_ONCE};
        option->arg = NULL;
        option->val = FIRST_OWN + i;
    }
}

static bool allocate(capture_request *request, size_t most)
{
    request->texts = calloc(most, sizeof *request->texts);
    request->options.images = request->images = calloc(most, sizeof *request->images);
    request->options.source_maps = request->source_maps =
        calloc(most, sizeof *request->source_maps);
    request->options.sources = request->sources = calloc(most, sizeof *request->sources);
    request->options.raw.ids = request->ids = calloc(most, sizeof *request->ids);
    request->options.raw.registers = request->registers = calloc(most, sizeof *request->registers);
    request->options.masters = request->masters = calloc(most, sizeof *request->masters);
    request->options.descriptions = request->descriptions =
        calloc(most, sizeof *request->descriptions);
    return request->context && request->masters && request->descriptions && request->texts &&
           request->images && request->source_maps && request->sources && request->ids &&
           request->registers;
}

static void choose_groups(struct poptOption *group, omission omits, struct poptOption *own)
{
    bool has_queries = omits != OMITS_QUERIES;
    const struct {
        const struct poptOption *table;
        const char *heading;
    } all[] = {
        {own, "Options:"},
        {code_options, "Code, names and time:"},
        {has_queries ? name_options : NULL, NULL},
        {raw_options, "A raw dump:"},
        {has_queries ? selection_options : NULL, "Selection:"},
        {omits ? NULL : transfer_options, NULL},
        {has_queries ? file_option : folder_option, "Running:"},
        {running_options, NULL},
    };
    for (size_t i = 0; i < sizeof all / sizeof all[0]; i++)
        if (all[i].table)
            *group++ = (struct poptOption){.argInfo = POPT_ARG_INCLUDE_TABLE,
                                           .arg = (void *)all[i].table,
                                           .descrip = all[i].heading};
}

int request_parse_options(capture_request *request, const command *self, int argc,
                          const char **argv, struct poptOption *own)
{
    *request = (capture_request){.options = {.size = sizeof request->options}};
    const struct poptOption *groups = request->groups;
    take_over_strings(request, own);
    choose_groups(request->groups, self->omits, own);
    request->context = new_context(argc, argv, groups, 0);
    if (!allocate(request, (size_t)argc))
        return report_no_memory();
    poptSetOtherOptionHelp(request->context, self->usage);
    int option;
    while ((option = poptGetNextOpt(request->context)) > 0) {
        int status = take_option(request, self, option);
        if (status != PROCEED)
            return status;
    }
    if (option < -1)
        return refuse_bad_option(self, request->context, option, groups);
    request->options.captures = poptGetArgs(request->context);
    request->options.capture_count = count_words(request->options.captures);
    return PROCEED;
}

int request_parse(capture_request *request, const command *self, int argc, const char **argv,
                  struct poptOption *own)
{
    int status = request_parse_options(request, self, argc, argv, own);
    if (status == PROCEED && !request->options.capture_count)
        return usage_error(self, "%s needs a capture, such as a snapshot folder", self->name);
    return status;
}

void request_free(capture_request *request)
{
    for (size_t i = 0; i < request->text_count; i++)
        free(request->texts[i]);
    free(request->texts);
    free(request->images);
    free(request->source_maps);
    free(request->sources);
    free(request->ids);
    free(request->masters);
    free(request->descriptions);
    free(request->registers);
    poptFreeContext(request->context);
}
