#!/usr/bin/env python3
"""Turns the output of `ashlar-bench --tsv` into the tables and the chart of the manual.

Every row goes to docs/benchmarks.md, except that the collider rows go to docs/colliders.md. The
README gets a summary. The input must be a whole run.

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
TICKS = (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300)
LEFT, WIDTH, TOP, PITCH = 250, 520, 52, 19

# These compare Ashlar with itself, or are no race.
UNRACED = r"scale|mesh\.(quads|span32|blend)"
# The README's lines: the work, a pattern for its rows, and the peer.
HEADLINES = (
    ("Cells to GPU buffers", r"mesh\.drawable", "stb_voxel_render"),
    ("Smooth meshing", r"mesh\.smooth", "OpenVDB"),
    ("Lighting a world", r"light\.build", "a queue flood on dense arrays"),
    ("Relighting after an edit", r"light\.edit", "the same"),
    ("Memory", r"storage\.plain", "chunks of one byte a cell"),
    ("Reading the 27 cells around one, by cursor", r"frame\.read", "a hash table of arrays"),
    ("Reading a box cell by cell, by cursor", r"frame\.scan", "the same"),
    ("Those two reads with no cursor", r"frame\.(read|scan)\.plain", "the same"),
    ("One write, until its meshes are ready", r"frame\.cell", "the same"),
    ("10,000 scattered writes, likewise", r"frame\.scatter", "the same"),
    ("A blast, likewise", r"frame\.blast\d+", "the same"),
    ("Quads to 40-byte vertices", r"frame\.buffers", "a loop over tables"),
    ("Streaming's worst frame", r"frame\.stream", "rescanning a ring buffer"),
    ("Rays, one call each", r"ray\.single\..*", "the faster of NanoVDB and Embree"),
    ("A pick ray from a player's eye", r"frame\.pick", "a DDA on a dense array"),
    ("Rays at smooth terrain", r"smooth\.ray", "Embree"),
    ("Sweeps (shape casts)", r"jolt\.sweep\..*", "Jolt"),
    ("The character controller", r"jolt\.mover\..*", "Jolt"),
    ("The same, for a box", r"mover\.box", "a box moved axis by axis"),
    ("The same, on smooth terrain", r"smooth\.mover", "Jolt"),
    ("Building the navmesh", r"nav\.build", "Recast"),
    ("Short paths", r"nav\.short", "Detour"),
    ("Long paths", r"nav\.long", "Detour"),
    ("Encoding and decoding chunks", r"codec\.(en|de)code", "zstd"),
)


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


def races(rows: Rows) -> Rows:
    return {
        name: results
        for name, results in rows.items()
        if not re.match(UNRACED, name) and peers_of(results) != "-"
    }


def ratios_of(rows: Rows, pattern: str) -> list[float]:
    return [
        float(result.ratio)
        for name, results in rows.items()
        for scene, result in results.items()
        if re.fullmatch(pattern, name) and scene in COLOURS
    ]


def summary(rows: Rows) -> str:
    """The headlines, and every other row on which Ashlar is behind."""
    raced = races(rows)
    entries = list(HEADLINES)
    for name, results in raced.items():
        pattern = re.escape(name)
        listed = any(re.fullmatch(entry[1], name) for entry in HEADLINES)
        if not listed and min(ratios_of(raced, pattern), default=1) < 1:
            entries.append((f"`{name}`", pattern, peers_of(results)))
    lines = ["| Work | Compared with | Ratio | Ashlar is |", "|---|---|---|---|"]
    for work, pattern, peer in entries:
        ratios = ratios_of(raced, pattern)
        if not ratios:
            sys.exit(f"no result with a peer for: {work}")
        low, high = min(ratios), max(ratios)
        verdict = "ahead" if low >= 1 else "**behind**" if high < 1 else "**behind** in some"
        span = " to ".join(dict.fromkeys(f"{ratio:#.2g}".rstrip(".") for ratio in (low, high)))
        lines.append(f"| {work} | {peer} | {span} | {verdict} |")
    return "\n".join(lines)


def cell_of(result: Result) -> str:
    if result.peer == "-":
        return rounded(result.ours)
    return f"**{rounded(result.ratio)}** ({rounded(result.ours)} / {rounded(result.theirs)})"


def table(rows: Rows) -> str:
    lines = [f"| Row | Peer | Unit | {' | '.join(COLOURS)} |", "|---" * (3 + len(COLOURS)) + "|"]
    others = []
    for name, results in rows.items():
        cells = {scene: cell_of(result) for scene, result in results.items()}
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
    raced = races(rows)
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
        parts.append(
            f'<text x="{LEFT - 8}" y="{y + 4}" text-anchor="end" fill="#777">{peer}</text>'
        )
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
        into = collider_rows if result.row.startswith("collider.") else rows
        into.setdefault(result.row, {})[result.scene] = result
    replace_results(DOCS.parent / "README.md", summary(rows))
    replace_results(DOCS / "benchmarks.md", table(rows))
    (DOCS / "images" / "benchmarks.svg").write_text(chart(rows))
    replace_results(DOCS / "colliders.md", collider_table(collider_rows))


if __name__ == "__main__":
    main()
