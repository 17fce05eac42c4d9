"""The questions about what is bought: its kind, its size and its growth."""

from sizing.engine.catalog.box_parts import WallCircuit
from sizing.readers import numbers as units
from sizing.readers.numbers import counting
from upstation.projects.answers.keys import workloads_of
from upstation.projects.answers.question import (
    Choices,
    Question,
    Setting,
    convention,
    for_boxes,
    for_clusters,
)
from upstation.projects.answers.work import GPUS

NODES = counting("nodes", "8", "servers")


def _platform_choices(setting: Setting) -> Choices:
    catalog, chosen = setting.catalog, setting.answers.get("platform")
    in_boxes = [sku for sku, gpu in catalog.gpus.items() if gpu.workstation and not gpu.retired]
    offered = in_boxes if setting.is_box else catalog.platforms
    return {sku: gpu.name for sku, gpu in catalog.gpus.items() if sku in offered or sku == chosen}


def _server_choices(setting: Setting) -> Choices:
    catalog, gpu, chosen = (
        setting.catalog,
        setting.answers.get("platform"),
        setting.answers.get("pins.server"),
    )
    offered = {sku: each.server.name for sku, each in catalog.servers.items() if gpu in (None, each.gpu.sku)}
    return {chosen: chosen, **offered} if chosen else offered


def _can_pin_server(setting: Setting) -> bool:
    """Asked where some GPU has several servers. Choosing another GPU sets a chosen server aside."""
    catalog, chosen = setting.catalog, setting.answers.get("pins.server")
    if chosen in catalog.servers and setting.answers.get("platform") not in (
        None,
        catalog.servers[chosen].gpu.sku,
    ):
        return False
    return for_clusters(setting) and (bool(chosen) or len(catalog.servers) > len(catalog.platforms))


def _only_in_boxes(setting: Setting) -> str:
    catalog, chosen = setting.catalog, setting.answers["platform"]
    is_card = chosen in catalog.gpus and catalog.gpus[chosen].workstation and chosen not in catalog.platforms
    return "this card is sold only in a desk-side box" if is_card and not setting.is_box else ""


def _outlet_choices(setting: Setting) -> Choices:
    return {outlet.sku: outlet.name for outlet in setting.catalog.on_sale(WallCircuit)}


def _grows(setting: Setting) -> bool:
    return for_clusters(setting) and setting.answers.get("growth.outlook") == "platform"


HARDWARE = (
    Question(
        "deployment",
        "Where it goes",
        choices={"cluster": "Servers in racks", "workstation": "One desk-side box"},
        reshapes=True,
    ),
    Question(
        "options.build",
        "Build",
        choices={
            "standard": "Standard: ready to train or grow",
            "lean": "Lean: this work and no more",
            "resilient": "Resilient: survives losing a server",
        },
        default=convention("opening_build"),
        when=for_clusters,
        reshapes=True,
    ),
    Question(
        "platform",
        "GPU",
        "The cheapest that suits, unless you choose.",
        choices=_platform_choices,
        otherwise="Recommend one",
        reshapes=True,
        unused=_only_in_boxes,
    ),
    Question(
        "pins.server", "Server", choices=_server_choices, otherwise="Recommend one", when=_can_pin_server
    ),
    Question("gpus", "Number of GPUs", "", GPUS, otherwise="worked out from the work"),
    Question(
        "nodes",
        "Number of nodes",
        "In place of GPUs. A node is a server, and most hold eight.",
        NODES,
        when=for_clusters,
    ),
    Question(
        "coupled",
        "Must the GPUs work as one?",
        "They must for training, and for a model larger than one card.",
        otherwise="Not sure",
        when=lambda setting: not workloads_of(setting.answers),
    ),
    Question("budget_usd", "Budget", "Such as $250k or $2M.", units.DOLLARS, otherwise="no limit"),
    Question(
        "sharing",
        "Sharing between serving and jobs",
        choices={"dedicated": "Each has its own GPUs", "time_shared": "Jobs use what serving leaves idle"},
        when=for_clusters,
    ),
)

GROWTH = (
    Question(
        "growth.outlook",
        "What becomes of it",
        choices={
            "fixed": "It stays this size",
            "proof_of_concept": "It is a proof of concept",
            "platform": "It grows into a platform",
        },
        default="fixed",
        when=for_clusters,
        reshapes=True,
    ),
    Question("growth.extra_gpus", "GPUs to be added", "On top of day one’s.", GPUS, when=_grows),
    Question(
        "growth.load_factor", "Or the load grows to", "Such as 3 times today’s.", units.TIMES, when=_grows
    ),
    Question("growth.months", "Within", unit=units.MONTHS, default=convention("growth_months"), when=_grows),
)

BOX = (
    Question(
        "box.priority",
        "What matters more",
        "The most work for the money, or the fastest answer.",
        choices={"throughput": "Throughput", "latency": "Latency"},
        default="throughput",
        when=for_boxes,
    ),
    Question(
        "box.models_kept",
        "Models kept on the box",
        "Counting those in use.",
        counting("models", "5"),
        otherwise="only those in use",
        when=for_boxes,
    ),
    Question(
        "box.output_tb",
        "Data produced",
        "Results, embeddings and logs that stay on the box.",
        units.TERABYTES,
        otherwise="none",
        when=for_boxes,
    ),
    Question(
        "box.oversize",
        "A model larger than one card",
        "Offloading is cheaper, and far slower.",
        choices={"split": "Split across cards", "offload": "Offload part to RAM"},
        default="split",
        when=for_boxes,
    ),
    Question(
        "box.outlet", "The outlet in the room", choices=_outlet_choices, otherwise="Not sure", when=for_boxes
    ),
)
