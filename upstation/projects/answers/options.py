"""The questions about how a cluster is built, and what is sold with it."""

from sizing.readers import numbers as units
from upstation.projects.answers.hardware import NODES
from upstation.projects.answers.question import (
    SUPPLIERS,
    Question,
    for_clusters,
    only_for_clusters,
)

NODE_OPTIONS = only_for_clusters(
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

NETWORK_OPTIONS = only_for_clusters(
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
INFINIBAND_REQUIRED = Question(
    "options.infiniband_required",
    "InfiniBand is required",
    when=lambda setting: for_clusters(setting) and "options.infiniband_required" in setting.answers,
)

EXTRAS = (
    Question("options.extras.spares", "Spare parts"),
    Question("options.extras.support", "Hardware support"),
    Question("options.extras.installation", "Installation", when=for_clusters),
    Question("options.extras.licences", "Software licences"),
    Question("options.extras.fabric_manager", "Fabric manager", "For InfiniBand.", when=for_clusters),
)
