"""Published deployments, each sized again from its load and its limits. Nothing is fitted to these."""

from functools import cache
from importlib.resources import files
from statistics import median
from typing import Literal, NamedTuple

from pydantic import TypeAdapter

from sizing.engine.request.requirement import Requirement
from sizing.engine.size import size
from sizing.engine.values import Frozen
from sizing.starter import starter_catalog


class Published(Frozen):
    title: str
    publisher: str
    url: str
    evidence: str
    confidence: Literal["high", "medium", "low"]  # that the request says what really ran
    gpu: str
    gpus: int
    request: Requirement


class Replay(NamedTuple):
    published: Published
    gpu: str
    gpus: int
    buildable: bool

    @property
    def ratio(self) -> float:
        return self.gpus / self.published.gpus


@cache
def replays() -> tuple[Replay, ...]:
    """Those on a platform that the starter catalog sells."""
    catalog = starter_catalog()
    text = files("upstation.explore").joinpath("deployments.json").read_bytes()
    found = []
    for each in TypeAdapter(list[Published]).validate_json(text):
        if each.request.platform in catalog.platforms:
            design = size(each.request, catalog, explain=False)
            found.append(Replay(each, design.pools[0].name, design.workloads[0].gpus, design.buildable))
    return tuple(found)


def median_ratio() -> float:
    return median(replay.ratio for replay in replays())
