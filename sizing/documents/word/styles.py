"""An empty Word document in the proposal's look. All of the look is in styles, which a tender can replace."""

from datetime import UTC, datetime

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Inches, Mm, Pt, RGBColor

from sizing.documents.drawings import palette

_PAGES = {"letter": (Inches(8.5), Inches(11)), "a4": (Mm(210), Mm(297))}
_MARGIN = Inches(0.75)
# Name: size, space before and space after in points, and colour.
_PARAGRAPHS = {
    "Normal": (9, 0, 4, palette.TEXT),
    "Title": (20, 0, 6, palette.INK),
    "Heading 1": (12, 9, 3, palette.GREEN),
    "Heading 2": (10.5, 8, 3, palette.INK),
    "Caption": (9, 6, 3, palette.INK),
    "List Bullet": (9, 0, 3, palette.TEXT),
    "Footer": (7.5, 0, 0, palette.MUTED),
    "Note": (8.5, 3, 4, palette.MUTED),
    "Notice": (9, 4, 4, palette.INK),
    "Table Text": (8.5, 1.5, 1.5, palette.TEXT),
    "Table Figure": (8.5, 1.5, 1.5, palette.TEXT),
}
_RULES = "".join(
    f'<w:{edge} w:val="single" w:sz="4" w:color="D0D6DC"/>' for edge in ("top", "bottom", "insideH")
)


def element(tag: str, inside: str = "", **attributes: str) -> BaseOxmlElement:
    """For what python-docx has no property for. Nobody's own words go through here."""
    written = "".join(f' w:{name}="{value}"' for name, value in attributes.items())
    return parse_xml(f"<w:{tag} {nsdecls('w')}{written}>{inside}</w:{tag}>")


def shading(colour: str) -> BaseOxmlElement:
    return element("shd", val="clear", fill=colour.removeprefix("#"))


def new_document(paper: str, *, title: str, author: str, footer: str) -> Document:
    document = docx.Document()
    about = document.core_properties
    about.title, about.author, about.comments, about.last_modified_by = title[:255], author, "", ""
    about.created = about.modified = datetime.now(UTC)
    page = document.sections[0]
    page.page_width, page.page_height = _PAGES[paper]
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = _MARGIN
    _set_styles(document)
    line = page.footer.paragraphs[0]
    line.add_run(f"{footer} · Page ")
    line._p.append(element("fldSimple", "<w:r><w:t>1</w:t></w:r>", instr="PAGE"))
    return document


def _set_styles(document: Document) -> None:
    styles = document.styles
    styles.add_style("Aside", WD_STYLE_TYPE.CHARACTER).font.color.rgb = _colour(palette.MUTED)
    for name, (size, before, after, colour) in _PARAGRAPHS.items():
        style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        if name == "Notice":
            style.element.get_or_add_pPr().append(shading(palette.SUNKEN))
        # The template's headings name a theme's font, which would win over ours.
        style.element.get_or_add_rPr()._remove_rFonts()
        style.font.name, style.font.size, style.font.color.rgb = "Arial", Pt(size), _colour(colour)
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1.05
    styles["Table Figure"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    styles["Caption"].paragraph_format.keep_with_next = True
    ruled = styles.add_style("Ruled", WD_STYLE_TYPE.TABLE)
    ruled.base_style = styles["Normal Table"]
    ruled.element.append(element("tblPr", f"<w:tblBorders>{_RULES}</w:tblBorders>"))


def _colour(code: str) -> RGBColor:
    return RGBColor.from_string(code.removeprefix("#"))
