#!/usr/bin/env python3
"""Checks that the files and headings which the manual points to exist.

A link must lead to a file and, if it names one, a heading. A word in backquotes that looks like a
path of the project must be the end of a real one, so `convex/gjk.c` stands for src/convex/gjk.c.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = [".ci", "bench", "bindings", "cmake", "docs", "examples", "include", "scripts", "src",
           "tests"]
LAYERS = [path.name for path in (ROOT / "src").iterdir()]
LINK = re.compile(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)")
SOURCE = re.compile(r"[\w/-]+\.[ch]")


def prose(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.S | re.M)


def headings(page: Path) -> list[str]:
    titles = re.findall(r"^#+ (.*)", prose(page), flags=re.M)
    return [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]


def faults(page: Path, paths: list[str]) -> Iterator[str]:
    for name, heading in LINK.findall(prose(page)):
        target = page.parent / name if name else page
        if not target.exists() or (heading and heading not in headings(target)):
            yield f"the link to {name}#{heading} leads nowhere"
    for word in re.findall(r"`([\w./-]+)[^`]*`", prose(page)):
        top, slash, _ = word.partition("/")
        in_project = SOURCE.fullmatch(word) or (slash and top in FOLDERS + LAYERS)
        if in_project and not any(path.endswith("/" + word.rstrip("/")) for path in paths):
            yield f"there is no {word}"


if __name__ == "__main__":
    known = ["/" + path.relative_to(ROOT).as_posix() for folder in FOLDERS
             for path in [ROOT / folder, *(ROOT / folder).rglob("*")]]
    found = [f"{page.relative_to(ROOT)}: {fault}"
             for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
             for fault in faults(page, known)]
    sys.exit("\n".join(found) if found else 0)
