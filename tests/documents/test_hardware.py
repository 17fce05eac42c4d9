"""AMD, rack-scale and InfiniBand designs, as their buyers read them."""

import re
from datetime import date
from io import BytesIO
from zipfile import ZipFile

import pytest

from sizing.documents.files.installer import INSTALLER_FILES
from sizing.documents.files.workbook import bill_workbook
from sizing.documents.pdf import Cover, Proposal, proposal_docx
from sizing.documents.proposal.demands import demands_of
from sizing.documents.proposal.front import ready_for
from sizing.documents.proposal.offer import Option
from sizing.engine.report.power_schedule import power_links
from sizing.engine.request.requirement import Requirement
from sizing.engine.values import parse
from sizing.quote.pricing import quote
from tests.documents.sections.samples import REQUESTS, page_html, sized, words
from tests.engine.cluster.designs import design, serve, train

NVIDIAS_WORDS = r"HGX|NVLink|CUDA|DCGM|NCCL|TensorRT|NeMo|Fabric Manager|AI Enterprise"


def unzipped(content):
    if not content.startswith(b"PK"):
        return content.decode()
    with ZipFile(BytesIO(content)) as archive:
        return " ".join(archive.read(name).decode(errors="ignore") for name in archive.namelist())


def figures(built):
    return words(page_html(built, working=False)).replace("est. ", "")


def verdicts(name):
    built = sized(name)
    demands = demands_of(parse(Requirement, REQUESTS[name]), built, quote(built))
    return {demand.asked: (demand.given, demand.verdict) for demand in demands}


def in_word_and_excel(built):
    priced, day = quote(built), date(2026, 3, 5)
    letter = Proposal(revision=1, valid_until=day)
    word = proposal_docx([Option(design=built, quote=priced)], Cover(dated=day), letter)
    return words(unzipped(word)), words(unzipped(bill_workbook(priced, design=built)))


@pytest.mark.parametrize("platform", ["mi300x", "mi325x", "mi355x"])
def test_an_amd_design_has_its_own_software_and_words(platform):
    work = serve("llama-3.1-70b"), train(), {"kind": "hpc", "gpus": 8}
    built = design(*work, gpus=64, platform=platform, every_platform=True)
    page = words(page_html(built))
    assert all(name in page for name in ("ROCm Validation Suite", "RCCL", "AMD GPU Operator", "amdgpu"))
    files = [unzipped(b"".join(each.chunks(built, "Site"))) for each in INSTALLER_FILES.values()]
    everything = " ".join([page, built.model_dump_json(), *files, *in_word_and_excel(built)])
    assert re.findall(f".{{0,40}}(?:{NVIDIAS_WORDS}).{{0,20}}", everything) == []


def test_liquid_cooling_and_equipment_reach_the_page_and_the_proposal():
    built = sized("amd")
    page, site = words(page_html(built)), built.facilities
    for said in "Heat to your water", "Coolant flow", "2 × Firewall", "can't keep it at full speed":
        assert said in page
    assert f"Water piped to the CDUs, to take {site.water_kw:g} kW" in " ".join(ready_for(built))
    assert verdicts("amd")["At most 500 kW in all"][1] == "met"


def test_a_rack_scale_system_is_told_in_trays_and_racks():
    page = figures(sized("rack_scale"))
    for said in "GPU trays 108", "Power a rack 142 kW", "GPUs on one link 72", "6 × GB300 NVL72 rack":
        assert said in page
    assert not re.search("GPU servers|Power a node", page.partition("Bill of materials")[0])


def test_cdus_in_the_row_count_in_every_figure_of_power_and_space():
    built = sized("rack_scale")
    page, kw = figures(built), f"{built.racks.total_kw + 13.7:,.1f} kW"
    for said in f"Power to provision {kw}", f"Heat to remove {kw}", "CDU in the row":
        assert said in page
    assert any(line.startswith(f"{kw} of power") for line in ready_for(built))
    assert verdicts("rack_scale")["At most 40 racks"] == (f"{built.racks.count} racks and 2 CDUs", "met")
    assert sorted(place for place in built.racks.floor_plan.positions if place < 0) == [-2, -1]


def test_what_a_busbar_powers_is_ordered_in_that_version():
    lines = {line.sku: line for line in design(gpus=72, platform="gb200").bom.lines}
    assert lines["cdu-rack-250"].part_number == "LCS-SCDU-250LP4002"
    assert lines["sw-48x1"].specification == "2 of them in the version for a DC busbar"


def test_owned_servers_and_infiniband_are_answered():
    assert "Already yours 4 28 to buy" in words(page_html(sized("infiniband")))
    found = verdicts("infiniband")
    assert found["An InfiniBand fabric"][1] == found["Use the 4 H200 servers that you own"][1] == "met"


def test_no_power_shelf_is_planned_past_its_rating():
    shelves = {link.kw for link in power_links(sized("rack_scale")) if link.group.role == "power_shelf"}
    assert shelves == {33}  # six supplies of 5.5 kW, where a quarter of the rack would be 35.6


def test_the_ports_of_one_appliance_share_a_breakout():
    links = [g for g in sized("amd").inventory.links if g.lower.devices == "equipment2" and g.gbps > 1]
    assert (sum(g.count for g in links), sum(g.cables for g in links)) == (8, 4)


@pytest.mark.parametrize(
    ("name", "said", "billed"),
    [
        ("amd", "Heat to your water", "Firewall"),
        ("rack_scale", "Two unconnected planes", "In-row CDU"),
        ("infiniband", "Already yours", "MQM9700-NS2F"),
    ],
)
def test_word_and_excel_have_it_too(name, said, billed):
    word, excel = in_word_and_excel(sized(name))
    assert said in word
    assert billed in word
    assert billed in excel


def test_one_rack_scale_system_says_why_it_has_no_fabric():
    assert "the rack’s own link joins all 72 GPUs" in figures(design(gpus=72, platform="gb200"))
