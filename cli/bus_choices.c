#include "bus_choices.h"

static bool take_time(const command *self, const char *name, const char *text, sl_position *time)
{
    sl_error error;
    if (!text ||
        (sl_parse_position(text, time, &error) && time->unit <= SL_UNIT_TICKS && time->value))
        return true;
    usage_error(self, "%s needs a time above 0, such as 500ns, 2us or 40ticks, not '%s'", name,
                text);
    return false;
}

int take_bus_choices(const command *self, const bus_choices *chosen, char **map,
                     sl_bus_options *options)
{
    *options = (sl_bus_options){.size = sizeof *options,
                                .who = chosen->who,
                                .forbidden = WORDS(chosen->forbidden),
                                .forbidden_count = count_words(WORDS(chosen->forbidden)),
                                .memory = WORDS(chosen->memory),
                                .memory_count = count_words(WORDS(chosen->memory)),
                                .cacheable = WORDS(chosen->cacheable),
                                .cacheable_count = count_words(WORDS(chosen->cacheable)),
                                .maps = WORDS(map),
                                .map_count = count_words(WORDS(map))};
    bool is_sound = take_time(self, "--slow", chosen->slow, &options->slow) &&
                    take_time(self, "--window", chosen->window, &options->window) &&
                    take_time(self, "--skew", chosen->skew, &options->skew);
    return is_sound ? PROCEED : EXIT_USAGE;
}

void bus_choices_free(bus_choices *chosen)
{
    free_words(chosen->forbidden);
    free_words(chosen->memory);
    free_words(chosen->cacheable);
}
