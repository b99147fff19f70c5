import numpy as np

import precisio


def test_a_diary_gives_three_networks_and_forecasts() -> None:
    truth = precisio.simulate(
        model="chain", p=4, n=30, subjects=30, autoregression=0.4, lags=1, lag_size=0.4
    )
    diary = truth.data.assign(day=lambda x: (x.time - 1) // 10, time=lambda x: (x.time - 1) % 10)
    diary.index += 100
    fit = precisio.network(diary, subject="subject", time=["day", "time"], draws=200)
    assert np.abs(np.asarray(fit.lagged) - np.asarray(truth.lagged)).max() < 0.12
    assert list(fit.between.columns) == list(fit.edges.columns)
    made = precisio.predict(fit, diary)
    assert len(made.forecasts) == 30 * 4
    assert made.expected["V1"].corr(diary["V1"]) > 0.5
