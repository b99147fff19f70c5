import numpy as np
import pytest
from numpy.testing import assert_allclose

import precisio


def test_a_moderator_finds_the_edge_that_changes_along_it(table, study, tmp_path):
    rng = np.random.default_rng(2)
    age, x = rng.uniform(20, 80, 400), rng.standard_normal(400)
    rows = table.iloc[:, 2:].assign(age=age, x=x, y=rng.standard_normal(400) + x * (age - 50) / 30)
    along = precisio.compare(rows, moderator="age")
    found = along.differences.iloc[0]
    assert (found["source"], found["target"]) == ("x", "y")
    assert found["pcor_a"] < -0.3 < 0.3 < found["pcor_b"]
    ends = [float(found[end].removeprefix("age = ")) for end in ("group_a", "group_b")]
    assert_allclose(ends, np.quantile(age, [0.1, 0.9]), rtol=0.01)
    assert list(along.coef()) == list(rows.drop(columns="age"))
    assert "changes along age" in repr(along)
    along.write(tmp_path / "along")
    assert (tmp_path / "along" / "differences.csv").exists()
    with pytest.raises(precisio.InputError, match="use `group`"):
        precisio.analyze(study, moderator="arm")
