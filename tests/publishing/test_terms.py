"""The index lists each term under words that can stand alone, and by which search finds it."""

import re

from publishing import terms

DEFINITIONS = list(terms.definitions())


def starts(text):
    """Four letters stand in for the stems that search compares."""
    small = {"a", "and", "at", "in", "of", "the"}  # which search ignores
    return {word[:4] for word in re.findall(r"[a-z]+", text.lower()) if word not in small}


def test_each_headword_belongs_to_a_term_in_italics():
    defined = {(found.chapter, found.term) for found in DEFINITIONS}
    assert set(terms.HEADWORDS) - defined == set()


def test_the_words_of_an_entry_occur_in_its_paragraph():
    missing = [
        (chapter, entry)
        for term, chapter, paragraph, _ in DEFINITIONS
        for entry in terms.headwords(term, chapter)
        if not starts(entry) <= starts(paragraph)
    ]
    assert missing == []


def test_the_index_joins_the_spellings_of_a_term_and_parts_its_meanings():
    index = re.sub(r"\{ref\}`(\d+) <[\w-]+>`", r"\1", terms.index())
    lines = [line.rstrip("\\") for line in index.splitlines()]
    assert {"proper curve, 2, 28", "kernel, 34", "kernel of a U-statistic, 3"} <= set(lines)
    assert not any(line.startswith(("proper,", "pooled,")) for line in lines)
