"""The questions about the data, and the storage that holds it."""

from sizing.readers import numbers as units
from sizing.readers.numbers import counting
from upstation.projects.answers.question import (
    SUPPLIERS,
    Question,
    convention,
    only_for_clusters,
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


SHARED_STORAGE = only_for_clusters(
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
