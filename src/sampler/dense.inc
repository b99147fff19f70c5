/* Entry i has precision P = a Q_ii + w_i and mean m = beta_i - (s_i + a z_i + w_i beta_i) / P. Its
 * over-relaxed step is (1 - alpha)(m - beta_i) + noise, which is linear in z_i. */
static void SIMD(scan)(prc_column *column, double a, const scan_vectors *v, bool signs)
{
    const double pull = 1 - RELAXATION, spread = sqrt(1 - RELAXATION * RELAXATION);
    for (int i = 0; i < column->stride; i += WIDTH) {
        const mask live = (vindex() + i < column->p) & (vindex() + i != column->j);
        const vec weight = vselect(live, vload(v->weights + i), vsplat(1));
        const vec root = vsqrt(a * vload(column->diagonal + i) + weight);
        const vec sd = vselect(live, 1 / root, vsplat(0));
        const vec noise = spread * sd * vload(v->noise + i), reach = pull * sd * sd;
        vstore(v->weights + i, root);
        vstore(v->noise + i, noise);
        vstore(v->gain + i, a * reach);
        vstore(v->step + i,
               noise - reach * (vload(v->scatter + i) + weight * vload(column->beta + i)));
    }
    column->kernels->relax(column, v->gain, v->step);
    column->z[column->j] = 0;
    for (int i = 0; i < column->stride; i += WIDTH) {
        const vec beta = vload(column->beta + i), step = vload(v->step + i);
        vstore(column->beta + i, beta + step);
        if (signs) {
            const vec t =
                (beta + (step - vload(v->noise + i)) * (1 / pull)) * vload(v->weights + i);
            const vec tail = vexp(-0.5 * t * t) * vmills(vabs(t));
            vstore(v->positive + i, vselect(t > 0, 1 - tail, tail));
            vstore(v->negative + i, vselect(t > 0, tail, 1 - tail));
        }
    }
}

/* The precision is inverse Gaussian (Michael, Schucany and Haas 1976). Worked out for the variance
 * instead, the formula has no subtraction and holds at beta = 0. */
static void SIMD(laplace)(const prc_column *column, const double *rates, const double *normals,
                          const double *uniforms, double *weights)
{
    for (int i = 0; i < column->stride; i += WIDTH) {
        const vec rate = vload(rates + i), normal = vload(normals + i);
        const vec b = vabs(vload(column->beta + i)) * rate, h = 0.5 * normal * normal + 1e-100;
        const vec root = b + h + vsqrt(h * (h + 2 * b));
        const mask larger = vload(uniforms + i) * (root + b) <= root;
        vstore(weights + i,
               rate * rate * vselect(larger, vsplat(1), root) / vselect(larger, root, b * b));
    }
}
