"""Very different designs, for the tests of pages and PDFs."""

import re
from functools import cache
from html import unescape

from django.template.loader import render_to_string

from sizing.documents.sections.view import design_view
from sizing.engine.request.requirement import Requirement
from sizing.engine.size import size
from sizing.engine.values import parse
from sizing.quote.adjustments import Adjustments
from sizing.starter import starter_catalog

TRAINING = {
    "workloads": [{"kind": "training", "model": "llama-3.1-70b", "tokens_b": 500}],
    "platform": "h200",
}
MIXED = [
    {"model": "llama-3.1-70b", "precision": "fp8", "concurrent_requests": 800},
    {"model": "bge-large-en", "requests_per_s": 200},
    {"kind": "fine_tuning", "model": "qwen3-32b", "tokens_b": 20, "days": 7},
    {"kind": "training", "model": "llama-3.1-8b", "share": 0.01},
]
REQUESTS = {
    "one_node": {"workloads": [{"model": "llama-3.1-8b", "precision": "fp8", "concurrent_requests": 50}]},
    "two_nodes": {"nodes": 2, "platform": "h200"},
    "serving": {"workloads": [{"model": "llama-3.1-70b", "precision": "bf16", "concurrent_requests": 500}]},
    "training": TRAINING | {"gpus": 256},
    "weak_racks": TRAINING | {"gpus": 256, "site": {"rack_kw": 8}},
    "too_fast": {"workloads": [{"model": "llama-3.1-405b", "max_itl_ms": 1}]},
    "largest": TRAINING | {"gpus": 65_536, "storage": {"archive_tb": 50_000}},
    "growth": {"workloads": MIXED, "growth": {"extra_gpus": 512}, "storage": {"dataset_tb": 200}},
    "trial": {"workloads": MIXED[:1], "growth": {"outlook": "proof_of_concept"}},
    "box": {
        "workloads": [{"kind": "fine_tuning", "model": "llama-3.1-70b", "method": "qlora"}],
        "deployment": "workstation",
    },
    "no_box": {"workloads": TRAINING["workloads"], "deployment": "workstation"},
    "amd": {
        "workloads": [MIXED[0], MIXED[2], {"kind": "hpc", "gpus": 8}],
        "pins": {"server": "oam-mi355x-liquid"},
        "site": {"rack_kw": 80, "voltage": 400, "total_kw": 500},
        "equipment": [
            {"sku": "cpu-1u", "count": 2},
            {"name": "Firewall", "count": 2, "height_ru": 1, "kw": 0.4, "ports": 4, "unit_price": 12_000},
        ],
    },
    "rack_scale": {
        "gpus": 6 * 72,
        "platform": "gb300",
        "options": {"planes": 2},
        "site": {"rack_kw": 143, "racks_per_row": 8, "rack_positions": 40},
    },
    "infiniband": TRAINING
    | {"gpus": 256, "owned": [{"server": "hgx-h200", "count": 4}], "options": {"fabric": "infiniband"}},
    "everything": {
        "workloads": [
            work | {"name": f"Team {n} " + "with a very long name " * 5} for n, work in enumerate(MIXED * 8)
        ],
        "growth": {"load_factor": 4},
        "storage": {"dataset_tb": 900, "archive_tb": 9000, "read_gb_s": 900, "data_kind": "unknown"},
        "site": {"rack_kw": 8, "rack_positions": 3, "floor_kg_m2": 100, "colo_years": 3},
        "options": {"infiniband_required": True, "host_ram_ratio": 2, "local_nvme_tb": 60, "spare_nodes": 2},
    },
}
ADJUSTMENTS = parse(
    Adjustments,
    {
        "discount_pct": "4.5",
        "tax_pct": "8.875",
        "lines": {"compute:hgx-h200": {"quantity": 30, "unit_price": "299999.99", "discount_pct": 3}},
        "custom_lines": [
            {"id": "a", "kind": "installation", "description": "Rack, cable and test", "unit_price": 48_000},
            {"id": "b", "kind": "support", "description": "Support", "unit_price": 90_000, "optional": True},
        ],
        "terms": "Half is due on order and half on delivery.\n\nTitle passes on payment in full.",
    },
)


@cache
def sized(name):
    return size(parse(Requirement, REQUESTS[name]), starter_catalog())


def page_html(design, quote=None, *, working=True):
    context = {"view": design_view(design, quote, working=working)}
    return "".join(render_to_string(f"documents/{part}.html", context) for part in ("summary", "sections"))


def words(html):
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", html)).split())
