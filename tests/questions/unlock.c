/* A call that the faulty run leaves out, just before its end. */
#include "board.h"

#ifndef FAULT
#define FAULT 0
#endif

volatile uint32_t total;
volatile uint32_t fault = FAULT;

NOINLINE static void unlock(void)
{
    total++;
}

NOINLINE static void commit(void)
{
    total += 2;
}

int main(void)
{
    for (uint32_t i = 0; i < 200; i++)
        total += i;
    if (!fault)
        unlock();
    commit();
    return 0;
}
