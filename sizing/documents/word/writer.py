"""Walks a document's HTML, and writes each block as what Word has for it."""

import re
from collections.abc import Iterator, Sequence
from io import BytesIO

from docx.document import Document
from docx.shared import Emu, Length, Pt
from docx.table import _Cell, _Row
from docx.text.paragraph import Paragraph
from lxml.html import HtmlElement, builder, document_fromstring

from sizing.documents.drawings import palette
from sizing.documents.word.pictures import as_pngs
from sizing.documents.word.styles import element, new_document, shading

_SVG = re.compile(r"<svg .*?</svg>", re.DOTALL)
_STYLE_OF_TAG = {
    "h1": "Title",
    "h2": "Heading 1",
    "h3": "Heading 2",
    "figcaption": "Caption",
    "li": "List Bullet",
}
_STYLE_OF_CLASS = {
    "caption": "Caption",
    "topic-name": "Caption",
    "notice": "Notice",
    "price-terms": "Note",
    "contact": "Note",
    "pairs": "List Bullet",
}
_BLOCKS = {"p", "div", "ul", "ol", "dl", "table", "figure", "section", "svg", "img", *_STYLE_OF_TAG}
_POINTS_A_UNIT, _POINTS_A_NARROW_UNIT = 0.68, 0.53
_LOGO_POINTS = (110, 30)
_SIGNING_ROOM = Pt(26)


def word_file(html: str, logo_png: bytes = b"") -> bytes:
    root = document_fromstring(html)
    body = root.body
    document = new_document(
        body.get("data-paper"),
        title=root.findtext("head/title") or "",
        author=body.get("data-seller"),
        footer=body.get("data-footer"),
    )
    # An HTML parser changes the case of SVG's names, so the drawings are taken from the text.
    pictures = dict(zip(body.iter("svg"), as_pngs(_SVG.findall(html)), strict=True))
    _Writer(document, pictures, logo_png).block(body, "Normal")
    content = BytesIO()
    document.save(content)
    return content.getvalue()


def _classes(node: HtmlElement) -> list[str]:
    return str(node.get("class", "")).split()


def _words(node: HtmlElement) -> str:
    return " ".join(node.text_content().split())


def _runs(node: HtmlElement, style: str | None) -> Iterator[tuple[str, str | None]]:
    """Its text in pieces, each with its character style. What HTML sets apart by layout gets a space."""
    if node.tag in ("b", "strong") or {"notice-title", "badge"} & {*_classes(node)}:
        style = "Strong"
    elif node.tag == "small" or {"est", "sku", "muted"} & {*_classes(node)}:
        style = "Aside"
    if node.tag in ("br", "small"):
        yield "\n", None
    yield re.sub(r"[ \t\r\n]+", " ", node.text or ""), style
    for child in node:
        yield from _runs(child, style)
        yield re.sub(r"[ \t\r\n]+", " ", child.tail or ""), style


def _as_table(figures: Sequence[HtmlElement]) -> HtmlElement:
    """Tiles side by side become rows: a label, its figure and a note."""
    rows = []
    for figure in figures:
        if figure.tag == "p":
            label, value, note = figure.text or "", _words(figure[0]), figure[0].tail or ""
        else:
            label, value, note = _words(figure[0]), figure[1].text or "", _words(figure[1][0])
        rows.append(builder.TR(builder.TD(label), builder.TD(builder.B(value)), builder.TD(note)))
    return builder.TABLE(*rows)


def _shares(rows: Sequence[HtmlElement], columns: int) -> list[float]:
    """Of the page's width, by column: figures get the room that they need, and words share the rest."""
    longest, is_figure = [4] * columns, [False] * columns
    for row in rows:
        for index, cell in enumerate(reversed(row), 1):
            if cell.get("colspan") is None:
                is_heading = row.getparent().tag == "thead"
                parts = _words(cell).split() if is_heading else [_words(cell)]
                longest[-index] = max([longest[-index], *map(len, parts)])
                is_figure[-index] |= "num" in _classes(cell)
    weights = [n + 4 if figure else min(n + 6, 48) for n, figure in zip(longest, is_figure, strict=True)]
    return [weight / sum(weights) for weight in weights]


class _Writer:
    def __init__(self, document: Document, pictures: dict[HtmlElement, bytes], logo_png: bytes) -> None:
        self.document, self.pictures, self.logo_png = document, pictures, logo_png
        page = document.sections[0]
        self.width = (page.page_width or 0) - 2 * (page.left_margin or 0)
        # Setting a style by its name searches them all, each time.
        self.style_ids = {style.name: style.style_id for style in document.styles}
        self.starts_page = False
        self.last_picture: Paragraph | None = None

    def block(self, node: HtmlElement, style: str) -> None:
        classes = _classes(node)
        style = next((_STYLE_OF_CLASS[name] for name in classes if name in _STYLE_OF_CLASS), style)
        self.starts_page |= node.get("id") in ("facilities", "working")
        if node.tag == "nav":
            # Word makes its own contents from the headings, with its own page numbers.
            return
        if node.tag == "table":
            self.table(node)
        elif "tiles" in classes or "stats" in classes:
            self.table(_as_table(node))
        elif node.tag == "svg":
            self.drawing(node)
        elif node.tag == "pre":
            # A command runs only with its own line breaks.
            self.paragraph("Note").add_run(node.text_content())
        elif node.tag == "img":
            self.logo()
        elif any(child.tag in _BLOCKS for child in node) and not self._is_one_line(node):
            for child in node:
                self.block(child, style)
        elif _words(node):
            paragraph = self.paragraph(_STYLE_OF_TAG.get(node.tag, style))
            self.write(paragraph, node)
            if {"section-lede", "panel-lede", "badge"} & {*classes}:
                paragraph.paragraph_format.keep_with_next = True

    @staticmethod
    def _is_one_line(node: HtmlElement) -> bool:
        """A caveat is a badge and a sentence."""
        return node.tag == "li" and "findings" in _classes(node.getparent())

    def paragraph(self, style: str) -> Paragraph:
        paragraph = self.document.add_paragraph()
        paragraph._p.style = self.style_ids[style]
        if self.starts_page:
            paragraph.paragraph_format.page_break_before = True
        self.starts_page, self.last_picture = False, None
        return paragraph

    def write(self, paragraph: Paragraph, node: HtmlElement, style: str | None = None) -> None:
        is_right_to_left = node.get("dir") == "rtl"
        if is_right_to_left:
            paragraph._p.get_or_add_pPr().append(element("bidi"))
        at_start = True
        for piece, piece_style in _runs(node, style):
            if text := piece.lstrip(" ") if at_start else piece:
                run = paragraph.add_run(text)
                if piece_style:
                    run._r.style = self.style_ids[piece_style]
                at_start = text.endswith((" ", "\n"))

    def table(self, node: HtmlElement) -> None:
        rows = list(node.iter("tr"))
        shares = _shares(rows, sum(int(cell.get("colspan", 1)) for cell in rows[0]))
        table = self.document.add_table(0, len(shares))
        table._tbl.tblStyle_val, table.autofit = self.style_ids["Ruled"], False
        for column, share in zip(table.columns, shares, strict=True):
            column.width = Emu(round(self.width * share))
        for row in rows:
            # A short table stays on one page, and no table leaves its headings or its total alone.
            stays = row is not rows[-1] and (len(rows) <= 8 or row in (*rows[:2], *rows[-3:]))
            self.row(table.add_row(), row, keeps_with_next=stays or "group" in _classes(row))
        if "signatures" in _classes(node):
            for signed in table.rows[1:]:
                signed.height = Length(2 * _SIGNING_ROOM)
        # Word joins two tables that have nothing between them.
        gap = self.paragraph("Normal").paragraph_format
        gap.space_after, gap.line_spacing = Pt(0), Pt(4)

    def row(self, row: _Row, node: HtmlElement, *, keeps_with_next: bool) -> None:
        is_heading = node.getparent().tag == "thead"
        stands_out = is_heading or bool({"group", "total", "sum"} & {*_classes(node)})
        settings = row._tr.get_or_add_trPr()
        settings.extend([element("cantSplit"), *[element("tblHeader")] * is_heading])
        cells = iter(row.cells)
        for source in node:
            first, *spanned = (next(cells) for _ in range(int(source.get("colspan", 1))))
            cell: _Cell = first.merge(spanned[-1]) if spanned else first
            if stands_out:
                cell._tc.get_or_add_tcPr().append(shading(palette.SUNKEN))
            paragraph = cell.paragraphs[0]
            paragraph._p.style = self.style_ids["Table Figure" if "num" in _classes(source) else "Table Text"]
            if keeps_with_next:
                paragraph.paragraph_format.keep_with_next = True
            self.write(paragraph, source, "Strong" if stands_out else None)

    def drawing(self, node: HtmlElement) -> None:
        """Narrow ones stand three abreast, unless a caption comes between them."""
        is_narrow = "narrow-drawing" in _classes(node.getparent())
        paragraph = (is_narrow and self.last_picture) or self.paragraph("Normal")
        scale = _POINTS_A_NARROW_UNIT if is_narrow else _POINTS_A_UNIT
        width = min(self.width, Pt(float(node.get("width")) * scale))
        picture = paragraph.add_run().add_picture(BytesIO(self.pictures[node]), width=Emu(width))
        picture._inline.docPr.set("descr", node.findtext("desc") or "")
        self.last_picture = paragraph

    def logo(self) -> None:
        picture = self.paragraph("Normal").add_run().add_picture(BytesIO(self.logo_png))
        scale = min(Pt(_LOGO_POINTS[0]) / picture.width, Pt(_LOGO_POINTS[1]) / picture.height)
        picture.width, picture.height = Emu(round(picture.width * scale)), Emu(round(picture.height * scale))
