static void SIMD(soften)(size_t count, const double *logs, double *fitted, double *slopes)
{
    for (size_t i = 0; i < count; i += WIDTH) {
        const vec rate = vexp(-vmax(-vload(logs + i), vsplat(-700)));
        vstore(fitted + i, vlog(1 + rate));
        vstore(slopes + i, rate / (1 + rate));
    }
}
