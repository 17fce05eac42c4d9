"""Each file in fixtures/ was stored by a release. Add one for a new format, and never edit an old one."""

import json
from decimal import Decimal
from pathlib import Path

import pytest
from django.utils import timezone

from upstation.catalog.versions import catalog_of
from upstation.projects.answers.asked import Questionnaire
from upstation.projects.models import FORMAT
from upstation.projects.outcome import outcome_of
from upstation.projects.services.creating import create_project

FIXTURES = sorted((Path(__file__).parent / "fixtures").glob("format_*.json"))


@pytest.fixture(params=FIXTURES, ids=lambda path: path.stem)
def kept(request):
    return json.loads(request.param.read_text(encoding="utf-8"))


@pytest.fixture
def link(kept, engineer):
    return create_project(kept["answers"] | kept["commercials"], owner=engineer)


def test_every_format_has_a_fixture():
    assert len(FIXTURES) == FORMAT


def test_a_stored_project_opens_with_every_answer_and_adjustment(kept, link, engineer_client):
    scenario = link.project.scenario
    questions = Questionnaire(scenario.answers, catalog_of(scenario.catalog_version_id))
    assert {asked.key for asked in questions} >= kept["answers"].keys()
    pages = "".join(
        engineer_client.get(f"/staff/scenarios/{scenario.pk}/{pane}/").text
        for pane in ("design", "pricing", "proposal")
    )
    pages += "".join(
        engineer_client.get(f"/staff/scenarios/{scenario.pk}/pricing/live/?margin").json()["regions"]
    )
    assert [key for key in scenario.fields if f'name="{key}"' not in pages] == []
    assert outcome_of(scenario).quote.discount_pct == Decimal(kept["commercials"]["quote.discount_pct"])


def test_a_stored_proposal_opens_whole(kept, link, engineer, client):
    link.project.proposals.create(
        **kept,
        number=link.project.number,
        revision=1,
        catalog_version=link.project.scenario.catalog_version,
        issued_by=engineer,
        valid_until=timezone.localdate(),
    )
    address, quote = f"{link.get_absolute_url()}proposals/", kept["content"]["quote"]
    page = client.get(address + "1/").text
    amounts = [quote["total"], *(line["total"] for group in quote["groups"] for line in group["lines"])]
    assert [amount for amount in amounts if f"${Decimal(amount):,.2f}" not in page] == []
    assert kept["content"]["summary"] in page
    assert quote["total"].encode() in client.get(address + "1/bill.csv").getvalue()
    for path in ("1/bill.xlsx", "1/cables.csv", "compare/"):
        assert client.get(address + path).status_code == 200
