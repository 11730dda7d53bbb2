#include "setup_request.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *from_environment(const char *name)
{
    const char *value = getenv(name);
    return value && value[0] ? value : NULL;
}

static int add_image(setup_request *request, const command *self, char *text, bool is_elf)
{
    sl_image *image = &request->images[request->image_count++];
    int status = take_image(self, "--image", text, is_elf, image);
    if (is_elf)
        request->elves[request->options.image_count++] = *image;
    return status;
}

static int take_value(setup_request *request, const command *self, int option, char *text)
{
    sl_plan_options *options = &request->options;
    uint64_t pid = 0;
    switch (option) {
    case SETUP_CONFIG:
    case SETUP_SET:
        request->settings[options->settings_count++] = (sl_settings){text, option == SETUP_CONFIG};
        break;
    case SETUP_ELF:
    case SETUP_IMAGE:
        return add_image(request, self, text, option == SETUP_ELF);
    case SETUP_PID:
        if (!sl_parse_number(text, &pid) || pid > UINT32_MAX)
            return usage_error(self, "--pid needs a process ID, not '%s'", text);
        if (options->has_pid)
            return usage_error(self, "give --pid once");
        options->has_pid = true;
        options->pid = (uint32_t)pid;
        break;
    case SETUP_MARKERS:
    case SETUP_RAMDUMP:
        if (request->values[option].count > 1)
            return usage_error(self, "give --%s once",
                               option == SETUP_MARKERS ? "markers" : "ramdump");
        break;
    case SETUP_PLATFORM:
        request->platform = text;
        break;
    case SETUP_TARGET:
        request->target.name = text;
        break;
    case SETUP_ROM:
        request->target.has_rom_address = true;
        if (!sl_parse_number(text, &request->target.rom_address) ||
            request->target.rom_address % 4096)
            return usage_error(self, "--rom needs an address, a multiple of 4 KiB, not '%s'", text);
        break;
    case SETUP_OUTPUT:
        request->to.path = strcmp(text, "-") == 0 ? NULL : text;
        break;
    default:
        break;
    }
    return PROCEED;
}

/* The words that are no options, if they are just those after a --. */
static const char **find_program(const setup_request *request, const command *self,
                                 poptContext context)
{
    const char **words = poptGetArgs(context);
    int count = (int)count_words(words);
    return count && strstr(self->usage, "PROGRAM") &&
                   strcmp(request->argv[request->argc - count - 1], "--") == 0
               ? words
               : NULL;
}

static int parse(setup_request *request, const command *self, poptContext context,
                 const struct poptOption *table)
{
    poptSetOtherOptionHelp(context, self->usage);
    int option;
    while ((option = poptGetNextOpt(context)) > 0) {
        if (option == SETUP_HELP)
            return print_command_help(self, context);
        request->is_given[option] = true;
        char *text = option < SETUP_JSON ? poptGetOptArg(context) : NULL;
        if (!text)
            continue;
        value_list *list = &request->values[option];
        list->items[list->count++] = text;
        int status = take_value(request, self, option, text);
        if (status != PROCEED)
            return status;
    }
    const struct poptOption groups[] = {{.arg = (void *)table}, POPT_TABLEEND};
    if (option < -1)
        return refuse_bad_option(self, context, option, groups);
    request->program = find_program(request, self, context);
    if (poptPeekArg(context) && self == &doctor_command)
        return usage_error(self, "give a capture, or a live target and its options, not both");
    if (poptPeekArg(context) && !request->program && strchr(poptPeekArg(context), '='))
        return usage_error(
            self,
            "unexpected '%s'; each setting follows a --set of its own, in quotes if it has spaces",
            poptPeekArg(context));
    if (poptPeekArg(context) && !request->program)
        return usage_error(self,
                           "unexpected '%s'; a file follows an option, such as -c or --platform%s",
                           poptPeekArg(context),
                           strstr(self->usage, "PROGRAM") ? ", and a program follows --" : "");
    return PROCEED;
}

const char *last_value(const setup_request *request, int option)
{
    const value_list *list = &request->values[option];
    return list->count ? list->items[list->count - 1] : NULL;
}

static void describe_target(setup_request *request)
{
    sl_target_options *target = &request->target;
    target->root = from_environment("SIGHTLINE_ROOT");
    target->memory_device = last_value(request, SETUP_MEM_FILE);
    target->allows_unverified = request->is_given[SETUP_ALLOW_UNVERIFIED];
    target->board_options = request->values[SETUP_BOARD].items;
    target->board_option_count = request->values[SETUP_BOARD].count;
    target->buses = request->values[SETUP_BUS].items;
    target->bus_count = request->values[SETUP_BUS].count;
}

/* No list can be longer than the command line. */
static bool allocate(setup_request *request, size_t most)
{
    request->options.settings = request->settings = calloc(most, sizeof *request->settings);
    request->options.images = request->elves = calloc(most, sizeof *request->elves);
    request->images = calloc(most, sizeof *request->images);
    bool has_all = request->settings && request->elves && request->images;
    for (int i = 0; i < SETUP_JSON; i++)
        has_all &= (request->values[i].items = calloc(most, sizeof(char *))) != NULL;
    return has_all;
}

static void release(setup_request *request)
{
    for (int i = 0; i < SETUP_JSON; i++) {
        for (size_t j = 0; j < request->values[i].count; j++)
            free((char *)request->values[i].items[j]);
        free(request->values[i].items);
    }
    free(request->images);
    free(request->elves);
    free(request->settings);
}

int setup_request_run(const command *self, int argc, const char **argv,
                      const struct poptOption *table,
                      int (*act)(const command *, const setup_request *))
{
    setup_request request = {
        .options.size = sizeof request.options,
        .platform = from_environment("SIGHTLINE_PLATFORM"),
        .target = {.size = sizeof request.target, .name = from_environment("SIGHTLINE_TARGET")},
        .to.fd = STDOUT_FILENO,
        .argc = argc,
        .argv = argv};
    poptContext context = new_context(argc, argv, table, 0);
    int status = allocate(&request, (size_t)argc) && context ? parse(&request, self, context, table)
                                                             : report_no_memory();
    if (status == PROCEED) {
        describe_target(&request);
        status = act(self, &request);
    }
    release(&request);
    poptFreeContext(context);
    return status;
}

static sl_platform *with_warnings(sl_platform *platform, size_t *warnings)
{
    for (size_t i = 0; platform && sl_platform_warning_at(platform, i); i++)
        print_remark(warnings, sl_platform_warning_at(platform, i), true);
    return platform;
}

bool is_on_sysfs(const setup_request *request)
{
    return request->target.name && strcmp(request->target.name, "sysfs") == 0;
}

sl_platform *discover_platform(const setup_request *request, size_t *warnings, sl_error *error)
{
    sl_platform *given = NULL;
    *warnings = 0;
    if ((request->platform || !is_on_sysfs(request)) &&
        !(given = with_warnings(sl_platform_open(request->platform, error), warnings)))
        return NULL;
    sl_platform *found = sl_platform_discover(&request->target, given, error);
    sl_platform_close(given);
    return with_warnings(found, warnings);
}

sl_platform *open_platform(const setup_request *request, size_t *warnings, sl_error *error)
{
    *warnings = 0;
    return is_on_sysfs(request)
               ? discover_platform(request, warnings, error)
               : with_warnings(sl_platform_open(request->platform, error), warnings);
}

static int print_problems(const sl_plan *plan)
{
    for (size_t i = 0; sl_plan_problem_at(plan, i); i++)
        fprintf(stderr, "sightline: %s\n", sl_plan_problem_at(plan, i));
    return EXIT_FAILED;
}

int run_with_plan(const command *self, const setup_request *request, const sl_plan_options *options,
                  int (*act)(const command *, const setup_request *, sl_plan *, size_t warnings))
{
    if (!options->settings_count)
        return usage_error(self, "%s needs settings: -c FILE, or --set BLOCK.NAME=VALUE",
                           self->name);
    sl_error error;
    if (!sl_check_target(&request->target, &error))
        return report_error(self, &error);
    size_t warnings;
    sl_platform *platform = open_platform(request, &warnings, &error);
    sl_plan *plan = platform ? sl_plan_make(platform, options, &error) : NULL;
    int status = !plan                         ? report_error(self, &error)
                 : sl_plan_problem_at(plan, 0) ? print_problems(plan)
                                               : act(self, request, plan, warnings);
    sl_plan_free(plan);
    sl_platform_close(platform);
    return status;
}
