"""Loads every map that FOLDER/expected.tsv lists, and compares its counts.

Usage: sample_maps.py PROGRAM FOLDER

The table has a row for each tile or IntGrid layer, in the file's order, with the columns path,
level, layer, layer_kind, nonempty_cells and objects. "-" is a name that does not apply, and a
level without such layers has one row of the kind "none".
"""

import csv
import json
import subprocess
import sys
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

Row = tuple[str, str, int, int]


def expected_row(row: dict[str, str]) -> Row:
    return (row["level"], row["layer"], int(row["nonempty_cells"]), int(row["objects"]))


def found_rows(report: dict[str, Any], first: dict[str, str]) -> list[Row]:
    rows = []
    for level in report["levels"]:
        name = "-" if first["level"] == "-" else level["name"]
        for layer in level["layers"] or [{"name": "-", "filled_cells": 0}]:
            layer_name = "-" if first["layer_kind"] == "csv" else layer["name"]
            rows.append((name, layer_name, layer["filled_cells"], level["objects"]))
    return rows


def check(program: str, path: Path, rows: list[dict[str, str]]) -> str:
    """Returns what is wrong, or nothing."""
    info = subprocess.run([program, "info", "--json", path], capture_output=True)
    drawing = subprocess.run([program, "svg", path, "-o", "-"], capture_output=True)
    if info.returncode or drawing.returncode:
        return (info.stderr or drawing.stderr).decode(errors="replace")
    ElementTree.fromstring(drawing.stdout)
    found = found_rows(json.loads(info.stdout), rows[0])
    expected = [expected_row(row) for row in rows]
    return "" if found == expected else f"expected {expected}, found {found}"


def main(program: str, folder: Path) -> int:
    maps: dict[str, list[dict[str, str]]] = {}
    with open(folder / "expected.tsv", encoding="utf-8", newline="") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            maps.setdefault(row["path"], []).append(row)
    failures = 0
    for name, rows in maps.items():
        fault = check(program, folder / name, rows)
        if fault:
            failures += 1
            print(f"{name}: {fault}")
    print(f"{len(maps) - failures} of {len(maps)} maps match")
    return 1 if failures or not maps else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2])))
