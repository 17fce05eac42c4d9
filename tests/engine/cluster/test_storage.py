import pytest

from sizing.engine.cluster.storage.protection import plannable_tb
from sizing.starter import starter_catalog
from tests.engine.cluster.designs import (
    PCIE,
    catalog_with,
    design,
    findings,
    h200s,
    hpc,
    quantities,
    serve,
    train,
    tune,
)


@pytest.mark.parametrize(
    ("kind", "read_gb_s"), [("text", 307.2), ("compressed_media", 1024), ("uncompressed_vision", 1638.4)]
)
def test_reads_of_2048_gpus(kind, read_gb_s):
    result = h200s(256, storage={"data_kind": kind})
    assert (result.storage.read_gb_s, result.storage.write_gb_s) == (read_gb_s, read_gb_s / 2)
    assert "storage_provisional" not in findings(result)


def test_data_of_an_unknown_kind_is_provisional_text():
    result = h200s(32, storage={"data_kind": "unknown"})
    assert result.storage.read_gb_s == 38.4
    assert "storage_provisional" in findings(result)


def test_storage_for_hpc_is_provisional_until_a_rate_is_stated():
    assert "storage_provisional" in findings(design(hpc(200)))
    assert "storage_provisional" not in findings(design(hpc(200), storage={"read_gb_s": 20}))


def test_fine_tuning_reads_half_and_serving_loads_its_weights():
    work = serve({"params_b": 30}, precision="bf16", concurrent_requests=1)
    assert h200s(2, work, tune()).storage.read_gb_s == pytest.approx(15 * 0.075 + 60 / 600)


@pytest.mark.parametrize(
    ("params_b", "size_gb", "at_10_s", "at_50_s"),
    [(8, 128, 12.8, 2.56), (70, 1120, 112, 22.4), (405, 6480, 648, 129.6)],
)
def test_checkpoint_sizes_and_write_times(params_b, size_gb, at_10_s, at_50_s):
    for gb_s, seconds in ((10, at_10_s), (50, at_50_s)):
        tier = h200s(
            2,
            train({"params_b": params_b}),
            storage={"checkpoint_pause_s": seconds, "supplied_by": "customer"},
        ).storage
        assert (tier.checkpoint_gb, tier.write_gb_s, tier.checkpoints.write_s) == (size_gb, gb_s, seconds)


def test_an_adapter_checkpoints_alone_and_no_model_means_none():
    assert h200s(2, tune({"params_b": 70})).storage.checkpoint_gb == 3.36
    assert h200s(2).storage.checkpoint_gb == 0


@pytest.mark.parametrize(("params_b", "write_gb_s"), [(405, 50), (70, 1120 / 60)])
def test_asynchronous_checkpoints_lower_the_write_rate_and_never_raise_it(params_b, write_gb_s):
    tier = h200s(16, train({"params_b": params_b}), storage={"async_checkpoints": True}).storage
    assert tier.write_gb_s == pytest.approx(write_gb_s)
    assert tier.checkpoints.lost_fraction == 0


def test_time_lost_and_the_best_interval_follow_the_tier_as_built():
    checkpoints = h200s(32, train({"params_b": 70})).storage.checkpoints
    write_s = 1120 / (5 * 6.6)
    assert checkpoints.write_s == pytest.approx(write_s)
    assert checkpoints.lost_fraction == pytest.approx(write_s / (3600 + write_s))
    assert checkpoints.best_interval_min == round((2 * write_s / 60 * 1440 * 1000 / (4.4 * 32)) ** 0.5)


def test_capacity_adds_data_growth_checkpoints_and_versions():
    storage = {"dataset_tb": 200, "growth_tb": 100, "retained_checkpoints": 5, "model_versions": 10}
    assert h200s(8, train({"params_b": 70}), storage=storage).storage.needed_tb == 300 + 5.6 + 1.4


@pytest.mark.parametrize(
    ("protection", "nodes", "expected_tb"),
    [
        ("erasure", 5, 500 * 4 / 5 * 2 / 4 * 0.85),
        ("erasure", 20, 2000 * 19 / 20 * 8 / 10 * 0.85),
        ("replica3", 4, 400 * 3 / 4 / 3 * 0.85),
        ("nas", 10, (1000 * 8 / 10 - 100) * 0.97 * 0.85),
        ("nas", 16, (1600 * 0.89 - 160) * 0.97 * 0.85),
        ("raid", 1, 100 * 8 / 10 * 0.85),
    ],
)
def test_plannable_capacity(protection, nodes, expected_tb):
    assert plannable_tb(protection, nodes, 10, 10, starter_catalog().sizing) == pytest.approx(expected_tb)


@pytest.mark.parametrize(("protection", "nodes"), [("erasure", 5), ("replica3", 4), ("nas", 5), ("raid", 1)])
def test_each_protection_has_its_fewest_nodes(protection, nodes):
    result = h200s(2, storage={"protection": protection})
    assert (result.storage.nodes, result.storage.bound_by) == (nodes, "protection")
    assert "storage_oversized" in findings(result)
    assert any("offline" in finding.message for finding in result.findings) == (protection == "raid")


@pytest.mark.parametrize(
    ("storage", "bound_by"),
    [({"read_gb_s": 93}, "read"), ({"checkpoint_pause_s": 10}, "write"), ({"dataset_tb": 5000}, "capacity")],
)
def test_the_need_that_binds_is_named(storage, bound_by):
    assert h200s(8, train(), storage=storage).storage.bound_by == bound_by


def test_float_error_never_adds_a_node():
    catalog = catalog_with(without=("nvme-large",))
    assert h200s(8, storage={"read_gb_s": 65.1}, catalog=catalog).storage.nodes == 7  # 7 x 9.3


def test_other_designs_get_a_tier_only_when_asked_or_outgrown():
    assert design(serve(), storage={"dataset_tb": 5}).storage is None
    assert design(serve(), storage={"dataset_tb": 50}).storage.nodes
    assert design(serve(), storage={"fast_tier": True}).storage.nodes


def test_storage_that_the_customer_supplies_is_specified_and_not_quoted():
    result = h200s(32, storage={"supplied_by": "customer", "archive_tb": 1000})
    assert (result.storage.read_gb_s, result.storage.nodes, result.archive.needed_tb) == (38.4, 0, 1000)
    assert not quantities(result, "storage")


def test_the_archive_is_on_hard_drives():
    archive = h200s(8, storage={"archive_tb": 1000}).archive
    assert (archive.node, archive.nodes, archive.plannable_tb) == ("hdd-36", 5, 1836)


def test_ceph_has_five_monitors_from_twenty_nodes():
    assert "3 monitors" in h200s(32).storage.layout[1]
    assert "5 monitors" in h200s(32, storage={"read_gb_s": 500}).storage.layout[1]


def test_a_node_too_small_for_ceph_is_flagged():
    assert "ceph_node_short" not in findings(h200s(8, storage={"archive_tb": 100}))
    catalog = catalog_with(changed={"nvme-small": {"cpu_cores": 32}})
    assert "32 cores where 40" in findings(h200s(8, catalog=catalog))["ceph_node_short"].message


@pytest.mark.parametrize(
    ("read_gb_s", "asked", "parallel"),
    [
        (999, "standalone", False),
        (2000, None, False),
        (2000, "standalone", True),
        (4001, None, True),
        (4001, "converged", True),
    ],
)
def test_the_class_follows_the_reads(read_gb_s, asked, parallel):
    tier = h200s(256, storage={"read_gb_s": read_gb_s, "parallel_file_system": asked}).storage
    assert ("parallel" in tier.description) == parallel
    assert tier.nodes >= 8


def test_converged_storage_adds_drives_to_the_gpu_servers():
    result = h200s(256, storage={"data_kind": "compressed_media", "parallel_file_system": "converged"})
    assert result.storage.nodes == 0
    assert result.storage.built_read_gb_s >= 1024
    assert quantities(result, "storage") == {"nvme-3.84": 256 * 5}  # 4 GB/s a server, at 0.92 a drive


def test_pcie_never_gets_a_parallel_file_system():
    assert "parallel" not in design(nodes=256, platform=PCIE, storage={"read_gb_s": 5000}).storage.description
