import faulthandler
import os

import numpy as np
import pandas as pd
import pytest

import precisio

NAMES = ["α-alanine", "b, c", "=d", "$e^$", "f g", "<h>"]  # noqa: RUF001
SECONDS_FOR_A_TEST = 300


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol():
    """Ends the session with a traceback if a test or its fixtures hang, even in C."""
    with os.fdopen(os.dup(2)) as screen:  # before pytest captures it
        faulthandler.dump_traceback_later(SECONDS_FOR_A_TEST, exit=True, file=screen)
        try:
            return (yield)
        finally:
            faulthandler.cancel_dump_traceback_later()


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
