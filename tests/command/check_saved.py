"""Result folders of earlier releases, which saved/make wrote with each."""

import os
import shutil
from pathlib import Path

from harness import CommandTest, read_rows, read_summary, snapshot

RELEASES = ("0.1.0", "0.2.0")


def unpack(release: str) -> None:
    shutil.unpack_archive(Path(__file__).parent / f"saved/{release}.zip", release)


class Saved(CommandTest):
    def test_a_folder_is_replaced_cleanly(self) -> None:
        for release in RELEASES:
            unpack(release)
            old = f"{release}/result"
            Path(old, "notes.txt").write_text("mine")
            self.run_command(f"network examples/wine.csv --draws 20 -o {old}")
            self.assertCountEqual(os.listdir(old), [*read_summary(old)["files"], "notes.txt"])
            self.assertEqual(snapshot(old)["notes.txt"], b"mine")

    def test_a_folder_is_the_truth_of_a_simulation(self) -> None:
        for release in RELEASES:
            unpack(release)
            self.assertEqual(read_summary(f"{release}/result")["version"], release)
            self.run_command(f"simulate {release}/result -n 10 -o drawn")
            for name in ("pcor-1.csv", "pcor-2.csv"):
                self.assert_alike(f"drawn/{name}", f"{release}/result/{name}")

    def test_predict_gives_what_0_2_0_gave(self) -> None:
        unpack("0.2.0")
        self.run_command("predict 0.2.0/result 0.2.0/new.csv -o predicted")
        self.assert_alike("predicted/scores.csv", "0.2.0/predicted/scores.csv")

    def test_predict_says_that_0_1_0_kept_no_model(self) -> None:
        unpack("0.1.0")
        self.assert_refused("predict 0.1.0/result 0.1.0/new.csv -o predicted", "model")

    def assert_alike(self, path: str, expected: str) -> None:
        for row, other in zip(read_rows(path), read_rows(expected), strict=True):
            for cell, wanted in zip(row, other, strict=True):
                if cell != wanted:
                    self.assertAlmostEqual(float(cell), float(wanted))
