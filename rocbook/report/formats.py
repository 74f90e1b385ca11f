"""A document as HTML, as a Word file, and as a set of plain files."""

from base64 import b64encode
from datetime import UTC, datetime
from html import escape
from io import BytesIO
from typing import Any

import docx
from docx.oxml import OxmlElement
from docx.shared import Inches, Pt

from .document import Block, Heading, Paragraph, Picture, Table

_SCREEN_DPI, _PRINT_DPI = 130, 300
_STYLE = """
.rocbook { max-width: 46em; line-height: 1.5; overflow-wrap: break-word }
.rocbook figure { margin: 1.8em 0; overflow-x: auto }
.rocbook figcaption { font-size: 0.92em; margin: 0.4em 0; position: sticky; left: 0 }
.rocbook img { max-width: 100%; background: white }
.rocbook table { border-collapse: collapse; border-block: 2px solid; margin: 0; font-size: 0.92em }
.rocbook table :is(th, td) { padding: 0.2em 0.6em; text-align: left !important }
.rocbook td { vertical-align: top }
.rocbook thead th { border-bottom: 1px solid }
.rocbook tbody th { padding-top: 0.7em }
@media (max-width: 30em) { .rocbook table { font-size: 0.75em } }
"""


def _html_row(cells: list[str], columns: int) -> str:
    if len(cells) == 1:
        return f'<tr><th colspan="{columns}">{escape(cells[0])}</th></tr>'
    return f"<tr>{''.join(f'<td>{escape(cell)}</td>' for cell in cells)}</tr>"


def _html_block(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"<h{level}>{escape(text)}</h{level}>"
        case Paragraph(text):
            return f"<p>{escape(text)}</p>"
        case Table(_, caption, [headings, *rows]):
            head = "".join(f"<th>{escape(cell)}</th>" for cell in headings)
            body = "\n".join(_html_row(row, len(headings)) for row in rows)
            table = f"<table><thead><tr>{head}</tr></thead>\n<tbody>{body}</tbody></table>"
            return (
                f'<figure tabindex="0"><figcaption>{escape(caption)}</figcaption>{table}</figure>'
            )
    assert isinstance(block, Picture)
    data, caption = b64encode(block.image("png", _SCREEN_DPI)).decode(), escape(block.caption)
    image = f'<img alt="{caption}" src="data:image/png;base64,{data}">'
    return f"<figure>{image}<figcaption>{caption}</figcaption></figure>"


def html_fragment(blocks: list[Block]) -> str:
    """For a notebook. The classes keep it from typesetting text between dollar signs."""
    body = "\n".join(map(_html_block, blocks))
    classes = "rocbook tex2jax_ignore mathjax_ignore"
    return f'<style>{_STYLE}</style>\n<div class="{classes}">\n{body}\n</div>'


def html(blocks: list[Block]) -> bytes:
    title = next(block.text for block in blocks if isinstance(block, Heading))
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<body style="font-family: system-ui, sans-serif; max-width: 46em; margin: auto; padding: 1em">
{html_fragment(blocks)}
</body>
</html>
""".encode()


def _add_word_table(document: Any, rows: list[list[str]], width: int) -> None:
    table = document.add_table(0, len(rows[0]), "Table Grid")
    # Each column gets room for its longest cell, but a heading or a long sentence may wrap.
    needs = [
        4 + min(35, max(*map(len, heading.split()), *map(len, cells)))
        for heading, *cells in zip(*(row for row in rows if len(row) > 1), strict=True)
    ]
    for column, need in zip(table.columns, needs, strict=True):
        column.width = width * need // sum(needs)
    for row in rows:
        cells = table.add_row().cells
        if len(row) == 1:
            cells[0].merge(cells[-1])
        for cell, text in zip(cells, row, strict=False):
            run = cell.paragraphs[0].add_run(text)
            run.font.size, run.bold = Pt(9), row is rows[0] or len(row) == 1
    # The header repeats on each page, for which python-docx has no call.
    table.rows[0]._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))  # noqa: SLF001


def word(blocks: list[Block]) -> bytes:
    document, width = docx.Document(), Inches(6)
    properties = document.core_properties
    properties.author = properties.comments = ""
    properties.created = properties.modified = datetime.now(UTC)
    for block in blocks:
        match block:
            case Heading(text, level):
                document.add_heading(text, level - 1)
            case Paragraph(text):
                document.add_paragraph(text)
            case Table(_, caption, rows):
                document.add_paragraph(caption, "Caption").paragraph_format.keep_with_next = True
                _add_word_table(document, rows, width)
                document.add_paragraph()
            case Picture(_, caption):
                shape = document.add_picture(BytesIO(block.image("png", _PRINT_DPI)))
                scale = min(1, width / shape.width, Inches(8) / shape.height)
                shape.width, shape.height = (int(scale * n) for n in (shape.width, shape.height))
                document.paragraphs[-1].paragraph_format.keep_with_next = True
                document.add_paragraph(caption, "Caption")
    with BytesIO() as file:
        document.save(file)
        return file.getvalue()


def _inert(cell: Any) -> Any:
    """A spreadsheet would take text that begins with one of these signs for a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@")) else cell


def files(blocks: list[Block]) -> dict[str, bytes]:
    """Each table as CSV, each picture as PDF and PNG, and the text with the captions."""
    found, text = {}, []
    for block in blocks:
        match block:
            case Table(name, caption, _, data):
                table = data.reset_index().astype(object).map(_inert)
                found[f"{name}.csv"] = table.to_csv(index=False).encode("utf-8-sig")
                text.append(f"{caption} [{name}.csv]")
            case Picture(name, caption):
                found |= {f"{name}.{k}": block.image(k, _PRINT_DPI) for k in ("pdf", "png")}
                text.append(f"{caption} [{name}.pdf, {name}.png]")
            case _:
                text.append(block.text)
    return found | {"report.txt": "\n\n".join(text).encode() + b"\n"}
