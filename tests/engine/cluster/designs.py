"""Short ways to ask for a design."""

from collections import Counter

from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.request.requirement import Requirement
from sizing.engine.size import size
from sizing.engine.values import parse
from sizing.starter import starter_catalog

PCIE = "rtx-pro-6000-server"


def design(*workloads, catalog=None, every_platform=False, **request):
    requirement = parse(Requirement, {"workloads": list(workloads), **request})
    return size(requirement, catalog or starter_catalog(), shortlist=not every_platform)


def quickly(*, catalog=None, advise=False, **request):
    return size(parse(Requirement, request), catalog or starter_catalog(), advise=advise)


def billed(result, group=None):
    lines = (line for line in result.bom.lines if group in (None, line.group))
    return sum((Counter({line.sku: line.quantity}) for line in lines), Counter())


def h200s(nodes, *workloads, **request):
    return design(*workloads, nodes=nodes, platform="h200", **request)


def serve(model="llama-3.1-8b", **fields):
    return {"kind": "inference", "model": model, **fields}


def train(model="llama-3.1-70b", **fields):
    return {"kind": "training", "model": model, **fields}


def tune(model="llama-3.1-8b", **fields):
    return {"kind": "fine_tuning", "model": model, **fields}


def hpc(gpus, **fields):
    return {"kind": "hpc", "gpus": gpus, **fields}


def findings(result):
    return {finding.code: finding for finding in reversed(result.findings)}


def quantities(result, group):
    return {line.sku: line.quantity for line in result.bom.lines if line.group == group}


def catalog_with(*, without=(), changed=None, **conventions):
    data = starter_catalog().model_dump()
    data["parts"] = [p | (changed or {}).get(p["sku"], {}) for p in data["parts"] if p["sku"] not in without]
    data["sizing"] |= conventions
    return Catalog.model_validate(data)
