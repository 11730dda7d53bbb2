#include "question.h"

#include <stdlib.h>

sl_format question_format(const question_choices *chosen)
{
    return chosen->json ? SL_FORMAT_JSON : SL_FORMAT_TEXT;
}

void question_free(question_choices *chosen)
{
    free_words(chosen->map);
}

void free_words(char **list)
{
    for (char **word = list; word && *word; word++)
        free(*word);
    free(list);
}
