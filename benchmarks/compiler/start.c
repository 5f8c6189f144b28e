/* Start-up code for gcc's programs: under Linux on RISC-V, and on the bare board of armv6m. */
int main(void);

#ifdef __riscv
__asm__(".globl _start\n_start: .option push\n.option norelax\nla gp, __global_pointer$\n.option pop\n"
        "call main\nli a7, 93\necall");
#else
void _start(void) { *(volatile int *)0x40000004 = main(); }
#endif
