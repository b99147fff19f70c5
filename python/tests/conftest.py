import numpy as np
import pandas as pd
import pytest

import precisio

NAMES = ["α-alanine", "b, c", "=d", "$e^$", "f g", "<h>"]  # noqa: RUF001


@pytest.fixture(scope="session")
def table():
    """A chain of six variables on scales far apart, with awkward names."""
    rng = np.random.default_rng(1)
    rows = rng.standard_normal((400, len(NAMES)))
    for j in range(1, len(NAMES)):
        rows[:, j] += 0.7 * rows[:, j - 1]
    return pd.DataFrame(rows * 10.0 ** np.arange(len(NAMES)), columns=NAMES)


@pytest.fixture(scope="session")
def study(table):
    """The chain's first edge changes sign in the cases."""
    rows = table.assign(arm=np.repeat(["case", "control"], len(table) // 2))
    rows.loc[rows["arm"] == "case", NAMES[0]] *= -1
    return rows


@pytest.fixture(scope="session")
def fit(table):
    return precisio.network(table, save_draws=True)


@pytest.fixture(scope="session")
def comparison(study):
    return precisio.compare(study, group="arm")
