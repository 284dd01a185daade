/* Counts the calls to each kernel, and prints the counts at exit. For x86-64.
 *
 * `cmake/run cross` defines KERNELS as "KERNEL(a) KERNEL(b)" and links with --wrap for each, which
 * sends the library's calls to a stub. The stub is in assembly so that it serves any signature. */
#include <stdio.h>

#ifndef KERNELS
#define KERNELS
#endif

#define KERNEL(name)                                                                               \
    unsigned calls_to_##name;                                                                      \
    __asm__(".text\n"                                                                              \
            ".globl __wrap_" #name "\n"                                                            \
            "__wrap_" #name ":\n"                                                                  \
            "lock incl calls_to_" #name "(%rip)\n"                                                 \
            "jmp __real_" #name);
KERNELS
#undef KERNEL

__attribute__((destructor)) static void print_calls(void) {
#define KERNEL(name) printf("%u calls to %s\n", calls_to_##name, #name);
    KERNELS
}
