"""Parts of the appendices that are made from the chapters and from the benchmarks' results.

A page asks for one with a line such as `% generated: lessons 1 2`.
"""

import re
from collections.abc import Callable
from pathlib import Path

from . import measurements, terms
from .notebooks import ROOT, chapters, exercises, read, solutions_of, tagged


def sources() -> str:
    """The package's note on its data, with each row of its wide table as a paragraph."""
    text = (ROOT / "rocbook" / "datasets" / "SOURCES.md").read_text("utf-8")
    rows = [line.strip("| ").split(" | ") for line in text.splitlines() if line.startswith("| `")]
    rows.sort(key=lambda row: row[0].strip("`"))
    entry = "{}\n: {} rows. {}. Copy and terms: {}.\n: {}."
    return "\n\n".join([text.split("\n\n")[1], *(entry.format(*row) for row in rows)])


def _materials(chapter: Path) -> str:
    """Links to files that Sphinx does not build. As raw HTML, they stay out of the PDF."""
    course, number = "../../course", int(chapter.name[:2])
    links = [f'<a href="{course}/slides/{chapter.stem}.html">Slides for Chapter {number}</a>']
    if exercises(chapter):
        handout = f"{course}/handouts/{chapter.stem}-exercises.ipynb"
        links.append(f'<a href="{handout}" download>Handout for Chapter {number}</a>')
    return f"```{{raw}} html\n<p>{' · '.join(links)}</p>\n```"


def lessons(*numbers: str) -> str:
    """What the chapters and their solutions say about teaching them."""
    parts = []
    for number in numbers:
        path = chapters()[int(number) - 1]
        first = read(path).cells[0].source
        link = f"{{numref}}`Chapter %s <{re.findall(r'ch-[a-z-]+', first)[0]}>`"
        aims = "Students learn" + re.findall(r"^You will learn(.+)", first, re.MULTILINE)[0]
        aims = re.sub(r"\byour\b", "their", re.sub(r"\byou\b", "they", aims))
        mistakes = (
            tagged(read(solutions_of(path)).cells, "mistakes")[0].source if exercises(path) else ""
        )
        parts.append(f"**{link}.** {aims} {mistakes.replace('**', '*')}")
        parts.append(_materials(path))
    return "\n\n".join(parts)


_PARTS: dict[str, Callable[..., str]] = {
    part.__name__: part
    for part in (
        measurements.coverage,
        measurements.shortfalls,
        measurements.goodness,
        measurements.speed,
        measurements.scaling,
        measurements.sorts,
        measurements.memory,
        sources,
        lessons,
        terms.index,
    )
}


def expand(page: str) -> str:
    def part(match: re.Match[str]) -> str:
        name, *arguments = match[1].split()
        return _PARTS[name](*arguments)

    return re.sub(r"^% generated: (.+)$", part, page, flags=re.MULTILINE)
