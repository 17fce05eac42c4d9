"""Every valid request is answered."""

from hypothesis import example, given

from sizing.engine.design.result import Design
from tests.engine.properties.proving import LARGEST, blockers, searching, sized
from tests.engine.properties.strategies import requests


def check(answers, design):
    assert design.buildable == (not blockers(design))
    assert all(finding.remedy for finding in design.findings if finding.severity != "note")
    if design.buildable:
        assert design.pools
        assert design.bom.total > 0
        assert len(design.workloads) >= len(answers.get("workloads", ()))
    # Records are not checked when they are made. Reading them back refuses a wrong type, NaN and infinity.
    stored = design.model_dump_json(warnings="error")
    assert Design.model_validate_json(stored).model_dump_json() == stored


@searching
@given(requests(whole_range=True) | requests())
@example(LARGEST)
def test_a_request_gives_a_design_or_a_blocker_with_a_remedy(answers):
    check(answers, sized(answers))
