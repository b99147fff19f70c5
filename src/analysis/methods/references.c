#include "analysis/methods/references.h"

const prc_work PRC_WORKS[] = {
    {"Arbel, Beraha and Bystrova 2021",
     "Arbel J, Beraha M, Bystrova D (2021). Bayesian block-diagonal graphical models via the "
     "Fiedler prior. 52èmes Journées de Statistique de la SFdS, Nice. hal-03275245."},
    {"Bartlett 1935",
     "Bartlett MS (1935). Some aspects of the time-correlation problem in regard to tests of "
     "significance. Journal of the Royal Statistical Society 98(3), 536–543."},
    {"Benjamini and Hochberg 1995",
     "Benjamini Y, Hochberg Y (1995). Controlling the false discovery rate: a practical and "
     "powerful approach to multiple testing. Journal of the Royal Statistical Society B 57(1), "
     "289–300."},
    {"Besag and Clifford 1991",
     "Besag J, Clifford P (1991). Sequential Monte Carlo p-values. Biometrika 78(2), 301–304."},
    {"Blondel et al. 2008",
     "Blondel VD, Guillaume JL, Lambiotte R, Lefebvre E (2008). Fast unfolding of communities in "
     "large networks. Journal of Statistical Mechanics, P10008."},
    {"Braeken and van Assen 2017", "Braeken J, van Assen MALM (2017). An empirical Kaiser "
                                   "criterion. Psychological Methods 22(3), 450–466."},
    {"Danaher, Wang and Witten 2014",
     "Danaher P, Wang P, Witten DM (2014). The joint graphical lasso for inverse covariance "
     "estimation across multiple classes. Journal of the Royal Statistical Society B 76(2), "
     "373–397."},
    {"Epskamp, Borsboom and Fried 2018",
     "Epskamp S, Borsboom D, Fried EI (2018). Estimating psychological networks and their "
     "accuracy: a tutorial paper. Behavior Research Methods 50, 195–212."},
    {"Hahn and Carvalho 2015", "Hahn PR, Carvalho CM (2015). Decoupling shrinkage and selection in "
                               "Bayesian linear models: a posterior summary perspective. Journal "
                               "of the American Statistical Association 110, 435–448."},
    {"Jewson et al. 2024",
     "Jewson J, Li L, Battaglia L, Hansen S, Rossell D, Zwiernik P (2024). Graphical model "
     "inference with external network data. Biometrics 80(4), ujae151."},
    {"Li, Craig and Bhadra 2019",
     "Li Y, Craig BA, Bhadra A (2019). The graphical horseshoe estimator for inverse covariance "
     "matrices. Journal of Computational and Graphical Statistics 28(3), 747–757."},
    {"Newton et al. 2004",
     "Newton MA, Noueiry A, Sarkar D, Ahlquist P (2004). Detecting differential gene expression "
     "with a semiparametric hierarchical mixture method. Biostatistics 5(2), 155–176."},
    {"Peterson et al. 2013",
     "Peterson CB, Vannucci M, et al. (2013). Inferring metabolic networks using the Bayesian "
     "adaptive graphical lasso with informative priors. Statistics and Its Interface 6(4)."},
    /* The copy that Precisio follows names no author and no date. */
    {"“Sparse estimates from dense precision matrix posteriors”",
     "Sparse estimates from dense precision matrix posteriors (n.d.)."},
    {"Vehtari et al. 2021", "Vehtari A, Gelman A, Simpson D, Carpenter B, Bürkner P (2021). "
                            "Rank-normalization, folding, and localization: an improved R-hat for "
                            "assessing convergence of MCMC. Bayesian Analysis 16(2), 667–718."},
    {"Wang 2012", "Wang H (2012). Bayesian graphical lasso models and efficient posterior "
                  "computation. Bayesian Analysis 7(4), 867–886."},
};

const size_t PRC_WORK_COUNT = sizeof PRC_WORKS / sizeof *PRC_WORKS;
