"""The package against the command, whose path is in the variable PRECISIO."""

import json
import os
import subprocess

import pandas as pd
import pytest

import precisio

pytestmark = pytest.mark.skipif("PRECISIO" not in os.environ, reason="PRECISIO is not set")


@pytest.mark.parametrize("verb", ["analyze", "network", "blocks", "compare", "sample"])
def test_the_files_are_the_command_s(verb, study, tmp_path):
    # Hidden factors would magnify another build's rounding to the gap between two seeds.
    options = {"seed": 7, "hidden": 0} | (
        {"group": "arm"} if verb in ("analyze", "compare") else {}
    )
    ours, theirs = tmp_path / "ours", tmp_path / "theirs"
    study.to_csv(tmp_path / "study.csv", index=False)
    flags = [f"--{name}={value}" for name, value in options.items()]
    command = [os.environ["PRECISIO"], verb, tmp_path / "study.csv", "-o", theirs, *flags]
    subprocess.run(command, check=True)
    getattr(precisio, verb)(study, **options).write(ours)

    assert sorted(os.listdir(ours)) == sorted(os.listdir(theirs))
    assert any(theirs.glob("*.csv"))
    for file in theirs.glob("*.csv"):  # another BLAS rounds differently
        pd.testing.assert_frame_equal(pd.read_csv(ours / file.name), pd.read_csv(file), rtol=1e-6)
    methods = [(folder / "methods.md").read_text("utf-8") for folder in (ours, theirs)]
    assert methods[0] == methods[1]
    summaries = [json.loads((folder / "summary.json").read_text()) for folder in (ours, theirs)]
    for key in ("version", "settings", "findings", "notes", "groups", "n", "p"):
        assert summaries[0][key] == summaries[1][key]
