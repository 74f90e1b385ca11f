"""The index. A term is in italics where it is defined, so the chapters already hold it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from .notebooks import Cell, chapters, exercise_in, read

_ITALICS = re.compile(r"(?<![*\w])\*([A-Za-z][^*$\n.]+)\*(?![*\w])")
_FOLDER = Path(__file__).parent
_EMPHASIS = set((_FOLDER / "not-terms.txt").read_text("utf-8").split("\n"))
HEADWORDS = {
    (int(chapter), term): entries.split("; ")
    for chapter, term, entries in re.findall(
        r"^(\d+) (.+) = (.+)$", (_FOLDER / "headwords.txt").read_text("utf-8"), re.MULTILINE
    )
}


class Definition(NamedTuple):
    term: str
    chapter: int
    paragraph: str
    label: str


def is_term(italics: str) -> bool:
    return italics.lower() not in _EMPHASIS


def headwords(term: str, chapter: int) -> list[str]:
    """What the index calls a term. An adjective such as *pooled* needs its noun there."""
    return HEADWORDS.get((chapter, term), [term])


def terms_in(paragraph: str) -> list[str]:
    if paragraph.startswith((":", "#", "-", "$$")):
        return []
    return [term for term in _ITALICS.findall(paragraph) if is_term(term)]


def _defining_paragraphs(cells: list[Cell], chapter: int) -> list[tuple[Cell, str, str]]:
    prose = [cell for cell in cells if cell.cell_type == "markdown" and not exercise_in(cell)]
    found = [(cell, part) for cell in prose for part in cell.source.split("\n\n") if terms_in(part)]
    return [(cell, part, f"terms-{chapter}-{place}") for place, (cell, part) in enumerate(found)]


def label_definitions(cells: list[Cell], chapter: int) -> None:
    for cell, paragraph, label in _defining_paragraphs(cells, chapter):
        cell.source = cell.source.replace(paragraph, f"({label})=\n{paragraph}", 1)


def definitions() -> Iterator[Definition]:
    for number, path in enumerate(chapters(), start=1):
        for _, paragraph, label in _defining_paragraphs(read(path).cells, number):
            yield from (Definition(term, number, paragraph, label) for term in terms_in(paragraph))


def index() -> str:
    places: dict[str, dict[int, str]] = defaultdict(dict)
    spelling: dict[str, str] = {}
    for term, number, _, label in definitions():
        for entry in headwords(term, number):
            spelt = spelling.setdefault(entry.lower().removesuffix("s"), entry)
            places[spelt].setdefault(number, label)
    letters: dict[str, list[str]] = defaultdict(list)
    for entry in sorted(places, key=lambda entry: re.split(r"\W+", entry.lower().replace("'", ""))):
        links = ", ".join(f"{{ref}}`{number} <{label}>`" for number, label in places[entry].items())
        letters[entry[0].upper()].append(f"{entry}, {links}")
    return "\n\n".join(
        f"**{letter}**\\\n" + "\\\n".join(entries) for letter, entries in letters.items()
    )
