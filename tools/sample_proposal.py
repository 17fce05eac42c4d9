"""`python -m tools.sample_proposal [OUT]` makes the sample proposal, from the starter catalog."""

import os
import sys
from datetime import timedelta
from pathlib import Path

from sizing.documents.pdf import Cover, Proposal, proposal_pdf
from sizing.documents.proposal.demands import demands_of, need_of
from sizing.documents.proposal.offer import Option
from sizing.engine.request.requirement import Requirement
from sizing.engine.size import size
from sizing.engine.values import parse
from sizing.quote.adjustments import Adjustments
from sizing.quote.pricing import quote
from sizing.starter import starter_catalog
from upstation.cli.sources import start_django

REQUEST = {
    "workloads": [
        {"kind": "training", "model": "llama-3.1-70b", "tokens_b": 200, "days": 30, "software": "tuned"},
        {"kind": "inference", "model": "llama-3.1-70b", "precision": "fp8", "concurrent_requests": 400},
    ],
    "platform": "h200",
    "growth": {"outlook": "platform", "extra_gpus": 256},
    "storage": {"dataset_tb": 100, "data_kind": "text"},
    "site": {"rack_kw": 40, "floor_kg_m2": 1200, "racks_per_row": 10},
    "options": {"extras": ["installation"]},
}
COMMERCIALS = {
    "discount_pct": "6",
}
SUMMARY = (
    "This is a sample, made out to no real customer. One cluster trains a 70B model within a month "
    "while it serves the current one. Its spines and circuits are sized for another 256 GPUs, so "
    "growing replaces nothing."
)


def write_sample(path: Path) -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "upstation.settings")
    start_django()
    # A new site's templates. Models can be imported only once Django has started.
    from upstation.accounts.models import Company  # noqa: PLC0415
    from upstation.projects.commercials.wording import defaults_of, wording_from  # noqa: PLC0415

    catalog, company = starter_catalog(), Company()
    asked = parse(Requirement, REQUEST)
    design = size(asked, catalog)
    priced = quote(
        design, parse(Adjustments, COMMERCIALS | {"terms": company.terms, "region": company.region})
    )
    option = Option(design=design, quote=priced, demands=demands_of(asked, design, priced))
    cover = Cover(
        reference="SAMPLE",
        title="Training and serving platform",
        customer="Sample customer",
        dated=catalog.price_date,
    )
    letter = Proposal(
        revision=1,
        valid_until=catalog.price_date + timedelta(days=priced.validity_days),
        summary=SUMMARY,
        wording=wording_from(defaults_of(company), need_of(asked, design)),
    )
    path.write_bytes(proposal_pdf([option], cover, letter).content)


if __name__ == "__main__":
    write_sample(Path(sys.argv[1] if len(sys.argv) > 1 else "docs/sample-proposal.pdf"))
