"""Runs the built command, whose path is in PRECISIO, in a scratch folder."""

import csv
import json
import os
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

PRECISIO = Path(os.environ["PRECISIO"])
ROOT = Path(__file__).resolve().parents[2]


class CommandTest(unittest.TestCase):
    def setUp(self) -> None:
        signal.signal(signal.SIGALRM, lambda *_: self.fail("the test hangs"))
        signal.alarm(60)
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(scratch.name)
        shutil.copytree(ROOT / "examples", "examples")

    def run_command(
        self, words: str, status: int = 0, **options: Any
    ) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            [PRECISIO, *words.split()], capture_output=True, text=True, check=False, **options
        )
        self.assertEqual(done.returncode, status, f"{words}: {done.stderr}")
        return done

    def assert_refused(self, words: str, *causes: str) -> None:
        done = self.run_command(words, 2)
        self.assertEqual(done.stdout, "")
        for cause in causes:
            self.assertIn(cause, done.stderr)


def read_rows(path: str) -> list[list[str]]:
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


def read_summary(folder: str) -> Any:
    return json.loads(Path(folder, "summary.json").read_bytes())


def snapshot(folder: str) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}
