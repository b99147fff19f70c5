/* The process is ours, so the command can hold the BLAS more tightly than the library does. */
#ifndef CLI_BLAS_H
#define CLI_BLAS_H

/* Call it before any other thread starts. */
void cli_hold_blas(void);

#endif
