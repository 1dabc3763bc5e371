"""Turns the benchmarks' results into Markdown tables and a chart.

Usage: report.py RESULTS.tsv

Beside that file it writes results.md, with every row and its target, and published.md and
published.svg, with the rows that published.txt chooses for the manual.
"""

import math
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from xml.sax.saxutils import escape

PUBLISHED = Path(__file__).with_name("published.txt")
WRONG = "wrong: "


@dataclass
class Row:
    """One line of results, in the columns that bench.c describes."""

    suite: str
    linkage: str
    simd: str
    name: str
    unit: str
    value: float
    target: float
    verdict: str
    others: list[tuple[str, float]]

    @property
    def ratio(self) -> float:
        return self.others[0][1] / self.value


def parse(line: str) -> Row:
    suite, linkage, simd, name, unit, value, target, verdict, *rest = line.split("\t")
    others = list(zip(rest[::2], map(float, rest[1::2])))
    return Row(suite, linkage, simd, name, unit, float(value), float(target), verdict, others)


def one_round(rounds: list[Row]) -> Row:
    """A comparison comes whole from the round in which both sides together were least disturbed.
    A figure that stands alone is the median."""
    if all(row.others for row in rounds):
        return min(rounds, key=lambda row: row.value * row.others[0][1])
    return sorted(rounds, key=lambda row: row.value)[len(rounds) // 2]


def read(results: Path) -> list[Row]:
    rounds: dict[tuple[str, ...], list[Row]] = {}
    for row in map(parse, results.read_text().splitlines()):
        rounds.setdefault((row.suite, row.linkage, row.simd, row.name), []).append(row)
    return [one_round(same) for same in rounds.values()]


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def outcome(row: Row | None) -> str:
    if row is None:
        return ""
    ratio = f", {figure(row.ratio)}x" if row.others else ""
    missed = " **missed**" if row.verdict == "MISSED" else ""
    return f"{figure(row.value)} {row.unit}{ratio}{missed}"


def goal(row: Row) -> str:
    if row.target == 0:
        return ""
    return f"{row.target:.3g}x" if row.others else f"at most {row.target:g}"


def markdown(lines: list[list[str]]) -> str:
    return "".join("| " + " | ".join(c.replace("|", r"\|") for c in line) + " |\n"
                   for line in lines)


def table(rows: list[Row]) -> str:
    """One suite, with a column for each linkage and instruction set. The peers' times are those of
    the first."""
    columns = list(dict.fromkeys((row.linkage, row.simd) for row in rows))
    by_key = {(row.name, (row.linkage, row.simd)): row for row in rows}
    titles = [f"{linkage.capitalize()}, {simd.upper()}" for linkage, simd in columns]
    lines = [["", *titles, "Target", "Compared with", "Others"]]
    lines.append(["---"] * len(lines[0]))
    for row in rows:
        if (row.linkage, row.simd) == columns[0]:
            others = [f"{name}: {figure(time)}" for name, time in row.others]
            ours = [outcome(by_key.get((row.name, column))) for column in columns]
            lines.append([row.name, *ours, goal(row), "".join(others[:1]), "; ".join(others[1:])])
    return markdown(lines)


def mistakes(rows: list[Row]) -> str:
    """The shares of wrong answers, with a column for each library."""
    shares = {tuple(row.name.removeprefix(WRONG).rsplit(", ", 1)): row.value for row in rows}
    libraries = list(dict.fromkeys(library for _, library in shares))
    lines = [["", *libraries], ["---"] * (len(libraries) + 1)]
    for pair in dict.fromkeys(pair for pair, _ in shares):
        found = (shares.get((pair, library)) for library in libraries)
        lines.append([pair, *("" if share is None else f"{share:.2g}%" for share in found)])
    return markdown(lines)


def published(rows: list[Row]) -> list[Row]:
    """The manual's rows under its own names, with their table in place of their suite."""
    measured = {(row.suite, row.name): row for row in reversed(rows) if row.others}
    lines = [line.split("|") for line in PUBLISHED.read_text().splitlines() if line[0] != "#"]
    return [replace(measured[suite, name], suite=title, name=label)
            for title, suite, name, label in lines if (suite, name) in measured]


def manual_table(rows: list[Row]) -> str:
    lines = [[rows[0].suite, "collide2d", "Beside", "Its time", "Speed"], ["---"] * 5]
    for row in rows:
        other, time = row.others[0]
        lines.append([row.name, f"{figure(row.value)} {row.unit}", other,
                      f"{figure(time)} {row.unit}", f"{row.ratio:.2g}x"])
    return markdown(lines)


def by_suite(rows: list[Row]) -> list[list[Row]]:
    return [[row for row in rows if row.suite == suite]
            for suite in dict.fromkeys(row.suite for row in rows)]


def chart(rows: list[Row]) -> str:
    """Speeds as bars from 1x, on a scale where each doubling is one step."""
    left, span, top, pitch = 360, 420, 52, 20
    low = math.floor(math.log2(min([1] + [row.ratio for row in rows])))
    high = math.ceil(math.log2(max([2] + [row.ratio for row in rows])))
    width, bottom = left + span + 190, top + pitch * len(rows)

    def x_of(ratio: float) -> float:
        return round(left + span * (math.log2(ratio) - low) / (high - low), 1)

    def text(x: float, y: float, anchor: str, words: str) -> str:
        return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'

    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 12}"'
             f' viewBox="0 0 {width} {bottom + 12}" font-family="sans-serif" font-size="12">',
             '<rect width="100%" height="100%" fill="white"/>',
             text(width / 2, 20, "middle", "Speed beside a peer or a baseline (orange: slower)")]
    for power in range(low, high + 1):
        parts.append(f'<path d="M{x_of(2**power)} {top - 4}V{bottom}" stroke="#ddd"/>')
        label = f"{2**power}x" if power >= 0 else f"1/{2**-power}"
        parts.append(text(x_of(2**power), top - 10, "middle", label))
    for index, row in enumerate(rows):
        y = top + pitch * index
        start, end = sorted((x_of(1), x_of(row.ratio)))
        colour = "#d9822b" if row.ratio < 1 else "#2b6cb0"
        parts.append(text(left - 8, y + 12, "end", f"{row.suite}. {row.name}"))
        parts.append(f'<path d="M{start} {y + 8}H{end}" stroke="{colour}" stroke-width="13"/>')
        parts.append(text(left + span + 8, y + 12, "start",
                          f"{row.ratio:.2g}x {row.others[0][0]}"))
    return "\n".join([*parts, "</svg>\n"])


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    results = Path(sys.argv[1])
    rows = read(results)
    wrong = [row for row in rows if row.name.startswith(WRONG)]
    rows = [row for row in rows if row not in wrong]
    sections = [f"### {suite[0].suite}\n\n{table(suite)}" for suite in by_suite(rows)]
    manual = [manual_table(suite) for suite in by_suite(published(rows))]
    if wrong:
        sections.append(f"### wrong answers\n\n{mistakes(wrong)}")
        manual.append(mistakes(wrong))
    results.with_suffix(".md").write_text("\n".join(sections))
    results.with_name("published.md").write_text("\n".join(manual))
    results.with_name("published.svg").write_text(chart(published(rows)))


if __name__ == "__main__":
    main()
