#include "partition/dimensions.h"

#include <math.h>
#include <string.h>

#include <gsl/gsl_sf_gamma.h>

#include "base/eigen.h"
#include "base/matrix.h"
#include "fiedler/labels.h"
#include "partition/eigenvector.h"

/* Enough rows show any facet of a scale, so a dimension must also have nearly the variance of one
 * variable, as in Kaiser's rule. The scores span less than the variables do. */
static const double LEAST_VARIANCE = 0.9;

/* Each module has a score in each group: a sum of its variables, with weights of unit length. */
typedef struct scores {
    const prc_scatters *groups;
    int count, modules;
    int *label, *size;
    double *covariance; /* of the scores: a matrix for each group */
    double *fourth;     /* the sums of their weights' fourth powers: a row for each group */
} scores;

/* The principal components of two scores. The first is `cosine` of one and `sine` of the other. */
typedef struct rotation {
    double first, second, cosine, sine;
} rotation;

static rotation rotate(const scores *s, int group, int a, int b)
{
    const int k = s->modules;
    const double *c = s->covariance + group * prc_square(k);
    const double mean = (c[a * k + a] + c[b * k + b]) / 2, half = c[a * k + a] - mean;
    const double radius = hypot(half, c[a * k + b]), angle = atan2(c[a * k + b], half) / 2;
    return (rotation){mean + radius, mean - radius, cos(angle), sin(angle)};
}

static void score_group(scores *s, int group, const int *members, int *part, double *matrix,
                        double *weights)
{
    const int count = s->count, k = s->modules;
    int *variables = part + count;
    double *vector = weights + count, *covariance = s->covariance + group * prc_square(k);
    for (int module = 0; module < k; module++) {
        const int size = s->size[module] = prc_labels_members(count, s->label, module, part);
        for (int a = 0; a < size; a++) {
            variables[a] = members[part[a]];
        }
        prc_scatters_correlation(s->groups, group, size, variables, matrix);
        prc_first_component(size, matrix, vector, vector + count);
        for (int a = 0; a < size; a++) {
            weights[part[a]] = vector[a];
            s->fourth[group * k + module] += pow(vector[a], 4);
        }
    }
    prc_scatters_correlation(s->groups, group, count, members, matrix);
    for (int a = 0; a < count; a++) {
        for (int b = 0; b < count; b++) {
            covariance[s->label[a] * k + s->label[b]] +=
                weights[a] * matrix[a * count + b] * weights[b];
        }
    }
}

/* The variance of the contrast between two modules, over the most that chance would give it if they
 * had one factor. It would then hold only the variables' unique variances, inflated by the search
 * among all ways to deal the variables out. */
static double contrast(const scores *s, int a, int b)
{
    const int size = s->size[a] + s->size[b];
    const double n = prc_scatters_total(s->groups);
    const double search =
        gsl_sf_lnchoose((unsigned)size, (unsigned)s->size[a]) + log((double)s->count / size);
    double variance = 0, unique = 0;
    for (int g = 0; g < s->groups->count; g++) {
        const rotation r = rotate(s, g, a, b);
        const double *fourth = s->fourth + g * s->modules, share = s->groups->n[g] / n;
        const double common = (r.first - 1) * size / (size - 1);
        variance += share * r.second;
        unique += share * (1 - common * pow(r.cosine * r.sine, 2) * (fourth[a] + fourth[b]));
    }
    return variance / fmax(LEAST_VARIANCE, unique * pow(1 + sqrt(search / n), 2));
}

/* The joint module's score is the first component of the two. */
static void join(scores *s, int from, int into)
{
    const int k = s->modules;
    for (int g = 0; g < s->groups->count; g++) {
        const rotation r = rotate(s, g, into, from);
        double *c = s->covariance + g * prc_square(k), *fourth = s->fourth + g * k;
        for (int other = 0; other < k; other++) {
            c[into * k + other] = c[other * k + into] =
                r.cosine * c[into * k + other] + r.sine * c[from * k + other];
        }
        c[into * k + into] = r.first;
        fourth[into] = pow(r.cosine, 4) * fourth[into] + pow(r.sine, 4) * fourth[from];
    }
    for (int a = 0; a < s->count; a++) {
        s->label[a] = s->label[a] == from ? into : s->label[a];
    }
    s->size[into] += s->size[from];
    s->size[from] = 0;
}

/* Joins each module to the one that it differs from least, unless that is beyond chance. Gives
 * whether any was. */
static bool join_alike(scores *s)
{
    bool joined = false;
    for (int a = s->modules - 1; a >= 0; a--) {
        int closest = -1;
        double least = 1;
        for (int b = 0; b < s->modules; b++) {
            const double size = b != a && s->size[a] > 0 && s->size[b] > 0 ? contrast(s, a, b) : 1;
            closest = size < least ? b : closest;
            least = fmin(least, size);
        }
        if (closest >= 0) {
            join(s, a, closest);
            joined = true;
        }
    }
    return joined;
}

precisio_status prc_dimensions_join(prc_context *context, const prc_scatters *groups, int count,
                                    const int *members, double *scratch, int *label)
{
    precisio_status status;
    prc_pool pool = {0};
    int *work = PRC_NEW(&pool, int, 3 * count + 1);
    double *weights = PRC_NEW(&pool, double, 3 * count), first = 0, second = 0;
    const double n = prc_scatters_total(groups);
    PRC_TRY(PRC_CHECK(context, &pool));
    const int modules = prc_labels_sort(count, label, work);
    scores s = {groups,
                count,
                modules,
                label,
                PRC_NEW(&pool, int, modules),
                PRC_NEW(&pool, double, groups->count *prc_square(modules)),
                PRC_NEW(&pool, double, groups->count *modules)};
    PRC_TRY(PRC_CHECK(context, &pool));
    for (int g = 0; modules > 1 && g < groups->count; g++) {
        double values[2];
        score_group(&s, g, members, work, scratch, weights);
        memcpy(scratch, s.covariance + g * prc_square(modules),
               prc_square(modules) * sizeof *scratch);
        PRC_TRY(prc_eigen_leading(context, modules, scratch, 2, values, weights));
        first += values[0] * groups->n[g] / n;
        second += values[1] * groups->n[g] / n;
    }
    /* The empirical Kaiser criterion (Braeken and van Assen 2017). */
    const bool several =
        second > fmax(LEAST_VARIANCE, (1 - first / count) * pow(1 + sqrt(count / n), 2));
    if (!several) {
        memset(label, 0, (size_t)count * sizeof *label);
    }
    while (several && join_alike(&s)) {
        PRC_TRY(prc_progress(context, 0));
    }
done:
    prc_pool_free(&pool);
    return status;
}
