/* A histogram for each of the longest durations of each kind. */
#include "output/answers/question.h"
#include "output/report/sections.h"

enum { WIDTH = 540, LABEL_WIDTH = 190, COUNT_WIDTH = 60, ROW_HEIGHT = 15, TOP = 16 };
enum { MOST_OF_A_KIND = 4 };

static void put_bar(sl_text *page, const sl_axis *x, const sl_bin *bar, long y)
{
    sl_text label = {0};
    sl_put_amount(&label, bar->values, SL_UNIT_NONE);
    sl_svg_label(page, LABEL_WIDTH - 6, (double)y + 11, "end", sl_text_string(&label),
                 LABEL_WIDTH - 6);
    long width = SL_MAX(2, (long)sl_axis_at(x, (double)bar->count) - LABEL_WIDTH);
    if (bar->count) {
        sl_put_format(page,
                      "<rect x=\"%d\" y=\"%ld\" width=\"%ld\" height=\"%d\" style=\"--h:212\"/>",
                      LABEL_WIDTH, y + 1, width, ROW_HEIGHT - 2);
        label.size = 0;
        sl_put_thousands(&label, bar->count);
        sl_svg_label(page, (double)(LABEL_WIDTH + width + 4), (double)y + 11, "start",
                     sl_text_string(&label), WIDTH);
    }
    sl_text_free(&label);
}

static void put_bars(sl_text *page, const sl_spread *spread)
{
    uint64_t most = 0;
    for (size_t i = 0; i < spread->bar_count; i++)
        most = SL_MAX(most, spread->bars[i].count);
    sl_axis x =
        sl_axis_of("Cases", SL_QUANTITY_COUNT, (double)most, LABEL_WIDTH, WIDTH - COUNT_WIDTH);
    unsigned bottom = TOP + (unsigned)spread->bar_count * ROW_HEIGHT;
    sl_svg_open(page, WIDTH, bottom + SL_X_AXIS_HEIGHT, "Histogram");
    sl_svg_x_axis(page, &x, TOP, bottom);
    sl_put_format(page, "<text x=\"%d\" y=\"11\" text-anchor=\"end\">%s (%s)</text>",
                  LABEL_WIDTH - 6, spread->is_bounded ? "At most" : "Duration",
                  sl_unit_name(spread->unit));
    for (size_t i = 0; i < spread->bar_count; i++)
        put_bar(page, &x, &spread->bars[i], TOP + (long)i * ROW_HEIGHT);
    sl_put(page, "</svg>");
}

static void put_measure(sl_text *page, const sl_measure *measure)
{
    const sl_spread *spread = measure->best;
    sl_put_format(page, "<div><h3>%s ", sl_measure_kind_name(measure->kind));
    sl_html_name(page, measure->name);
    sl_put(page, "</h3>");
    sl_text words = {0};
    sl_put_counted(&words, spread->count, "case");
    sl_put(&words, spread->is_approximate ? ", approximate; median " : "; median ");
    sl_put_amount(&words, spread->median, spread->unit);
    sl_put(&words, ", worst ");
    sl_put_amount(&words, spread->max, spread->unit);
    sl_put_at(&words, &spread->worst->start);
    sl_html_element_from(page, "p", &words);
    put_bars(page, spread);
    sl_put(page, "</div>\n");
}

void sl_put_histograms(sl_text *page, const sl_latency *latency)
{
    size_t shown = 0;
    size_t hidden = 0;
    size_t of_kind[SL_MEASURE_FUNCTION + 1] = {0};
    const sl_measure *measure;
    sl_put(page, "<div class=\"pair\">\n");
    for (size_t i = 0; (measure = sl_measure_at(latency, i)); i++) {
        if (!measure->best)
            continue;
        bool is_only = i == 0 && !sl_measure_at(latency, 1);
        if ((measure->best->count > 1 || is_only) && of_kind[measure->kind]++ < MOST_OF_A_KIND) {
            put_measure(page, measure);
            shown++;
        } else {
            hidden++;
        }
    }
    sl_put(page, "</div>\n");
    if (hidden)
        sl_put_format(page,
                      "<p>%zu %s shorter, or happened once; <code>sightline latency</code> "
                      "lists them.</p>\n",
                      hidden, shown ? "more are" : "are");
    else if (!shown)
        sl_put(page, "<p>No call, handler, pair of markers or bus request is traced from its start "
                     "to its end.</p>\n");
}
