"""The public pages for programs and language models to read."""

import re
from collections.abc import Callable, Iterable, Sequence

from sizing.engine.catalog.memo import once_per_catalog
from sizing.engine.catalog.snapshot import Catalog
from upstation.accounts.models import Company
from upstation.catalog.builds import builds_on_offer
from upstation.catalog.public import method
from upstation.catalog.public.tables import Row, full_tables
from upstation.catalog.public.terms import ESTIMATE_MARK, price_terms

_SITE_MAP = {
    "Sizing": (
        ("How solutions are sized", "catalog:sizing_md", "the rules, and the planning conventions in force"),
        ("Size a cluster", "projects:start", "four questions that give a priced design and its PDF"),
        ("What can it run?", "explore:hardware", "the models and speeds that given hardware allows"),
        ("Accuracy", "explore:accuracy", "predicted speeds beside published measurements"),
    ),
    "Catalog": (
        ("Catalog", "catalog:index_md", "every part on sale, with its specification and list price"),
        ("catalog.json", "catalog:json", "the same as JSON, with the conventions under `sizing`"),
    ),
    "API": (
        ("API guide", "api:docs", "how to size a request or predict a speed over HTTP, with examples"),
        ("OpenAPI document", "api:openapi", "the schema of every request and reply"),
    ),
}


def _text(words: str) -> str:
    """Staff's words, on one line and with no meaning as Markdown or HTML."""
    return re.sub(r"([\\`*_\[\]<>|#&])", r"\\\1", " ".join(words.split()))


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(map(_text, line))} |" for line in lines)


def _cells(row: Row) -> list[str]:
    figures = [f"{figure.text} (est.)" if figure.estimated else figure.text for figure in row.figures]
    return [row.key, row.name, *figures, row.notes]


@once_per_catalog
def _catalog_tables(catalog: Catalog) -> str:
    blocks = []
    for table in full_tables(catalog):
        key = "Slug" if table.kind == "ai_model" else "SKU"
        headings = [key, "Name", *(column.title for column in table.columns), "Notes"]
        blocks += [f"## {table.title}", _table(headings, map(_cells, table.rows))]
    return "\n\n".join(blocks)


def catalog_page(catalog: Catalog, company: Company) -> str:
    blocks = [
        f"# {_text(company.name)} catalog",
        f"{_text(price_terms(catalog, company.region))} {ESTIMATE_MARK}",
    ]
    if company.meeting_url:
        blocks.append(f"[Book a meeting](<{company.meeting_url.replace('>', '%3E')}>)")
    return "\n\n".join([*blocks, _catalog_tables(catalog)]) + "\n"


def sizing_page(catalog: Catalog) -> str:
    blocks = ["# How solutions are sized", method.INTRODUCTION]
    for stage in method.stages(catalog.sizing):
        blocks += [f"## {stage.title}", *stage.paragraphs]
    blocks.append("## Conventions in force")
    for title, conventions in method.conventions_in_force(catalog.sizing).items():
        rows = [(column.title, value, column.meaning) for column, value in conventions]
        blocks += [f"### {title}", _table(("Convention", "Value", "Meaning"), rows)]
    return "\n\n".join(blocks) + "\n"


def llms_txt(catalog: Catalog, company: Company, address_of: Callable[[str], str]) -> str:
    """A map of the site in the llms.txt format. `address_of` gives a route's absolute URL."""
    sections = {
        title: [(name, address_of(route), note) for name, route, note in links]
        for title, links in _SITE_MAP.items()
    }
    sections["Reference builds"] = [
        (build.title, f"{address_of('catalog:builds')}#{slug}", build.blurb)
        for slug, build in builds_on_offer(catalog).items()
    ]
    blocks = [
        f"# {_text(company.name)}",
        "> Sizes and prices GPU infrastructure for training, fine-tuning and serving AI models.",
        (
            "Four questions give the GPUs, servers, networks, storage, racks, power and a priced bill of "
            f"materials, with no account needed. {_text(price_terms(catalog, company.region))}"
        ),
    ]
    for title, links in sections.items():
        if links:
            blocks += [f"## {title}", "\n".join(f"- [{name}]({url}): {note}" for name, url, note in links)]
    return "\n\n".join(blocks) + "\n"
