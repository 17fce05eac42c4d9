"""What customers can have today. Every public page that names a GPU or a model asks here."""

from collections.abc import Mapping
from typing import Any

from sizing.engine.catalog.parts import Gpu, GpuServer, Part
from sizing.engine.catalog.snapshot import Catalog


def is_offered(part: Part, catalog: Catalog) -> bool:
    """A server goes off sale with its GPU."""
    if isinstance(part, GpuServer):
        return part.sku in catalog.servers
    return not part.retired and (not isinstance(part, Gpu) or part.for_sale)


def offers_model(slug: str, catalog: Catalog) -> bool:
    return slug in catalog.models and not catalog.models[slug].retired


def offers_all_of(request: Mapping[str, Any], catalog: Catalog) -> bool:
    """Whether the platform and the models that a request names are all offered."""
    has_platform = "platform" not in request or request["platform"] in catalog.platforms
    return has_platform and all(offers_model(work["model"], catalog) for work in request["workloads"])
