/* A32 code that is first reached from the end of an IT block, while another core takes turns. */
#include "board.h"

volatile uint32_t stored;

/* Adds 200 to its result, and to `*place`. */
uint32_t count(volatile uint32_t *place);
__asm__(".text; .thumb; .thumb_func; count:\n"
        "adr r1, 1f; movs r2, #0; it eq; bxeq r1\n"
        ".arm; .balign 4; 1:\n"
        ".rept 200; add r2, r2, #1; ldr r3, [r0]; add r3, r3, #1; str r3, [r0]; .endr\n"
        "mov r0, r2; bx lr; .thumb");

static void spin(void)
{
    for (;;)
        __asm__ volatile("nop");
}

int main(void)
{
    board_start_core(1, spin);
    board_print_number(count(&stored));
    board_print(" ");
    board_print_number(stored);
    return 0;
}
