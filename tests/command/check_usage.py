"""The command as its users meet it: help, mistakes, inputs and outputs."""

import csv
import os
import re
import subprocess
from pathlib import Path

from harness import PRECISIO, ROOT, CommandTest, read_rows, read_summary

WINE = "examples/wine.csv"


class Help(CommandTest):
    def verbs(self) -> list[str]:
        verbs = re.findall(r"^  (\w+)  +[A-Z]", self.run_command("--help").stdout, re.MULTILINE)
        self.assertEqual(len(verbs), 10)
        return verbs

    def test_version(self) -> None:
        self.assertRegex(self.run_command("--version").stdout, r"^precisio \d+\.\d+\.\d+\n$")

    def test_every_option_is_in_the_reference_and_the_manual_page(self) -> None:
        reference = (ROOT / "docs/options.md").read_text()
        page = subprocess.run(
            ["groff", "-man", "-ww", "-Tascii", "-P-cbou", PRECISIO.with_name("precisio.1")],
            capture_output=True,
            text=True,
            check=True,
        )
        self.assertEqual(page.stderr, "")
        for verb in self.verbs():
            text = self.run_command(f"{verb} --help").stdout
            self.assertEqual(text, self.run_command(f"help {verb}").stdout)
            self.assertIn(f"Example:\n  precisio {verb} ", text)
            options = re.findall(r"^  (-[-\w]+)", text, re.MULTILINE)
            self.assertIn("--threads", options)
            for option in options:
                self.assertRegex(reference, rf"`{option}\b")
                self.assertRegex(page.stdout, rf"\n +{option}\b")

    def test_the_reference_is_up_to_date(self) -> None:
        self.assertEqual(
            (ROOT / "docs/options.md").read_text(),
            PRECISIO.with_name("options.md").read_text(),
            "run `make reference`",
        )


class Mistakes(CommandTest):
    def test_usage(self) -> None:
        for words, cause in {
            "": "Usage:",
            "netwrok": "did you mean 'network'?",
            "analyse": "did you mean 'analyze'?",
            WINE: "a command comes first",
            f"network {WINE}": "add -o DIR",
            f"network {WINE} -o": "-o needs a value",
            f"network {WINE} -o --quiet": "before --quiet needs a value",
            f"network {WINE} -o out --grop x": "did you mean --group?",
            f"network {WINE} -o out --out=x": "did you mean --output?",
            f"network {WINE} -o out --zzz": "'precisio network --help'",
            f"network {WINE} -o out --fuse 1": "an option of 'solve'",
            f"network {WINE} -o out --drop ash hue": "'hue' is one word too many",
            f"network {WINE} -o out --chains 0": "precisio: --chains must be at least 1",
            f"network {WINE} -o out --prior flat": "horseshoe",
            "network -o out": "table",
            "simulate data.csv -o out": "data.csv",
        }.items():
            with self.subTest(words):
                self.assert_refused(words, cause)
                self.assertEqual(os.listdir(), ["examples"])

    def test_messages_name_the_file(self) -> None:
        self.assert_refused("network absent.csv -o out", "absent.csv")
        self.assert_refused(f"network {WINE} --group vintage -o out", "vintage")
        self.assert_refused("solve examples/wine-correlation.csv --lambda no.csv -o out", "no.csv")
        Path("typo.csv").write_text(Path(WINE).read_text().replace("13.2,", "13.2x,", 1))
        self.assert_refused("network typo.csv -o out", "typo.csv", "13.2x", "alcohol")
        self.assertFalse(Path("out").exists())


class Results(CommandTest):
    def test_standard_input_is_read_like_a_file(self) -> None:
        done = self.run_command(f"network {WINE} --drop ash --drop hue -o a/b")
        self.assertEqual(done.stderr, "")
        self.assertIn("flavanoids", done.stdout)
        self.run_command("network - --drop=ash,hue -o c", input=Path(WINE).read_text())
        self.assertEqual(read_rows("a/b/edges.csv"), read_rows("c/edges.csv"))
        summary = read_summary("c")
        self.assertEqual((summary["p"], summary["edges"]), (11, len(read_rows("c/edges.csv")) - 1))
        self.assertCountEqual(summary["files"], os.listdir("c"))
        self.assertIn("report.html", summary["files"])

    def test_files_of_one_run_feed_the_next(self) -> None:
        self.run_command(f"sample {WINE} --keep ash,hue,proline --draws 50 --save-draws -o draws")
        Path("names").write_text("x\ny\nz\n")
        self.run_command("network --from-draws draws/draws.npy --names names -o net")
        self.assertEqual(read_rows("net/precision.csv")[0], ["", "x", "y", "z"])
        covariance = "draws/posterior-covariance.csv"
        self.run_command(f"solve {covariance} {covariance} --fuse 0.1 -o fit")
        self.assertEqual(read_rows("fit/precision-2.csv")[0], ["", "ash", "hue", "proline"])

    def test_a_short_run_that_was_asked_for_is_marked_but_succeeds(self) -> None:
        self.run_command(f"network {WINE} --warmup 0 --draws 10 -o out")
        self.assertIs(read_summary("out")["converged"], False)

    def test_a_run_that_reaches_its_cap_is_written_and_marked(self) -> None:
        capped = PRECISIO.parent / "tests/precisio_capped"
        done = subprocess.run([capped, "network", WINE, "-o", "out"], capture_output=True)
        self.assertEqual(done.returncode, 3)
        self.assertIn(b"before it converged", done.stderr)
        self.assertIs(read_summary("out")["converged"], False)
        self.assertGreater(len(read_rows("out/edges.csv")), 1)

    def test_any_name_stays_text_everywhere(self) -> None:
        names = ["=1+1", "@a", "<b>&amp;", 'say "x", y', "µ ]]>", "red\x1b[31m"]
        groups = {"g1": "../up", "g2": "+\x1b<i>"}
        self.run_command("simulate -p 6 -n 200 --groups 2 -o truth")
        rows = [[*row[:-1], groups[row[-1]]] for row in read_rows("truth/data.csv")[1:]]
        with open("odd.csv", "w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([[*names, "group"], *rows])
        done = self.run_command("network odd.csv --group group -o out")

        self.assertNotIn("\x1b", done.stdout)
        self.assertCountEqual(read_summary("out")["groups"], groups.values())
        self.assertCountEqual(os.listdir(), ["examples", "odd.csv", "out", "truth"])
        for path in Path("out").glob("*.csv"):
            for row in read_rows(str(path)):
                self.assertEqual([cell for cell in row if re.match(r"[=+@]|-\D", cell)], [])

        subprocess.run(
            ["Rscript", Path(__file__).with_name("read_graphml.R"), "out/network.graphml"],
            check=True,
            env={**os.environ, "LC_ALL": "C.UTF-8"},
        )
        nodes = [row[0] for row in read_rows("igraph-nodes.csv")[1:]]
        self.assertEqual(nodes, [name.replace("\x1b", "\ufffd") for name in names])
        ours, theirs = read_rows("out/edges.csv"), read_rows("igraph-edges.csv")
        self.assertGreaterEqual(len(ours), 11)
        backs = [dict(zip(theirs[0], row, strict=True)) for row in theirs[1:]]
        pairs = {frozenset((back["from"], back["to"])): back for back in backs}
        self.assertEqual(len(pairs), len({frozenset(row[:2]) for row in ours[1:]}))
        order = [label.replace("\x1b", "\ufffd") for label in read_summary("out")["groups"]]
        means = dict.fromkeys(pairs, 0.0)
        for row in ours[1:]:
            edge = {
                key: cell.lstrip("'").replace("\x1b", "\ufffd")
                for key, cell in zip(ours[0], row, strict=True)
            }
            pair = frozenset((edge["source"], edge["target"]))
            number = order.index(edge["group"]) + 1
            self.assertIn(edge["group"], pairs[pair]["group"].split(", "))
            self.assertAlmostEqual(
                float(pairs[pair][f"pcor_{number}"]), float(edge["pcor"]), places=12
            )
            means[pair] += float(edge["weight"]) / len(order)
        for pair, mean in means.items():
            self.assertAlmostEqual(float(pairs[pair]["weight"]), mean, places=12)
