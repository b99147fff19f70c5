// The Fiedler posterior in the coordinates of the paper: a uniform correlation matrix R and scales.
data {
  int<lower=2> p;
  real<lower=0> n;
  matrix[p, p] scatter;
  vector[p] delta;
  real<lower=0> eta;
}
parameters {
  cholesky_factor_corr[p] root;
  vector<lower=0>[p] tau;
}
transformed parameters {
  matrix[p, p] unit = multiply_lower_tri_self_transpose(root);
}
model {
  matrix[p, p] sizes = fabs(unit);
  root ~ lkj_corr_cholesky(1);
  tau ~ exponential(eta);
  target += n * (sum(log(diagonal(root))) + sum(log(tau)));
  target += -0.5 * quad_form(scatter .* unit, tau);
  target += -dot_product(delta, eigenvalues_sym(diag_matrix(sizes * rep_vector(1, p)) - sizes));
}
