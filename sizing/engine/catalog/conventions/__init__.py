"""The planning conventions: every figure that a sizing rule leans on. Staff edit them in the catalog."""

from sizing.engine.catalog.conventions.box import BoxConventions
from sizing.engine.catalog.conventions.builds import BuildConventions
from sizing.engine.catalog.conventions.compute import ComputeConventions, DefaultAnswers
from sizing.engine.catalog.conventions.networks import NetworkConventions
from sizing.engine.catalog.conventions.running_costs import RunningCosts
from sizing.engine.catalog.conventions.site import SiteConventions
from sizing.engine.catalog.conventions.storage import StorageConventions
from sizing.engine.values import Frozen


class Conventions(
    RunningCosts,
    BoxConventions,
    BuildConventions,
    SiteConventions,
    StorageConventions,
    NetworkConventions,
    ComputeConventions,
    DefaultAnswers,
):
    """One flat set of figures. `SECTIONS` groups them for people."""


SECTIONS: dict[str, type[Frozen]] = {
    "Default answers": DefaultAnswers,
    "GPUs and nodes": ComputeConventions,
    "Networks": NetworkConventions,
    "Storage": StorageConventions,
    "Racks and the site": SiteConventions,
    "Builds": BuildConventions,
    "Desk-side boxes": BoxConventions,
    "Running costs": RunningCosts,
}
