static void SIMD(evaluate)(double x, double *out)
{
    out[0] = vexp(vsplat(-x))[WIDTH - 1];
    out[1] = vlog(vsplat(x))[0];
    out[2] = vrsqrt(vsplat(x))[0];
    out[3] = vmills(vsplat(x))[1];
}
