"""The Sphinx extension that lists every passage of the site, for search.js to rank.

Sphinx's own index knows only which pages hold a word, and a chapter is a long page.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from .terms import headwords, is_term

_PASSAGES = (
    nodes.title,
    nodes.paragraph,
    nodes.caption,
    nodes.term,
    nodes.literal_block,
    addnodes.desc_signature,
)


def _text(node: nodes.Node) -> str:
    if isinstance(node, nodes.math):
        return rf"\({node.astext()}\)"
    if isinstance(node, nodes.raw):
        return " "
    if isinstance(node, nodes.Text):
        return node.astext()
    return ("" if isinstance(node, nodes.TextElement) else " ").join(map(_text, node.children))


def _defined_in(node: nodes.Element) -> int:
    """The number of the chapter if the passage defines a term, and otherwise 0."""
    return next((int(name.split("-")[1]) for name in node["ids"] if name.startswith("terms-")), 0)


def _is_section(node: nodes.Node) -> bool:
    """The body of an exercise or a theorem is a section too, but has no title."""
    return isinstance(node, nodes.section) and any(isinstance(n, nodes.title) for n in node)


def _passage(node: nodes.Element) -> dict[str, Any]:
    """Its `terms` and `names` are what it defines, and rank it above those that only use them."""
    if isinstance(node, addnodes.desc_signature):
        summary = node.parent.next_node(nodes.paragraph) or nodes.Text("")
        name = node["fullname"]
        return {"text": f"{name}: {_text(summary)}", "names": [name, name.split(".")[-1]]}
    if isinstance(node, nodes.literal_block):
        return {"text": node.astext(), "isCode": True}
    if chapter := _defined_in(node):
        terms = filter(is_term, map(_text, node.findall(nodes.emphasis)))
        entries = [entry for term in terms for entry in headwords(term, chapter)]
        return {"text": _text(node), "terms": entries}
    is_heading = isinstance(node, nodes.title) and isinstance(node.parent, nodes.section)
    return {"text": _text(node), "names": [_text(node)] if is_heading else []}


def _parts(parent: nodes.Element) -> Iterator[nodes.Element]:
    for child in parent.children:
        if isinstance(child, nodes.Element) and not _is_section(child):
            is_passage = isinstance(child, _PASSAGES) or _defined_in(child)
            yield from [child] if is_passage else _parts(child)


def _anchor(node: nodes.Element, spare: str) -> str:
    target = node.parent if isinstance(node, nodes.title | nodes.caption) else node
    target["ids"] = target["ids"] or [spare]
    return target["ids"][0]


def _record(app: Sphinx, docname: str) -> Path:
    """Kept between builds, which rewrite only the pages that changed."""
    return Path(app.doctreedir) / f"{docname}.passages.json"


def record_page(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if app.builder.format != "html":
        return
    sections = []
    for number, section in enumerate(doctree.findall(_is_section)):
        passages = [
            _passage(part) | {"anchor": _anchor(part, f"passage-{number}-{place}")}
            for place, part in enumerate(_parts(section))
        ]
        sections.append({"heading": _text(section.next_node(nodes.title)), "passages": passages})
    page = {
        "address": app.builder.get_target_uri(docname),
        "title": _text(app.env.titles[docname]),
        "number": app.env.toc_secnumbers.get(docname, {}).get("", ()),
        "sections": sections,
    }
    _record(app, docname).write_text(json.dumps(page), "utf-8")


def write_passages(app: Sphinx, error: Exception | None) -> None:
    if error is None and app.builder.format == "html":
        pages = (_record(app, name).read_text("utf-8") for name in app.env.collect_relations())
        script = f"const PAGES = [{','.join(pages)}];"  # a page on disk may not fetch JSON
        (Path(app.outdir) / "_static" / "passages.js").write_text(script, "utf-8")


def setup(app: Sphinx) -> dict[str, Any]:
    app.set_html_assets_policy("always")  # or the excerpts would have no MathJax
    app.connect("doctree-resolved", record_page, priority=900)
    app.connect("build-finished", write_passages)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
