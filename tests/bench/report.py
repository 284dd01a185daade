#!/usr/bin/env python3
"""Turns the output of `ashlar-bench --tsv` into the table and the chart of docs/benchmarks.md.

The collider rows have no peer, and go to the table of docs/colliders.md. A page is left alone if
the input has none of its rows.

usage: cmake/run bench --tsv | tests/bench/report.py
"""

import csv
import math
import re
import sys
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import escape

DOCS = Path(__file__).resolve().parents[2] / "docs"
COLOURS = {"hills": "#2e8b57", "caves": "#8c5a2b", "town": "#3070c8"}
TICKS = (0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500)
LEFT, WIDTH, TOP, PITCH = 250, 520, 52, 19


class Result(NamedTuple):
    row: str
    scene: str
    ours: str
    peer: str
    theirs: str
    unit: str
    ratio: str


Rows = dict[str, dict[str, Result]]


def peers_of(results: dict[str, Result]) -> str:
    return ", ".join(dict.fromkeys(result.peer for result in results.values()))


def rounded(number: str) -> str:
    return f"{float(f'{float(number):.3g}'):,.10g}"


def table(rows: Rows) -> str:
    lines = [f"| Row | Peer | Unit | {' | '.join(COLOURS)} |", "|---" * (3 + len(COLOURS)) + "|"]
    others = []
    for name, results in rows.items():
        cells = {
            scene: f"**{rounded(r.ratio)}** ({rounded(r.ours)} / {rounded(r.theirs)})"
            for scene, r in results.items()
        }
        unit = next(iter(results.values())).unit
        shown = " | ".join(cells.get(scene, "") for scene in COLOURS)
        lines.append(f"| `{name}` | {peers_of(results)} | {unit} | {shown} |")
        worst = [f"{cell} on {scene}" for scene, cell in cells.items() if scene not in COLOURS]
        if worst:
            others.append(f"- `{name}`: {', '.join(worst)}")
    return "\n".join([*lines, "", "In the worst cases:", "", *others])


def collider_table(rows: Rows) -> str:
    lines = [f"| Row | Unit | {' | '.join(COLOURS)} |", "|---" * (2 + len(COLOURS)) + "|"]
    for name, results in rows.items():
        unit = next(iter(results.values())).unit
        cells = (rounded(results[scene].ours) if scene in results else "" for scene in COLOURS)
        lines.append(f"| `{name}` | {unit} | {' | '.join(cells)} |")
    return "\n".join(lines)


def x_of(ratio: float) -> float:
    share = math.log(ratio / TICKS[0]) / math.log(TICKS[-1] / TICKS[0])
    return round(LEFT + WIDTH * min(max(share, 0), 1), 1)


def chart(rows: Rows) -> str:
    # The other rows compare Ashlar with itself, or are no race.
    raced = {name: row for name, row in rows.items() if not re.match(r"scale|mesh\.quads", name)}
    bottom = TOP + PITCH * len(raced)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{LEFT + WIDTH + 30}" '
        f'height="{bottom + 10}" font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        '<text x="10" y="18" font-weight="bold">Times better than the peer</text>',
    ]
    for i, (scene, colour) in enumerate(COLOURS.items()):
        parts.append(f'<text x="{LEFT + 70 * i}" y="18" fill="{colour}">&#9679; {scene}</text>')
    for i, (name, results) in enumerate(raced.items()):
        y = TOP + PITCH * i + PITCH // 2
        parts.append(f'<path d="M{LEFT} {y}h{WIDTH}" stroke="#eee"/>')
        parts.append(f'<text x="10" y="{y + 4}">{escape(name)}</text>')
        peer = escape(peers_of(results))
        parts.append(f'<text x="{LEFT - 8}" y="{y + 4}" text-anchor="end" fill="#777">{peer}</text>')
    for tick in TICKS:
        stroke = "#222" if tick == 1 else "#ddd"
        parts.append(f'<path d="M{x_of(tick)} {TOP}V{bottom}" stroke="{stroke}"/>')
        parts.append(f'<text x="{x_of(tick)}" y="{TOP - 6}" text-anchor="middle">{tick}</text>')
    for i, results in enumerate(raced.values()):
        for k, (scene, colour) in enumerate(COLOURS.items()):
            if scene in results:
                x, y = x_of(float(results[scene].ratio)), TOP + PITCH * i + 6 + 3 * k
                parts.append(f'<circle cx="{x}" cy="{y}" r="4" fill="{colour}"/>')
    return "\n".join([*parts, "</svg>\n"])


def replace_results(page: Path, text: str) -> None:
    before, start, _, end, after = re.split(r"(<!-- /?results -->)", page.read_text())
    page.write_text(f"{before}{start}\n{text}\n{end}{after}")


def main() -> None:
    rows: Rows = {}
    collider_rows: Rows = {}
    for fields in csv.reader(sys.stdin, delimiter="\t"):
        if len(fields) != len(Result._fields):
            sys.exit(f"not a line of ashlar-bench --tsv: {fields}")
        result = Result(*fields)
        if result.row.startswith("collider."):
            collider_rows.setdefault(result.row, {})[result.scene] = result
        elif re.match(r"\d", result.ratio):
            rows.setdefault(result.row, {})[result.scene] = result
    if not rows and not collider_rows:
        sys.exit("no results on standard input")
    if rows:
        replace_results(DOCS / "benchmarks.md", table(rows))
        (DOCS / "images" / "benchmarks.svg").write_text(chart(rows))
    if collider_rows:
        replace_results(DOCS / "colliders.md", collider_table(collider_rows))


if __name__ == "__main__":
    main()
