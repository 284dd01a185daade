/* The instruction that crashes in code from MinGW's GCC. Debian has patched its build of that
 * compiler never to emit one, so `cmake/run cross` plants this in every file, where nothing runs
 * it, and checks that Ashlar's flags have turned it into an unaligned move. */
__asm__(".text\nvmovapd %ymm0, (%rsp)");
