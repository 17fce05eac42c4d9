"""Run a property over many designs. Set PROPERTY_EXAMPLES to search harder."""

import os

from hypothesis import HealthCheck, assume, example, given, seed, settings

from sizing.engine.request.requirement import Requirement
from sizing.engine.size import size
from sizing.engine.values import parse
from tests.engine.properties.strategies import CATALOG, requests

MOST_LINKS = 20_000
LARGEST = {"gpus": 65_536, "platform": "b300", "storage": {"archive_tb": 50_000}}

searching = settings(
    max_examples=int(os.environ.get("PROPERTY_EXAMPLES", "25")),
    derandomize=True,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)


def sized(request, **how):
    return size(parse(Requirement, request), CATALOG, **how)


def blockers(design):
    return {finding.code for finding in design.findings if finding.severity == "blocker"}


def for_every_design(*landmarks):
    """Check day one and the horizon of each landmark, and of drawn requests small enough to expand."""

    def decorate(check):
        def test(answers):
            design = sized(answers, advise=False)
            phases = [design, design.horizon] if design.horizon else [design]
            links = sum(group.count for group in phases[-1].inventory.links)
            assume(links <= MOST_LINKS or answers in landmarks)
            for phase in phases:
                check(phase)

        # Hypothesis seeds a test from its source, which is the same for all of these.
        test = given(requests())(test)
        for answers in landmarks:
            test = example(answers)(test)
        test = seed(check.__name__)(searching(test))
        test.check = check
        return test

    return decorate
