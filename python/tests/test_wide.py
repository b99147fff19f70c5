import pickle

import numpy as np
import pytest
from scipy.sparse import issparse

import precisio

P = 610


@pytest.mark.parametrize(("verb", "groups"), [("network", 1), ("blocks", 1), ("compare", 2)])
def test_a_wide_result_is_sparse_and_prints_plots_and_writes(verb, groups, tmp_path):
    truth = precisio.simulate(model="chain", p=P, n=150, groups=groups)
    options = {"group": "group", "shuffles": 9} if groups > 1 else {}
    fit = pickle.loads(pickle.dumps(getattr(precisio, verb)(truth.data, **options)))
    assert fit.summary["wide"] is True
    assert not {"precision", "pcor", "model"} & set(fit.fields)
    assert "`exact=True`" in repr(fit)
    group = fit.summary["groups"][0] if groups > 1 else None
    network = fit.coef(group)
    assert issparse(network)
    assert (network != (fit.network[0] if groups > 1 else fit["network"])).nnz == 0
    assert network.shape == (P, P)
    assert np.median(network.diagonal(1)) == pytest.approx(0.4, abs=0.05)
    drawn = fit.posterior_of(lambda pcor: pcor.diagonal(1).mean(), group)
    assert drawn.mean() == pytest.approx(0.4, abs=0.05)
    assert fit.plot("matrix", group).images[0].get_array().shape < (20, 20)
    assert len(fit.to_networkx(group)) == P
    fit.write(tmp_path / "result")
    assert (tmp_path / "result" / "report.html").exists()
    with pytest.raises(precisio.InputError, match="blocks" if verb == "blocks" else "`exact=True`"):
        precisio.predict(fit, truth.data)
