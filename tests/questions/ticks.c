/* Work under a timer interrupt. Each FAULT changes one thing. */
#include "board.h"
#include "markers.h"

enum { NONE, SLOW_HANDLER, LOCK_UP };

volatile uint32_t ticks, total, never;
/* This is data, so that the code is the same whatever the fault. */
volatile uint32_t fault = FAULT;

NOINLINE static void on_tick(void)
{
    uint32_t turns = ++ticks == 3 && fault == SLOW_HANDLER ? 100 : 1;
    while (turns--)
        total += turns; /* slow */
}

NOINLINE static void even(void)
{
    total += 2;
}

NOINLINE static void odd(void)
{
    total += 1; /* odd */
}

NOINLINE static void wait_for_ever(void)
{
    while (!never) /* spin */
        continue;
}

NOINLINE static void step(uint32_t i)
{
    if (i % 2)
        odd();
    else
        even();
    total++;
}

int main(void)
{
    board_start_timer(5000, on_tick);
    for (uint32_t i = 0; i < 64; i++) {
        mark(Begin);
        step(i);
        mark(Done);
    }
    if (fault == LOCK_UP)
        wait_for_ever(); /* caller */
    board_stop_timer();
    return 0;
}
