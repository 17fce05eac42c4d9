from tests.engine.cluster.designs import PCIE, design, h200s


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
