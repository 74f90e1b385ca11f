"""The teaching guide's plan fits the chapters as they are."""

import re

from publishing import generated
from publishing.notebooks import BOOK, chapters, exercises

GUIDE = (BOOK / "appendices" / "teaching.md").read_text("utf-8")


def test_each_chapter_is_taught_once():
    lines = re.findall(r"^% generated: lessons (.+)$", GUIDE, re.MULTILINE)
    assert sorted(map(int, " ".join(lines).split())) == list(range(1, len(chapters()) + 1))


def test_each_exercise_that_is_set_exists():
    existing = {exercise.number for path in chapters() for exercise in exercises(path)}
    named = set(re.findall(r"\b[1-9]\d?\.\d\b", GUIDE))
    assert named and named <= existing


def test_the_objectives_speak_of_the_students_and_not_to_them():
    objectives = re.findall(r"Students learn[^.]+", generated.expand(GUIDE))
    assert len(objectives) == len(chapters())
    assert [aim for aim in objectives if re.search(r"\byour?\b", aim)] == []
