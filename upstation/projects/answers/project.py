"""The questions about the whole purchase, in the groups that pages show them in."""

from dataclasses import replace

from sizing.engine.catalog.box_parts import WallCircuit
from sizing.readers import numbers as units
from sizing.readers.numbers import counting
from upstation.projects.answers.keys import workloads_of
from upstation.projects.answers.load import stated_load
from upstation.projects.answers.models import well_known
from upstation.projects.answers.overrides import EQUIPMENT, OWNED, PINS
from upstation.projects.answers.ownership import OWNERSHIP, in_colocation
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
SUPPLIERS = {"upstation": "Include it in the estimate", "customer": "We supply our own"}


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

SITE = (
    Question(
        "site.rack_kw",
        "Power for one rack",
        "What the hall can feed and cool.",
        units.KILOWATTS,
        default=convention("rack_kw"),
        when=for_clusters,
    ),
    Question(
        "site.voltage",
        "Voltage",
        choices={415: "415 V three-phase", 400: "400 V three-phase (Europe)", 208: "208 V three-phase"},
        default=convention("voltage"),
        when=for_clusters,
    ),
    Question(
        "site.total_kw", "Power for everything", "", units.KILOWATTS, otherwise="enough", when=for_clusters
    ),
    Question(
        "site.facility_water", "Cooling water at the racks", "For liquid-cooled servers.", when=for_clusters
    ),
    Question(
        "site.rack_positions",
        "Room for racks",
        unit=counting("racks", "12", "positions"),
        otherwise="enough",
        when=for_clusters,
    ),
    Question(
        "site.floor_kg_m2",
        "Floor rating",
        unit=units.FLOOR_LOAD,
        otherwise="to be checked",
        when=for_clusters,
    ),
    Question(
        "site.racks_from",
        "Racks",
        choices={
            "upstation": "Include them in the estimate",
            "customer": "We have our own",
            "colo": "Rented, in colocation",
        },
        when=for_clusters,
        reshapes=True,
    ),
    Question(
        "site.colo_years",
        "Colocation term",
        choices={1: "1 year", 3: "3 years", 5: "5 years"},
        otherwise="Not sure",
        when=in_colocation,
    ),
)

DATA = (
    Question(
        "storage.dataset_tb",
        "Data today",
        "Data sets and documents.",
        units.TERABYTES,
        otherwise="the tokens to train on, if any",
    ),
    Question("storage.growth_tb", "Data still to come", unit=units.TERABYTES, otherwise="none"),
    Question(
        "storage.archive_tb", "Archive", "Kept on slow, cheap drives.", units.TERABYTES, otherwise="none"
    ),
    Question(
        "storage.model_versions", "Versions kept of each model", unit=counting("versions", "3"), default=1
    ),
    Question(
        "storage.retained_checkpoints",
        "Checkpoints kept",
        unit=counting("checkpoints", "3"),
        default=convention("retained_checkpoints"),
    ),
    Question(
        "storage.milestone_checkpoints",
        "Milestone checkpoints",
        "Of each job, kept for good on slow, cheap drives.",
        counting("checkpoints", "20"),
        otherwise="none",
    ),
)


def _for_clusters(*questions: Question) -> tuple[Question, ...]:
    return tuple(replace(question, when=for_clusters) for question in questions)


SHARED_STORAGE = _for_clusters(
    Question("storage.fast_tier", "A shared fast tier", otherwise="If the work needs one"),
    Question("storage.supplied_by", "Who supplies it", choices=SUPPLIERS),
    Question(
        "storage.data_kind",
        "Kind of data",
        "It sets how fast the GPUs read.",
        choices={
            "text": "Text",
            "compressed_media": "Compressed images, audio or video",
            "uncompressed_vision": "Uncompressed images or video",
            "unknown": "Unknown: plan for the heaviest",
        },
        default="text",
    ),
    Question(
        "storage.read_gb_s",
        "Read speed needed",
        "For the whole cluster.",
        units.GIGABYTES_A_SECOND,
        otherwise="worked out from the data",
    ),
    Question(
        "storage.protection",
        "Protection",
        choices={
            "erasure": "Erasure coding",
            "replica3": "Three copies",
            "nas": "Scale-out NAS",
            "raid": "RAID",
        },
        otherwise="Recommend one",
    ),
    Question(
        "storage.parallel_file_system",
        "A parallel file system",
        choices={"standalone": "On storage nodes", "converged": "On the GPU nodes’ own drives"},
        otherwise="If the speed needs one",
    ),
    Question(
        "storage.checkpoint_pause_s",
        "Longest pause for a checkpoint",
        unit=units.SECONDS,
        default=convention("checkpoint_pause_s"),
    ),
    Question(
        "storage.checkpoint_interval_min",
        "Time between checkpoints",
        unit=units.MINUTES,
        default=convention("checkpoint_interval_min"),
    ),
    Question("storage.async_checkpoints", "Write checkpoints in the background"),
)

NODE_OPTIONS = _for_clusters(
    Question(
        "options.spare_nodes", "Spare GPU nodes", unit=NODES, otherwise="as the build and the work need"
    ),
    Question(
        "options.management_nodes",
        "Management nodes",
        "Three keep working when one fails.",
        NODES,
        otherwise="as the size needs",
    ),
    Question(
        "options.host_ram_ratio",
        "Host RAM against GPU memory",
        choices={1.0: "The same", 1.5: "1.5 times", 2.0: "Twice"},
        otherwise="As the server ships",
    ),
    Question(
        "options.local_nvme_tb",
        "NVMe in each GPU node",
        unit=units.TERABYTES,
        otherwise="as the server ships",
    ),
)

# Unsaid, these follow the build, so "yes" and "no" both differ from saying nothing.
BY_BUILD = "options.gpu_fabric", "options.redundant_fabric", "options.fat_tree"
_AS_BUILT = "As the build has it"

NETWORK_OPTIONS = _for_clusters(
    Question(
        "options.gpu_fabric",
        "A GPU fabric between nodes",
        "Without one, no job can span nodes.",
        otherwise=_AS_BUILT,
    ),
    Question(
        "options.fabric",
        "Kind of fabric",
        choices={"ethernet": "Ethernet (RoCE)", "infiniband": "InfiniBand"},
        default="ethernet",
    ),
    Question(
        "options.planes",
        "Planes",
        "Two split each 800G Ethernet port between two fabrics, which saves a tier in a large cluster.",
        choices={1: "One", 2: "Two"},
    ),
    Question("options.fabric_supplied_by", "Who supplies the fabric", choices=SUPPLIERS),
    Question("options.redundant_fabric", "The fabric survives losing a switch", otherwise=_AS_BUILT),
    Question(
        "options.fat_tree", "A plain fat-tree", "In place of a rail-optimized fabric.", otherwise=_AS_BUILT
    ),
    Question("options.even_spines", "Even links from every leaf to every spine"),
    Question("options.copper", "Copper where it reaches", "For the fabric links that are known to be short."),
)
# The same as choosing InfiniBand above, so it is shown only to those who have answered it.
_INFINIBAND_REQUIRED = Question(
    "options.infiniband_required",
    "InfiniBand is required",
    when=lambda setting: for_clusters(setting) and "options.infiniband_required" in setting.answers,
)

FLOOR_PLAN = _for_clusters(
    Question(
        "site.racks_per_row",
        "Racks in a row",
        "With this, the room is drawn and each cable is measured on it.",
        counting("racks", "10"),
        otherwise="no floor plan",
    ),
    Question(
        "site.tray_height_m",
        "Height of the cable tray",
        unit=units.METRES,
        default=convention("tray_height_m"),
    ),
    Question(
        "site.row_pitch_m",
        "From row to row",
        "A rack’s depth and an aisle.",
        units.METRES,
        default=convention("row_pitch_m"),
    ),
)

EXTRAS = (
    Question("options.extras.spares", "Spare parts"),
    Question("options.extras.support", "Hardware support"),
    Question("options.extras.installation", "Installation", when=for_clusters),
    Question("options.extras.licences", "Software licences"),
    Question("options.extras.fabric_manager", "Fabric manager", "For InfiniBand.", when=for_clusters),
)


def _has_stand_in(setting: Setting) -> bool:
    models = {work["model"] for work in workloads_of(setting.answers).values() if "model" in work}
    return models == {model.slug for model in well_known(setting.catalog)[:1]}


def _nothing_divides(setting: Setting) -> bool:
    sizes = {"share", "tokens_b", "gpus", "rate_per_gpu"}
    return not any(sizes & work.keys() for work in workloads_of(setting.answers).values())


def _lacks_a_load(setting: Setting) -> bool:
    works = workloads_of(setting.answers).values()
    return any(work["kind"] == "inference" and not stated_load(work) for work in works)


def _lacks_an_outlook(setting: Setting) -> bool:
    return for_clusters(setting) and "growth.outlook" not in setting.answers


# Each is listed among the design's assumptions, with its help as the value, until an answer settles it.
UNSURE = tuple(
    Question(f"unsure.{page}", f"Not sure {subject}", stand_in, when=is_open, in_request=False)
    for page, subject, stand_in, is_open in (
        ("models", "of the models", "a popular open model stands in", _has_stand_in),
        ("split", "how the work divides", "the work is taken as listed", _nothing_divides),
        ("load", "of the peak load", "typical figures stand in", _lacks_a_load),
        ("growth", "of the next eighteen months", "no growth is planned", _lacks_an_outlook),
    )
)

SECTIONS = {
    "hardware": ("Hardware and budget", HARDWARE),
    "growth": ("The next eighteen months", GROWTH),
    "box": ("The box", BOX),
    "site": ("Site", SITE),
    "floor": ("Floor plan", FLOOR_PLAN),
    "data": ("Data", DATA),
    "storage": ("Shared storage", SHARED_STORAGE),
    "nodes": ("Nodes", NODE_OPTIONS),
    "network": ("Network", (*NETWORK_OPTIONS, _INFINIBAND_REQUIRED)),
    "extras": ("Extras in the total", EXTRAS),
    "parts": ("Parts of your choice", PINS),
    "owned": ("Servers already owned", OWNED),
    "equipment": ("Other equipment", EQUIPMENT),
    "ownership": ("Running costs", OWNERSHIP),
    "unsure": ("Open questions", UNSURE),
}
PROJECT_QUESTIONS = {question.name: question for _, group in SECTIONS.values() for question in group}
