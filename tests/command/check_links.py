"""Links between the manual's pages, and to them from the source."""

import re
import unittest
from pathlib import Path

from harness import ROOT

SOURCES = ("include", "src", "io", "cli")


def prose(page: Path) -> str:
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Links(unittest.TestCase):
    def test_every_link_leads_somewhere(self) -> None:
        for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*.md")):
            for path, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", prose(page)):
                with self.subTest(page=page.name, path=path):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))

    def test_comments_cite_pages_and_headings_that_exist(self) -> None:
        for source in (path for name in SOURCES for path in (ROOT / name).rglob("*.[ch]")):
            text = source.read_text("utf-8").replace("\n * ", " ")
            for heading, page in re.findall(r'(?:"([^"]+)" in )?(docs/[\w-]+\.md)', text):
                with self.subTest(source=source.name, page=page):
                    self.assertTrue((ROOT / page).exists())
                    self.assertIn(f"# {heading}", prose(ROOT / page))
