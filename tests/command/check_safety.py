"""Whatever stops a run, an earlier result and the user's own files survive."""

import functools
import os
import pty
import re
import resource
import signal
import subprocess
import time
import unittest
from pathlib import Path
from typing import Any

from harness import PRECISIO, CommandTest, read_rows, read_summary, snapshot

ENDLESS = "network examples/wine.csv --warmup 2000000 --chains 64 --threads 1"


class Safety(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.run_command("simulate -p 5 -n 50 -o out")
        self.before = snapshot("out")

    def start(self, words: str, **options: Any) -> subprocess.Popen[bytes]:
        process = subprocess.Popen([PRECISIO, *words.split()], **options)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def start_writing(self) -> subprocess.Popen[bytes]:
        process = self.start("simulate -p 40 -n 200000 -o out", stderr=subprocess.DEVNULL)
        while not Path("out/.precisio-new/data.csv").exists():
            self.assertIsNone(process.poll())
            time.sleep(0.001)
        return process

    def assert_untouched(self) -> None:
        self.assertEqual(snapshot("out"), self.before)
        self.assertCountEqual(os.listdir("out"), self.before)

    def test_progress_shows_on_a_terminal_until_ctrl_c(self) -> None:
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        process = self.start(
            f"{ENDLESS} -o out", stderr=terminal, env={**os.environ, "TERM": "xterm"}
        )
        os.close(terminal)
        shown = b""
        while not re.search(rb"\d+% .* left", shown):
            shown += os.read(screen, 1024)
        process.send_signal(signal.SIGINT)
        while b"interrupted" not in shown:
            shown += os.read(screen, 1024)
        self.assertEqual(process.wait(), 1)
        self.assert_untouched()

    def test_a_run_has_all_its_processors_and_no_idle_threads(self) -> None:
        process = self.start_writing()
        self.assertEqual(os.sched_getaffinity(process.pid), os.sched_getaffinity(0))
        self.assertEqual(len(os.listdir(f"/proc/{process.pid}/task")), 1)

    def test_a_signal_while_writing(self) -> None:
        process = self.start_writing()
        process.terminate()
        self.assertEqual(process.wait(), 1)
        self.assert_untouched()

    def test_a_kill_while_writing(self) -> None:
        process = self.start_writing()
        process.kill()
        self.assertEqual(process.wait(), -signal.SIGKILL)
        self.assertEqual(snapshot("out"), {**self.before, ".precisio-lock": b"\0"})
        self.run_command("simulate -o out")
        self.assertCountEqual(os.listdir("out"), read_summary("out")["files"])

    def test_a_full_disk(self) -> None:
        done = self.run_command(
            "network examples/wine.csv -o out",
            1,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000)),
        )
        self.assertRegex(done.stderr, r"cannot write out/\S+: File too large")
        self.assert_untouched()

    def test_a_folder_that_will_not_do_is_refused_before_the_run(self) -> None:
        self.assert_refused(f"{ENDLESS} -o out/data.csv", "out/data.csv", "Not a directory")
        self.assert_refused(f"{ENDLESS} -o out/data.csv/below", "Not a directory")
        Path("edges.csv").write_text("mine")
        self.assert_refused(f"{ENDLESS} -o .", "edges.csv is not part of an earlier result")
        Path("edges.csv").rename("precision.csv")
        self.assert_refused(f"{ENDLESS} -o .", "precision.csv is not part of an earlier result")
        self.assertEqual(snapshot("."), {"precision.csv": b"mine"})

    def test_stale_files_go_but_the_input_and_other_files_stay(self) -> None:
        Path("out/notes.txt").write_text("mine")
        self.run_command("network out/data.csv --draws 20 --save-draws -o out")
        self.assertIn("draws.npy", os.listdir("out"))
        with open("out/data.csv", "rb") as table:
            self.run_command("sample - --draws 20 -o out", stdin=table)
        after = snapshot("out")
        self.assertEqual(after["data.csv"], self.before["data.csv"])
        self.assertCountEqual(after, [*read_summary("out")["files"], "notes.txt"])
        self.assertNotIn("draws.npy", after)
        self.assertNotIn("report.html", after)

    def test_the_input_is_never_replaced(self) -> None:
        self.assert_refused("solve out/precision.csv -o out", "this run's input")
        self.assert_untouched()

    def test_a_file_that_fed_a_pipe_stays(self) -> None:
        rows = Path("out/data.csv").read_text().splitlines(keepends=True)
        for piped in ("".join(rows), "".join(rows[:-5])):
            self.run_command("sample - --draws 20 --save-draws -o out", input=piped)
            self.assertEqual(snapshot("out")["data.csv"], self.before["data.csv"])
        matrix = Path("out/posterior-covariance.csv").read_text()
        for _ in range(2):
            self.run_command("solve - --lambda 0.1 -o out", input=matrix)
            self.assertEqual(Path("out/posterior-covariance.csv").read_text(), matrix)
        self.assertNotIn("posterior-pcor.csv", os.listdir("out"))
        matrix = Path("out/precision.csv").read_text()
        done = self.run_command("solve - --lambda 0.1 -o out", 2, input=matrix)
        self.assertIn("precision.csv is this run's input", done.stderr)

    def test_a_run_that_has_written_its_result_succeeds_whatever_its_output(self) -> None:
        reader, unread = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, unread)
        with open("/dev/full", "wb") as full:
            outputs: list[dict[str, Any]] = [
                {"preexec_fn": lambda: os.close(1)},
                {"stdout": unread},
                {"stdout": full},
            ]
            for p, output in enumerate(outputs, 6):
                process = self.start(f"simulate -p {p} -o out", stderr=subprocess.PIPE, **output)
                warned = b"cannot be printed" in process.communicate()[1]
                self.assertEqual((process.returncode, warned), (0, output.get("stdout") is full))
                self.assertEqual(read_summary("out")["p"], p)

    def test_runs_into_one_new_folder_take_turns(self) -> None:
        runs = [
            self.start(f"simulate -p {p} -n 2000 -o new", stdout=subprocess.DEVNULL)
            for p in range(4, 12)
        ]
        self.assertEqual([run.wait() for run in runs], [0] * len(runs))
        summary = read_summary("new")
        self.assertCountEqual(os.listdir("new"), summary["files"])
        self.assertEqual(len(read_rows("new/data.csv")[0]), summary["p"])
        self.assertEqual(len(read_rows("new/nodes.csv")), summary["p"] + 1)

    @unittest.skipIf(os.environ.get("PRECISIO_SANITIZE"), "a sanitizer reserves terabytes")
    def test_ulimit_is_heeded(self) -> None:
        for flag, limit in {"-v": resource.RLIMIT_AS, "-d": resource.RLIMIT_DATA}.items():
            options: dict[str, Any] = {
                "preexec_fn": functools.partial(resource.setrlimit, limit, (5 * 10**8,) * 2),
                "env": {**os.environ, "OPENBLAS_NUM_THREADS": "64"},
            }
            done = self.run_command("simulate -p 4000 -n 20000 -o out", 2, **options)
            self.assertRegex(done.stderr, rf"about [\d.]+ GB .* ulimit {flag} allows 0.50 GB.* -n")
            self.assert_untouched()
            self.run_command("network examples/wine.csv --chains 8 --threads 8 -o wine", **options)

    @unittest.skipIf(os.environ.get("PRECISIO_SANITIZE"), "a sanitizer reserves terabytes")
    def test_a_fit_runs_in_the_memory_that_its_refusal_names(self) -> None:
        def within(gigabytes: float) -> Any:
            limit = (int(gigabytes * 1e9),) * 2
            return functools.partial(resource.setrlimit, resource.RLIMIT_AS, limit)

        self.run_command("simulate --model chain -p 410 -n 40 --groups 2 -o two")
        for choice in "--exact --chains 3", "--chains 48":
            line = f"analyze two/data.csv --group group --warmup 2 --draws 8 {choice} -o fit"
            refusal = self.run_command(line, 2, preexec_fn=within(0.4)).stderr
            needed = float(refusal.split("needs about ")[1].split()[0])
            self.run_command(f"{line} --threads 8 --shuffles 9", preexec_fn=within(needed + 0.001))
