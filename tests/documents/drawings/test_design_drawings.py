from decimal import Decimal
from itertools import pairwise
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given

from sizing.documents.drawings import palette, svg
from sizing.documents.drawings.cost import cost_by_subsystem
from sizing.documents.drawings.elevation import elevations
from sizing.documents.drawings.floor import floor_plan
from sizing.documents.drawings.power import rack_power
from sizing.documents.drawings.topology import NETWORK_NAMES, topology
from sizing.documents.drawings.wiring import joins, tiers_of
from sizing.documents.drawings.workload import gpu_memory, latency_charts
from sizing.engine.design.compute import GpuMemory
from sizing.engine.report.cable_schedule import links
from tests.engine.properties.proving import LARGEST, searching, sized
from tests.engine.properties.strategies import requests

CHAT = {"workloads": [{"model": "llama-3.1-70b", "precision": "fp8", "concurrent_requests": 200}]}
CROWDED = {
    "workloads": [
        *CHAT["workloads"],
        {"kind": "hpc", "gpus": 200},
        {"kind": "other", "memory_gb": 20, "demand": 900, "rate_per_gpu": 10},
    ],
    "storage": {"archive_tb": 2000},
}
ONE_FULL_RACK = {"nodes": 4, "platform": "h200", "site": {"rack_kw": 100}, "storage": {"protection": "raid"}}
SQUARE = {"nodes": 40, "platform": "rtx-pro-6000-server"}
MISPLACED_TEXT = """() => [...document.querySelectorAll("svg")].flatMap(drawing => {
    const frame = drawing.getBoundingClientRect();
    const texts = [...drawing.querySelectorAll("text")].map(t => [t.textContent, t.getBoundingClientRect()]);
    const outside = b => b.left < frame.left - 1 || b.right > frame.right + 1 || b.bottom > frame.bottom + 1;
    const overlap = (a, b) => a !== b && a.left < b.right && b.left < a.right
        && a.top + 3 < b.bottom && b.top + 3 < a.bottom;
    return texts.filter(([, a]) => outside(a) || texts.some(([, b]) => overlap(a, b))).map(t => t[0]);
})"""


def drawings_of(design):
    drawn = elevations(design) + [chart for work in design.workloads for chart in latency_charts(work)]
    for width in (svg.WIDE, svg.NARROW):
        drawn += [topology(design, name, width) for name in NETWORK_NAMES if getattr(design.networks, name)]
        drawn += [gpu_memory(work.memory, width) for work in design.workloads if work.memory]
        drawn += [rack_power(design.racks, width)] if design.racks else []
        drawn.append(cost_by_subsystem(design.bom.subtotals, width))
    return drawn


def words_in(drawing):
    return [node.text for node in fromstring(drawing) if node.tag.endswith("}text")]


@searching
@given(requests(whole_range=True) | requests())
def test_every_design_is_drawn_in_few_elements_with_no_style_or_id(answers):
    for drawing in drawings_of(sized(answers)):
        root = fromstring(drawing)
        assert root.get("role") == "img"
        assert root[0].text
        assert root[1].text
        assert len(root) < 200
        assert not any({"style", "id"} & set(node.attrib) for node in root.iter())


@pytest.mark.parametrize("answers", [{"nodes": 2}, SQUARE, ONE_FULL_RACK, CROWDED, LARGEST])
def test_no_text_is_cut_off_or_printed_over_other_text(page, answers):
    page.goto("/")
    page.evaluate(
        "html => document.body.innerHTML = html", f"<div>{''.join(drawings_of(sized(answers)))}</div>"
    )
    page.evaluate("document.fonts.ready.then(() => null)")
    assert page.evaluate(MISPLACED_TEXT) == []


def test_the_fabric_of_2048_nodes_shows_the_published_counts():
    words = words_in(topology(sized({"nodes": 2048, "platform": "h200"}), "gpu_fabric"))
    assert {"2,048 GPU servers", "512 leaves", "512 spines", "256 super-spines"} <= set(words)
    assert words.count("16,384 links at 400G") == 3


def test_two_nodes_are_drawn_on_one_switch():
    words = words_in(topology(sized({"nodes": 2, "platform": "h200"}), "gpu_fabric"))
    assert {"2 GPU servers", "1 switch", "16 links at 400G"} <= set(words)


def test_each_tier_of_out_of_band_switches_has_its_own_row():
    design = sized({"nodes": 200, "platform": "h200"})
    tiers = tiers_of(design.inventory, "oob", slots=9)
    assert [tier.groups[0].count for tier in tiers[1:]] == [design.racks.count, 2, 1]


@pytest.mark.parametrize("name", ["gpu_fabric", "frontend"])
@pytest.mark.parametrize("options", [{}, {"fat_tree": True}])
@pytest.mark.parametrize("nodes", [3, 95, 300])
def test_the_wires_drawn_are_those_of_the_cable_schedule(name, options, nodes):
    design = sized({"nodes": nodes, "platform": "h200", "options": options})
    tiers = tiers_of(design.inventory, name, slots=9)
    tier_of = {group.id.partition("@")[0]: (tier, group.id) for tier in tiers for group in tier.groups}

    def box_at(port):
        tier, group_id = tier_of[port.devices]
        return tier.box_of(group_id, port.device - 1)

    upward = (link for link in links(design) if link.group.role in ("host", "uplink", "core"))
    cabled = {(box_at(link.lower), box_at(link.upper)) for link in upward if link.group.network == name}
    drawn = {pair for low, high in pairwise(tiers) for pair in joins(low, high, low.links_up)}
    assert drawn <= cabled
    assert all("device" not in (low.stands_for, high.stands_for) for low, high in cabled - drawn)


def test_an_elevation_gives_its_load_and_contents():
    design = sized({"nodes": 33, "platform": "h200"})
    drawn = elevations(design)
    assert len(drawn) == len(design.racks.types)
    # Three servers of 10.2 kW, 110 kg and 8 U, a switch of 112 W and 7.41 kg, and a cabinet of 134.1 kg.
    assert {"30.7 kW · 472 kg · 25 of 42 U each", "3 H200 servers"} <= set(words_in(drawn[0]))


def test_a_rack_over_the_limit_is_marked_in_words_as_well_as_colour():
    drawing = rack_power(sized({"nodes": 1, "platform": "h200", "site": {"rack_kw": 8}}).racks)
    assert {"10.2 kW, over", "Limit: 8 kW a rack"} <= set(words_in(drawing))
    assert palette.RED in drawing


def test_costs_are_listed_dearest_first_with_their_shares():
    drawing = cost_by_subsystem({"compute": Decimal(250), "storage": Decimal(750), "racks": Decimal(0)})
    assert words_in(drawing) == ["Storage", "$750 · 75%", "Compute", "$250 · 25%"]


def test_latency_charts_mark_the_peak_and_each_limit():
    between, first = map(words_in, latency_charts(sized(CHAT).workloads[0]))
    assert "Your limit: 50 ms" in between
    assert "Your limit: 2,000 ms" in first
    assert any(words.startswith("Your peak: 200 at once") for words in between)


@pytest.mark.parametrize(("weights_gb", "verdict"), [(70, "Free: 26 GB"), (100, "Over by 4 GB")])
def test_the_memory_bar_says_what_is_left_or_missing(weights_gb, verdict):
    memory = GpuMemory(capacity_gb=96, slices=[{"label": "Weights", "gb": weights_gb}])
    assert verdict in words_in(gpu_memory(memory))


@pytest.mark.parametrize("width", [svg.WIDE, svg.NARROW])
def test_the_floor_plan_shows_each_racks_load_the_aisles_and_the_longest_run(width):
    design = sized({"nodes": 32, "platform": "h200", "site": {"racks_per_row": 7}})
    words = words_in(floor_plan(design, design.racks, design.racks.floor_plan, width))
    assert {"Cold aisle", "Hot aisle", *(f"R{rack}" for rack in range(1, 14))} <= set(words)
    assert words[words.index("R1") + 1] == ("30.7 kW" if width == svg.WIDE else "31")
    longest_m = max(group.length_m for group in design.inventory.links)
    assert words[-1].startswith(f"Longest run: {longest_m:g} m")
