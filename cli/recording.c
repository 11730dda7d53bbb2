#include "recording.h"

#include <stdlib.h>
#include <string.h>

/* Without the capture's own name, so that two recordings of one run are the same. */
static const char **copy_command_line(const setup_request *request)
{
    const char **words = calloc((size_t)request->argc + 2, sizeof *words);
    if (!words)
        return NULL;
    size_t count = 0;
    words[count++] = "sightline";
    bool in_options = true;
    for (int i = 0; i < request->argc; i++) {
        const char *word = request->argv[i];
        in_options = in_options && strcmp(word, "--") != 0;
        if (in_options && (strcmp(word, "-o") == 0 || strcmp(word, "--output") == 0))
            i++;
        else if (!in_options || (strncmp(word, "-o", 2) != 0 && strncmp(word, "--output=", 9) != 0))
            words[count++] = word;
    }
    return words;
}

int save_capture(const command *self, const setup_request *request, sl_record_options options,
                 const sl_plan *plan, const sl_platform *platform, size_t warnings)
{
    int status =
        take_positive(self, "--clock-hz", last_value(request, SETUP_CLOCK_HZ), &options.clock_hz);
    if (status != PROCEED)
        return status;
    const char **command_line = copy_command_line(request);
    options.size = sizeof options;
    options.target = &request->target;
    options.path = request->to.path;
    options.listener = (sl_listener){print_remark, wants_stop, &warnings};
    options.images = request->images;
    options.image_count = request->image_count;
    options.markers = last_value(request, SETUP_MARKERS);
    options.descriptions = request->values[SETUP_DESCRIPTION].items;
    options.description_count = request->values[SETUP_DESCRIPTION].count;
    options.note = last_value(request, SETUP_NOTE);
    options.command_line = command_line;
    options.command_line_count = count_words(command_line);
    options.pid = request->options.pid;
    defer_signals();
    sl_error error;
    bool done = plan ? sl_record_trace(plan, &options, &error)
                     : sl_collect_trace(platform, &options, &error);
    free(command_line);
    if (!done)
        return report_error(self, &error);
    return request->is_given[SETUP_STRICT] && warnings ? EXIT_WARNED : EXIT_DONE;
}
