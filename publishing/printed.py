"""The Sphinx extension that sets the PDF."""

import shutil
from pathlib import Path
from typing import Any

import matplotlib
from docutils import nodes
from PIL import Image
from sphinx.application import Sphinx

_PIXELS_PER_INCH = 165
_FONTS = ("DejaVuSansMono", "DejaVuSansMono-Bold", "DejaVuSansMono-Oblique")
_ELEMENTS = {
    "papersize": "a4paper",
    "extraclassoptions": "openany",
    "printindex": "",
    "tableofcontents": r"\sphinxtableofcontents\markboth{}{}",
    # A line of 100 characters must fit the page.
    "fvset": r"\fvset{fontsize=\fontsize{7.1pt}{9pt}\selectfont}",
}
_PREAMBLE = r"""
\setmonofont{DejaVuSansMono}[Path=./, Extension=.ttf, BoldFont=*-Bold, ItalicFont=*-Oblique,
    BoldItalicFont=*-Bold]
\let\fullsizecode\sphinxcode
\protected\def\sphinxcode#1{{\small\fullsizecode{#1}}}
\AtBeginEnvironment{sphinxadmonition}{\needspace{6\baselineskip}}
% titlesec calls these before a heading, which would otherwise be left behind by its box.
\newcommand{\sectionbreak}{\needspace{10\baselineskip}}
\newcommand{\subsectionbreak}{\needspace{13\baselineskip}}
% A chapter's number in figures: in words it would be TWENTYONE.
\renewcommand{\TheAlphaChapter}{\thechapter}
% Narrow columns are not justified, and are wide enough for a heading of one word.
\newcolumntype{T}{L}
\AtBeginDocument{\setlength{\tymin}{45pt}}
\usepackage{multicol}
\newenvironment{sphinxclassentries}{\begin{multicols}{2}\raggedright}{\end{multicols}}
% The last appendix supplies the heading, and citations by author and year need no numbers.
\makeatletter
\renewcommand{\@biblabel}[1]{}
\renewenvironment{sphinxthebibliography}[1]
    {\raggedright\list{}{\labelwidth=0pt \labelsep=0pt \leftmargin=2em \itemindent=-2em
        \itemsep=0pt}}
    {\endlist}
\makeatother
"""
# Sphinx would call the first figure of Appendix D "Figure 4.1". Sections lose their numbers, as
# on the site, or the solutions to Chapter 24 would be section D.23.
_APPENDIX = r"""
\appendix
\renewcommand{\thefigure}{\thechapter.\arabic{figure}}
\renewcommand{\thetable}{\thechapter.\arabic{table}}
\renewcommand{\theequation}{\thechapter.\arabic{equation}}
\setcounter{secnumdepth}{0}
"""


def configure(app: Sphinx) -> None:
    if app.builder.format != "latex":
        return
    elements = app.config.latex_elements
    elements.update(_ELEMENTS, preamble=elements.get("preamble", "") + _PREAMBLE)
    app.builder.context.update(elements)
    app.config.latex_domain_indices = False

    # LaTeX counts parts as a level and Sphinx does not, which would give Exercise 1.8.1.
    depth = app.config.numfig_secnum_depth

    def number_within(levels: int) -> list[str]:
        app.config.numfig_secnum_depth = levels
        return []

    app.connect("env-get-updated", lambda *_: number_within(1), priority=100)
    app.connect("env-get-updated", lambda *_: number_within(depth), priority=900)
    app.connect("doctree-read", leave_out_folded_code)
    for edit in (size_figures, title_proofs, give_pages, drop_empty_paragraphs):
        app.connect("doctree-resolved", edit)
    app.connect("build-finished", finish)


def leave_out_folded_code(app: Sphinx, doctree: nodes.document) -> None:
    for part in list(doctree.findall(nodes.container)):
        if "cell_input" in part["classes"] and "tag_hide-input" in part.parent["classes"]:
            part.parent.remove(part)


def size_figures(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """One scale for all, so that every figure's lettering is the size of the text."""
    for image in doctree.findall(nodes.image):
        with Image.open(Path(app.srcdir) / image["uri"]) as picture:
            image["width"] = f"{min(picture.width / _PIXELS_PER_INCH, 6):.2f}in"
        image["align"] = "center"
        image.attributes.pop("height", None)


def title_proofs(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """sphinx-proof starts the text with the word, and leaves the box's title bar blank."""
    for box in doctree.findall(nodes.admonition):
        if "proof" in box["classes"]:
            start = box.next_node(nodes.Text)
            start.parent.replace(start, nodes.Text(start.removeprefix("Proof. ")))
            box.insert(0, nodes.title(text="Proof"))


def give_pages(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Links cannot be followed on paper, so the index and the exercises name a page."""
    for link in list(doctree.findall(nodes.reference)):
        document, _, label = link.get("refuri", "").removeprefix("%").partition("#")
        command = rf"\pageref*{{\detokenize{{{document}:{label}}}}}"
        page = nodes.raw(text=command, format="latex")
        if label.startswith("terms-"):
            link[:] = [page]
        elif label.startswith("solution-exercise-"):
            link[:] = [nodes.Text("Solution on page\N{NO-BREAK SPACE}"), page, nodes.Text(".")]
            # On a line of its own it could be all that a page holds.
            line = link.parent
            line.previous_sibling().extend([nodes.Text(" "), link])
            line.parent.remove(line)


def drop_empty_paragraphs(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """One in a table's empty cell would double the height of its row."""
    for cell in doctree.findall(nodes.entry):
        cell[:] = [part for part in cell.children if part.children]


def finish(app: Sphinx, error: Exception | None) -> None:
    if error is not None:
        return
    folder = Path(app.outdir)
    for font in _FONTS:
        shutil.copy(Path(matplotlib.get_data_path()) / "fonts" / "ttf" / f"{font}.ttf", folder)
    # The theme asks for bbm, whose fonts come only in a package of over a gigabyte.
    (folder / "bbm.sty").write_text(r"\ProvidesPackage{bbm}\newcommand{\mathbbm}[1]{\mathbb{#1}}")
    (source,) = folder.glob("*.tex")
    part = r"\part{Appendices}"
    source.write_text(source.read_text("utf-8").replace(part, part + _APPENDIX), "utf-8")


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("builder-inited", configure, priority=900)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
