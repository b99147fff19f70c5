import _thread
import ctypes
import multiprocessing
import os
import pickle
import signal
import threading
from concurrent.futures import CancelledError, ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
import psutil
import pytest
from distributed import Client, LocalCluster
from distributed.diagnostics.plugin import WorkerPlugin
from numpy.testing import assert_array_equal

import precisio

ENDLESS = {"warmup": 10**9, "draws": 10, "chains": 2}


class StopError(Exception):
    pass


def stop(stage, fraction, seconds_left):
    raise StopError


@pytest.fixture(autouse=True)
def interruptible():
    """A shell starts a background job with SIGINT ignored, and Python leaves it so."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def assert_same(result, expected):
    assert result.fields == expected.fields
    if "precision" in expected.fields:
        assert_array_equal(result.precision, expected.precision)
    assert result.summary.get("p_value") == expected.summary.get("p_value")
    for name in {"edges", "nodes", "differences", "contrasts", "tests"}.intersection(
        expected.fields
    ):
        pd.testing.assert_frame_equal(result[name], expected[name], check_exact=True)


@pytest.mark.parametrize("threads", [1, 2])
def test_an_interrupt_stops_the_run_and_its_threads(table, threads, capsys):
    """The timer is Python code, so it fires only if the run has released the GIL."""
    before = psutil.Process().num_threads()
    timer = threading.Timer(0.4, _thread.interrupt_main)
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        precisio.sample(table, threads=threads, quiet=False, **ENDLESS)
    timer.join()
    assert "%" in capsys.readouterr().err
    assert psutil.Process().num_threads() <= before + 1  # the timer's may still be ending


def test_stopped_and_finished_runs_free_their_memory():
    class Heap(ctypes.Structure):  # glibc's mallinfo2
        _fields_ = [("counts", ctypes.c_size_t * 10)]

    measure = ctypes.CDLL(None).mallinfo2
    measure.restype = Heap
    rows = precisio.simulate(p=60, n=500).data
    used = []
    for _ in range(6):
        with pytest.raises(StopError):
            precisio.sample(rows, progress=stop, threads=1, **ENDLESS)
        precisio.solve(rows.corr(), lambda_=0.3)
        counts = measure().counts
        used.append(counts[4] + counts[7])  # mapped and allocated bytes
    assert used[-1] - used[2] < 60 * 60 * 8


def test_openblas_has_one_thread_during_a_run(table):
    blas = ctypes.CDLL(precisio._core.__file__)
    if not hasattr(blas, "openblas_get_parallel") or blas.openblas_get_parallel() != 1:
        pytest.skip("the package is not linked with an OpenBLAS that has its own threads")
    before = blas.openblas_get_num_threads()
    blas.openblas_set_num_threads(2)
    seen = []
    with pytest.raises(StopError):
        precisio.sample(
            table,
            progress=lambda *now: (seen.append(blas.openblas_get_num_threads()), stop(*now)),
            **ENDLESS,
        )
    seen.append(blas.openblas_get_num_threads())
    blas.openblas_set_num_threads(before)
    assert seen == [1, 2]


class CountingPool(ThreadPoolExecutor):
    submitted = largest = 0

    def submit(self, *arguments):
        self.submitted += 1
        self.largest = max(self.largest, len(pickle.dumps(arguments)))
        return super().submit(*arguments)


def test_a_thread_pool_runs_the_chains(table, study, fit, comparison):
    with CountingPool(2) as pool:
        assert_same(precisio.network(table, save_draws=True, executor=pool), fit)
        assert pool.submitted >= fit.summary["settings"]["chains"]
    with CountingPool(2) as pool:
        assert_same(precisio.compare(study, group="arm", executor=pool), comparison)
        assert pool.submitted >= comparison.summary["settings"]["chains"]


def test_a_process_pool_gives_the_local_result_for_every_prior(table, study):
    gaps = table.mask(table.abs() < 0.05)
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        local = precisio.analyze(study, group="arm")
        assert_same(precisio.analyze(study, group="arm", executor=pool), local)
        for prior in precisio.list_options("network")["choices"]["prior"]:
            local = precisio.network(gaps, prior=prior, draws=100)
            assert_same(precisio.network(gaps, prior=prior, draws=100, executor=pool), local)


def test_an_interrupt_stops_the_jobs_in_a_thread_pool(table):
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt), ThreadPoolExecutor(1) as pool:
        precisio.sample(table, executor=pool, **ENDLESS)


def test_an_executor_s_failure_reaches_the_caller(table):
    with ThreadPoolExecutor(1) as pool:
        pool.shutdown()
        with pytest.raises(RuntimeError, match="after shutdown"):
            precisio.sample(table, executor=pool)
    with ThreadPoolExecutor(1) as pool, pytest.raises(CancelledError):
        precisio.sample(
            table,
            executor=pool,
            progress=lambda *_: pool.shutdown(wait=False, cancel_futures=True),
            **ENDLESS,
        )


class DieAtSecondJob(WorkerPlugin):
    def setup(self, worker):
        self.jobs_left = 2 if worker.name == 0 and not self.mark.exists() else -1

    def transition(self, key, start, finish, **details):
        self.jobs_left -= finish == "executing"
        if self.jobs_left == 0:
            self.mark.touch()
            os.kill(os.getpid(), signal.SIGKILL)


@pytest.fixture(scope="module")
def client():
    shape = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1"}
    with LocalCluster(**shape, dashboard_address=None) as cluster, Client(cluster) as client:
        yield client


@pytest.mark.parametrize("verb", ["network", "blocks", "compare", "analyze"])
def test_a_dask_cluster_gives_the_local_result_of_a_wide_table(client, verb):
    rows = precisio.simulate(model="chain", p=420, n=60, groups=2).data
    rows.iloc[::7, 5::9] = None
    run = partial(getattr(precisio, verb), rows, group="group", chains=2, warmup=10, draws=20)
    local = run()
    assert local.summary["wide"]
    assert_same(run(executor=client), local)


def test_a_dask_cluster_gives_the_local_stability(client):
    rows = precisio.simulate(model="chain", p=4, n=200).data
    rows["job"] = pd.Categorical(list("bcad") * 50)
    rows["V1"] += 3 * (rows["job"] == "c")
    rows["w"] = [1, 2, 3, 4, 5] * 40
    run = partial(precisio.stability, rows, nominal="job", weights="w", subsamples=10, draws=50)
    local = run()
    assert local.stability.set_index(["source", "target"]).loc[("V1", "job"), "stability"] == 1
    assert_same(run(executor=client), local)


def test_a_wide_job_is_far_smaller_than_one_square_matrix():
    p = 2000
    with CountingPool(2) as pool:
        precisio.network(np.random.default_rng(1).normal(size=(40, p)), chains=2, executor=pool)
    assert 40 * p * 8 < pool.largest < p * p * 8 / 5


def test_a_dask_cluster_gives_the_local_result_even_if_a_worker_dies(
    client, study, comparison, tmp_path
):
    assert_same(precisio.compare(study, group="arm", executor=client.get_executor()), comparison)
    plugin = DieAtSecondJob()
    plugin.mark = tmp_path / "died"
    client.register_plugin(plugin)
    assert_same(precisio.compare(study, group="arm", executor=client), comparison)
    assert plugin.mark.exists()
