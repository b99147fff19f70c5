/* PRC_EMBED(name, path) defines `const char name[]` as a file's bytes and a terminator. The path
 * starts where the compiler runs. */
#ifndef PRC_EMBED_H
#define PRC_EMBED_H

#if defined __APPLE__
#define PRC_EMBED_START(name)                                                                      \
    ".pushsection __TEXT,__const\n.globl _" name "\n.private_extern _" name "\n_" name ":\n"
#define PRC_EMBED_END ".popsection\n"
#elif defined _WIN32
#define PRC_EMBED_START(name) ".section .rdata,\"dr\"\n.globl " name "\n" name ":\n"
#define PRC_EMBED_END ".text\n"
#elif defined __wasm__
#define PRC_EMBED_START(name)                                                                      \
    ".section .rodata,\"\",@\n.globl " name "\n.size " name ", 1f - " name "\n" name ":\n"
#define PRC_EMBED_END "1:\n.text\n"
#else
#define PRC_EMBED_START(name) ".pushsection .rodata\n.globl " name "\n.hidden " name "\n" name ":\n"
#define PRC_EMBED_END ".popsection\n"
#endif

#define PRC_EMBED(name, path)                                                                      \
    __asm__(PRC_EMBED_START(#name) ".incbin \"" path "\"\n.byte 0\n" PRC_EMBED_END)

#endif
