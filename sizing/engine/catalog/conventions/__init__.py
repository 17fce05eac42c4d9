"""The planning conventions: every figure that a sizing rule leans on. Staff edit them in the catalog."""

from pydantic import model_validator

from sizing.engine.catalog.conventions.box import BoxConventions
from sizing.engine.catalog.conventions.builds import BuildConventions
from sizing.engine.catalog.conventions.compute import ComputeConventions, DefaultAnswers
from sizing.engine.catalog.conventions.extras import ExtrasConventions
from sizing.engine.catalog.conventions.networks import NetworkConventions
from sizing.engine.catalog.conventions.presets import KindsOfUse
from sizing.engine.catalog.conventions.running_costs import RunningCosts
from sizing.engine.catalog.conventions.site import SiteConventions
from sizing.engine.catalog.conventions.storage import StorageConventions
from sizing.engine.values import Frozen

# No rule reads these any more, but stored catalog versions and saved files still hold them.
DROPPED = {"active_user_fraction"}


class Conventions(
    RunningCosts,
    ExtrasConventions,
    BoxConventions,
    BuildConventions,
    SiteConventions,
    StorageConventions,
    NetworkConventions,
    ComputeConventions,
    KindsOfUse,
    DefaultAnswers,
):
    """One flat set of figures. `SECTIONS` groups them for people."""

    @model_validator(mode="before")
    @classmethod
    def _without_dropped(cls, data: object) -> object:
        return {k: v for k, v in data.items() if k not in DROPPED} if isinstance(data, dict) else data


SECTIONS: dict[str, type[Frozen]] = {
    "Default answers": DefaultAnswers,
    "Kinds of use": KindsOfUse,
    "GPUs and nodes": ComputeConventions,
    "Networks": NetworkConventions,
    "Storage": StorageConventions,
    "Racks and the site": SiteConventions,
    "Builds": BuildConventions,
    "Desk-side boxes": BoxConventions,
    "Extras and hand-over": ExtrasConventions,
    "Running costs": RunningCosts,
}
