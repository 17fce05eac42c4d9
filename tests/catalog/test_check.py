import pytest
from django.urls import reverse

from sizing.engine.request.requirement import Requirement
from sizing.engine.size import size
from sizing.engine.values import parse
from tests.catalog.edits import edit_part
from upstation.catalog.builds import BUILDS
from upstation.catalog.check import gaps
from upstation.catalog.versions import current_catalog

NEW_PLATFORM = """\
sku,kind,name,price,interconnect,memory_gb,memory_bandwidth_gb_s,bf16_tflops,link_gb_s,tdp_w,gpu,height_ru,\
weight_kg,provisioned_kw,typical_kw,cpu_cores,ram_gb,port_gbps,fabric_port_gbps,cpu_model,cpu_count,\
dimm_slots,nvme_bays,nvme_count,nvme_drive_tb,psu_count,psu_w,ports,cage,power_w
hgx-x1,gpu_server,8x X1 server,600000,,,,,,,x1,8,120,16,13,128,2048,400,800,A CPU,2,32,8,2,3.84,6,6600,,,
x1,gpu,X1,,nvlink,384,10000,4000,1200,1300,,,,,,,,,,,,,,,,,,,,
sw-128x800,switch,128x800G switch,150000,,,,,,,,4,50,,,,,800,,,,,,,,,,128,OSFP,4000
"""


def design_for(**request):
    return size(parse(Requirement, request), current_catalog())


@pytest.fixture
def retire(import_file):
    def retire_where(is_meant):
        rows = [f"{part.sku},yes" for part in current_catalog().parts if is_meant(part)]
        import_file("\n".join(["sku,retired", *rows]))

    return retire_where


def test_a_new_platform_and_switch_need_only_an_import(import_file):
    import_file(NEW_PLATFORM)
    assert gaps(current_catalog()) == []
    design = design_for(gpus=512, platform="x1")
    bought = {line.sku: line.quantity for line in design.bom.lines if line.group in ("compute", "gpu_fabric")}
    assert design.buildable
    # 64 servers fill half of each of 8 rail leaves, whose 512 uplinks take 4 spines of 128 ports.
    assert (bought["hgx-x1"], bought["sw-128x800"]) == (64, 8 + 4)
    assert design.bom.total == sum(line.unit_price * line.quantity for line in design.bom.lines)


def test_the_starter_catalog_has_no_gaps(starter):
    assert gaps(current_catalog()) == []


@pytest.mark.parametrize(
    ("is_meant", "named"),
    [
        (lambda part: getattr(part, "speed_gbps", 0) == 800, "to join the 800G OSFP flat-top port"),
        (lambda part: part.kind == "pdu", "has no PDU"),
        (lambda part: part.kind == "whip", "has no power whip"),
        (lambda part: part.kind == "circuit", "no 415 V circuit"),
        (lambda part: part.kind == "switch", "No switch has 800G ports"),
        (lambda part: part.kind == "rack", "No rack"),
        (lambda part: part.kind == "drive", "No NVMe drive"),
        (lambda part: part.kind == "storage_node", "No NVMe storage node"),
        (lambda part: part.kind == "management_node", "No management node"),
        (lambda part: getattr(part, "medium", "") == "cat6", "No Cat 6"),
    ],
)
def test_a_gap_is_named_to_staff_and_is_a_finding_for_customers(retire, engineer_client, is_meant, named):
    retire(is_meant)
    assert named in engineer_client.get(reverse("catalog:manage")).text
    design = design_for(gpus=128, platform="b300")
    assert not design.buildable
    assert "catalog_gap" in [finding.code for finding in design.findings]


def test_public_pages_outlive_a_catalog_with_nothing_on_sale(retire, client):
    retire(lambda part: True)
    assert "No GPU server is on sale." in gaps(current_catalog())
    for name in "index", "index_md", "builds", "sizing", "json":
        assert client.get(reverse(f"catalog:{name}")).status_code == 200


def test_every_reference_build_can_be_built_and_opened(client, starter):
    page = client.get(reverse("catalog:builds"))
    designs = {sized.slug: sized.design for sized in page.context["builds"]}
    for slug in BUILDS:
        assert designs[slug].buildable
        assert f'href="{reverse("projects:start")}?build={slug}"' in page.text
    assert (designs["training-256"].headline.gpus, designs["training-256"].headline.nodes) == (256, 32)
    assert designs["private-llm-platform"].networks.gpu_fabric is None


@pytest.mark.parametrize("figures", [{"provisioned_kw": 14300}, {"provisioned_kw": 150}])
def test_a_server_that_no_rack_can_take_is_named(starter, engineer_client, figures):
    edit_part("hgx-b300", None, **figures)
    assert not design_for(gpus=16, platform="b300").buildable
    page = engineer_client.get(reverse("catalog:manage"))
    assert "every platform builds" not in page.text
    assert len(page.context["gaps"]) == 1
