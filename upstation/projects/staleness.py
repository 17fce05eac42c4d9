"""How a draft's catalog version has aged."""

from sizing.engine.design.result import Design
from upstation.catalog.versions import current_version, retired_since
from upstation.projects.models import Scenario


def has_newer_catalog(scenario: Scenario) -> bool:
    return current_version().digest != scenario.catalog_version.digest


def retired_parts(scenario: Scenario, design: Design | None) -> list[str]:
    """The names of the design's parts that have gone off sale since it was priced."""
    if design is None or not has_newer_catalog(scenario):
        return []
    used = {pool.platform: pool.name for pool in design.pools}
    used |= {line.sku: line.description for line in design.bom.lines}
    retired = retired_since(scenario.catalog_version_id)
    return [name for sku, name in used.items() if sku in retired]
