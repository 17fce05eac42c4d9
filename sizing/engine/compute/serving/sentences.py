"""How a model is run, and what its cache is worth, in plain words."""

from sizing.engine.common.words import count, percent
from sizing.engine.compute.serving.capacity import Capacity
from sizing.engine.compute.serving.fleet import Fleet
from sizing.engine.compute.serving.task import ServingTask


def how_it_runs(task: ServingTask, fleet: Fleet, server_gpus: int) -> str:
    copies = _copies(fleet.capacity, fleet.replicas, server_gpus)
    if fleet.reading:
        read, write = (
            _hardware(fleet.reader_gpus, server_gpus),
            _hardware(fleet.gpus - fleet.reader_gpus, server_gpus),
        )
        readers = _copies(fleet.reading, fleet.readers, server_gpus)
        sentence = (
            f"{read} {_verb('read', read)} prompts ({readers}), "
            f"and {write} {_verb('write', write)} answers ({copies})."
        )
    elif fleet.replicas == 1:
        sentence = f"One copy of the model runs on {_hardware(fleet.gpus, server_gpus)}."
    else:
        each = _hardware(fleet.capacity.width, server_gpus)
        sentence = f"{fleet.replicas:,} copies of the model share the requests, each on {each}."
    layouts = [each.layout for each in (fleet.capacity, fleet.reading) if each]
    if any(layout.dp_attention for layout in layouts):
        which = (
            "a copy"
            if all(layout.dp_attention for layout in layouts)
            else "a copy that " + ("writes" if layouts[0].dp_attention else "reads")
        )
        sentence += f" Each GPU of {which} holds some of the experts, and keeps its own requests."
    if task.speculative:
        sentence += " It drafts a few tokens ahead, and checks them in one step."
    return sentence


def what_the_cache_saves(share: float, gpus: int, gpus_without: int | None) -> str:
    """`gpus_without` is None where the limits would be out of reach with no cache."""
    skipped = f"The prefix cache spares it reading {percent(share)} of the prompt tokens again"
    if gpus_without is None:
        return f"{skipped}. Without that, the latency limits could not be met."
    if gpus_without > gpus:
        return f"{skipped}, which saves {count(gpus_without - gpus, 'GPU')}."
    return f"{skipped}, so answers start sooner. The GPU count does not depend on it."


def _hardware(gpus: int, server_gpus: int) -> str:
    whole_servers = gpus > server_gpus and gpus % server_gpus == 0
    return count(gpus // server_gpus, "server") if whole_servers else count(gpus, "GPU")


def _copies(capacity: Capacity, replicas: int, server_gpus: int) -> str:
    return (
        "1 copy"
        if replicas == 1
        else f"{replicas:,} copies, each on {_hardware(capacity.width, server_gpus)}"
    )


def _verb(verb: str, subject: str) -> str:
    return f"{verb}s" if subject.startswith("1 ") else verb
