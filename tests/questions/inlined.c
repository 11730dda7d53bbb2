/* Lines that optimisation copies and merges. */
#include "board.h"

volatile uint32_t total;

static inline void clear(volatile uint32_t *place)
{
    *place = 0; /* body */
}

static NOINLINE void rest(void)
{
    total++;
}

static NOINLINE void twice(volatile uint32_t *place)
{
    clear(place);
    __asm__ volatile("isb"); /* between */
    clear(place);
} /* last */

int main(void)
{
    volatile uint32_t local;
    twice(&local);
#pragma unroll
    for (int i = 0; i < 3; i++)
        rest(); /* unrolled */
    return 0;
}
