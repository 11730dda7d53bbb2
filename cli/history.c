#include "question.h"

#include <strings.h>

static bool answer(sl_trace *trace, const void *options, sl_format format, sl_destination to,
                   sl_error *error)
{
    sl_history *history = sl_history_make(trace, options, error);
    bool done = history && sl_write_history(history, format, to, error);
    sl_history_free(history);
    return done;
}

static int take_occurrence(const command *self, const char *text, uint64_t *nth)
{
    if (text && strcasecmp(text, "last") == 0)
        *nth = SL_LAST_OCCURRENCE;
    else if (text && (!sl_parse_number(text, nth) || !*nth || *nth > INT64_MAX))
        return usage_error(self, "--nth needs a whole number above 0, or last, not '%s'", text);
    return PROCEED;
}

static int run(const command *self, int argc, const char **argv)
{
    question_choices chosen = {0};
    char *before = NULL;
    char *nth = NULL;
    int instructions = 0;
    /* clang-format off */
    struct poptOption own[] = {
        {"before", 0, POPT_ARG_STRING, &before, GIVEN_ONCE, "end (the default), exception, fault, a marker, a symbol, FILE:LINE or an address", "POINT"},
        {"nth", 0, POPT_ARG_STRING, &nth, 0, "which occurrence of it; by default the first", "K|last"},
        {"instructions", 0, POPT_ARG_NONE, &instructions, 0, "each instruction, with its disassembly", NULL},
        QUESTION_OPTIONS(chosen, "count", "how many events; by default 30")};
    /* clang-format on */
    capture_request request;
    int status = request_parse(&request, self, argc, argv, own);
    sl_history_options options = {.size = sizeof options,
                                  .before = before,
                                  .instructions = instructions,
                                  .maps = WORDS(chosen.map),
                                  .map_count = count_words(WORDS(chosen.map))};
    if (status == PROCEED)
        status = take_occurrence(self, nth, &options.nth);
    uint64_t count = 0;
    if (status == PROCEED)
        status = take_positive(self, "-n", chosen.rows, &count);
    options.count = count < SIZE_MAX ? (size_t)count : SIZE_MAX;
    if (status == PROCEED)
        status = request_ask(&request, self, answer, &options, question_format(&chosen));
    request_free(&request);
    question_free(&chosen);
    return status;
}

const command history_command = {
    .name = "history",
    .summary = "Show what led to the end, an exception, a marker, a function or an address",
    .usage = "sightline history CAPTURE... [--before POINT] [--nth K|last] [-n N] [OPTION...]",
    .examples = "  sightline history locked-up\n"
                "  sightline history my-capture --before fault --instructions -n 100\n"
                "  sightline history my-capture --before Packet_Dropped --nth 3\n"
                "  sightline history my-capture --before main.c:42 --nth last\n"
                "  sightline history my-capture --before write:0x8000_1000\n",
    .run = run,
};
