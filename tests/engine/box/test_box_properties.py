"""Whatever is asked, a box's parts go together and carry its work."""

from hypothesis import given
from hypothesis import strategies as st

from tests.engine.properties.proving import searching, sized
from tests.engine.properties.strategies import CATALOG, counts, one_of, precisions, some, spread

PARTS = CATALOG.by_sku
models = one_of(*(slug for slug, model in CATALOG.models.items() if model.params_b < 150))
serving = some(
    {"model": models}, precision=precisions, preset=one_of("chat", "rag", "batch"), users=counts(1, 1000)
)
jobs = some({"kind": st.just("fine_tuning"), "model": models}, method=one_of("full", "lora", "qlora"))
other = some(
    {
        "kind": st.just("other"),
        "memory_gb": spread(1, 200),
        "demand": spread(1, 40),
        "rate_per_gpu": st.just(10),
    }
)
boxes = some(
    {
        "deployment": st.just("workstation"),
        "workloads": st.lists(serving | jobs | other, min_size=1, max_size=2),
    },
    platform=one_of("rtx-5090", "rtx-pro-6000-ws", "rtx-pro-6000-maxq", None, None),
    gpus=one_of(None, None, 1, 2, 3, 4),
    storage=some(dataset_tb=spread(0.1, 200), model_versions=counts(1, 50)),
    box=some(
        priority=one_of("throughput", "latency"),
        oversize=one_of("split", "offload"),
        outlet=one_of("120v-15a", "120v-20a", "240v-20a", "240v-30a"),
    ),
)


def check_board(box):
    gpu, board, case, dimm = (PARTS[sku] for sku in (box.gpu, box.board, box.chassis, box.dimm))
    assert box.cards in (1, 2, 4)
    assert 16 * box.cards + 4 * box.hot_drives <= board.pcie_lanes
    assert box.cards <= min(board.x16_slots, board.max_gpus, case.max_gpus, board.memory_channels, box.dimms)
    assert box.cards * gpu.slot_width <= case.expansion_slots
    assert dimm.dimm_type == board.dimm_type
    assert box.dimms <= board.dimm_slots
    assert box.cards * gpu.memory_gb <= box.dimms * dimm.capacity_gb <= board.max_ram_gb
    assert box.ram_gb > sum(way.offloaded_gb for work in box.oversized for way in work.ways if way.chosen)
    assert box.hot_drives <= board.m2_slots
    assert box.cold_drives <= case.drive_bays
    assert sum(need.tb for need in box.stored if need.hot) <= box.hot_tb
    assert sum(need.tb for need in box.stored if not need.hot) <= box.cold_tb


def check_power(box, outlet, codes):
    supply, circuit = PARTS[box.power_supply], PARTS[box.circuit]
    assert box.load_w > box.cards * PARTS[box.gpu].tdp_w + PARTS[box.board].cpu_tdp_w
    assert box.load_w <= 0.8 * supply.output_w
    assert box.load_w / supply.efficiency <= circuit.continuous_w
    assert supply.min_input_v <= circuit.volts
    assert outlet in (None, box.circuit) or "outlet_too_small" in codes


def check_work(design):
    for work in design.workloads:
        if work.memory:
            assert sum(part.gb for part in work.memory.slices) <= work.memory.capacity_gb * 1.001
        if work.itl_ms and work.max_itl_ms:
            assert work.itl_ms <= work.max_itl_ms
    assert design.pools[0].needed_gpus <= design.box.cards or "undersized" in {
        f.code for f in design.findings
    }


@searching
@given(st.lists(boxes, min_size=3, max_size=3))
def test_lanes_slots_memory_supply_and_outlet_always_suffice(requests):
    for answers in requests:
        design = sized(answers)
        codes = {finding.code for finding in design.findings}
        if not design.box:
            assert "platform_unsuitable" in codes
            continue
        check_board(design.box)
        check_power(design.box, answers.get("box", {}).get("outlet"), codes)
        assert design.bom.total == design.headline.total == sum(line.total for line in design.bom.lines)
        if design.buildable:
            check_work(design)
