from tests.engine.cluster.designs import PCIE, design, h200s, serve, train


def software(result):
    return " ".join(each.value for each in result.stack)


def marks(result, word):
    return [f"{step.test}: {step.pass_mark}" for step in result.acceptance if word in step.test]


def test_an_hgx_board_needs_fabric_manager_and_b300_needs_more():
    assert "Fabric Manager" in software(h200s(1))
    assert "NVLSM" not in software(h200s(1))
    assert all(
        name in software(design(nodes=1, platform="b300")) for name in ("Fabric Manager", "NVLSM", "OFED")
    )
    assert "Fabric Manager" not in software(design(nodes=1, platform=PCIE))


def test_diagnostics_name_their_level_and_a_skipped_test_fails():
    (server,), (geforce,) = marks(h200s(1), "DCGM"), marks(design(nodes=1, platform="rtx-5090"), "DCGM")
    assert "level 3" in server
    assert "level 1" in geforce
    assert all("A skipped test counts as failed" in mark for mark in (server, geforce))


def test_the_all_reduce_has_a_bandwidth_to_meet():
    inside, across = marks(h200s(4), "all_reduce")
    assert "at least 340 GB/s" in inside  # 75% of NVLink's 450
    assert "at least 300 GB/s" in across  # 75% of 8 x 400 Gb/s
    assert len(marks(h200s(4, options={"gpu_fabric": False}), "all_reduce")) == 1


def test_a_mesh_has_a_lower_mark_which_also_bounds_the_cluster():
    inside, across = marks(design(nodes=4, platform="mi300x"), "RCCL")
    assert all("at least 290 GB/s" in mark for mark in (inside, across))  # 65% of 448


def test_a_rack_scale_system_is_tested_by_the_rack():
    one, two = (design(nodes=nodes, platform="gb200", site={"rack_kw": 140}) for nodes in (18, 36))
    assert all(name in software(one) for name in ("IMEX", "Arm"))
    (inside,), (_, across) = marks(one, "all_reduce"), marks(two, "all_reduce")
    assert "inside each GB200 rack" in inside
    assert "across all 36 trays" in across


def test_two_makers_gpus_each_get_their_software():
    mixed = design(serve(concurrent_requests=20), train(), platform="h200", owned=[{"server": "oam-mi300x"}])
    assert all(name in software(mixed) for name in ("CUDA", "ROCm", "DCGM exporter", "AMD Device Metrics"))
    assert [len(marks(mixed, tool)) for tool in ("DCGM", "ROCm Validation Suite")] == [1, 1]
