"""The questions behind the cost of owning against renting."""

from sizing.readers import numbers as units
from upstation.projects.answers.question import Question, Setting, convention, for_clusters


def in_colocation(setting: Setting) -> bool:
    return for_clusters(setting) and setting.answers.get("site.racks_from") == "colo"


def _cloud(name: str, label: str, help_text: str = "") -> Question:
    return Question(
        f"ownership.{name}_usd_h",
        label,
        help_text,
        units.DOLLARS_A_GPU_HOUR,
        otherwise="the catalog’s price",
        when=lambda setting: not setting.answers.get("ownership.must_own"),
    )


_SECOND = "Only for a design with two kinds of GPU."

OWNERSHIP = (
    Question(
        "ownership.must_own",
        "The data must stay on our premises",
        "Renting is then not compared.",
        reshapes=True,
    ),
    Question(
        "ownership.utilization",
        "Time the GPUs are busy",
        "As a share of all hours.",
        units.PERCENT,
        otherwise="worked out from the work",
    ),
    Question(
        "ownership.electricity_usd_kwh",
        "Price of electricity",
        unit=units.DOLLARS_A_KWH,
        default=convention("electricity_usd_kwh"),
    ),
    Question("ownership.pue", "PUE", "The building’s power over the equipment’s.", default=convention("pue")),
    Question(
        "ownership.idle_power_fraction",
        "Power when idle",
        "As a share of the power when busy.",
        units.PERCENT,
        default=convention("idle_power_fraction"),
    ),
    Question(
        "ownership.support_fraction",
        "Support each year",
        "As a share of the purchase price.",
        units.PERCENT,
        default=convention("support_fraction"),
    ),
    Question(
        "ownership.colo_usd_kw_month",
        "Price of colocation",
        unit=units.DOLLARS_A_KW_MONTH,
        otherwise="the catalog’s rate for the term",
        when=in_colocation,
    ),
    _cloud("cloud_on_demand", "Cloud price, on demand"),
    _cloud("cloud_long_term", "Cloud price, long term"),
    _cloud("second_cloud_on_demand", "Second GPU’s cloud price, on demand", _SECOND),
    _cloud("second_cloud_long_term", "Second GPU’s cloud price, long term", _SECOND),
)
