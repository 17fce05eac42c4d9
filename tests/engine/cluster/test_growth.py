from tests.engine.cluster.designs import design, findings, h200s, hpc, quantities, train


def growing(extra_gpus):
    return {"outlook": "platform", "extra_gpus": extra_gpus}


def test_day_one_has_the_horizons_spines_and_fewer_leaves():
    result = h200s(8, train(), growth=growing(960))
    now, later = result.networks.gpu_fabric, result.horizon.networks.gpu_fabric
    assert (result.pools[0].nodes, result.horizon.pools[0].nodes) == (8, 128)
    assert (now.shape, now.leaves, now.spines) == ("rail_optimized", 8, 16)
    assert (later.shape, later.leaves, later.spines) == ("rail_optimized", 32, 16)


def test_day_one_keeps_the_horizons_storage_node_and_network():
    result = h200s(8, storage={"data_kind": "compressed_media"}, growth=growing(960))
    assert result.storage.read_gb_s == 32
    assert (result.storage.node, result.storage.drive_tb) == (
        result.horizon.storage.node,
        result.horizon.storage.drive_tb,
    )
    assert result.networks.storage is not None


def test_the_expansion_bill_buys_the_difference():
    result = h200s(32, growth=growing(256))
    added = {line.sku: line.quantity for line in result.growth.expansion.lines if line.group == "compute"}
    assert added == {"hgx-h200": 32, "cx7-400": 256, "bf3-2x200": 32, "cord-c19-c20-2m": 256}
    assert result.bom.total + result.growth.expansion.total >= result.horizon.bom.total


def test_a_multiple_of_the_load_sizes_the_horizon():
    result = design(hpc(16), growth={"outlook": "platform", "load_factor": 2.5})
    assert quantities(result.horizon, "compute")["hgx-h200"] == 5


def test_the_site_is_checked_for_the_horizon_too():
    result = h200s(32, site={"rack_positions": 15}, growth=growing(256))
    assert (result.buildable, result.horizon.buildable) == (True, False)
    assert "rack_space_short" in findings(result.horizon)
    assert "growth_limited" in findings(result)
    assert "rack positions" in result.growth.first_limit


def test_a_fixed_design_has_no_horizon_and_names_its_first_limit():
    result = h200s(4)
    assert result.horizon is None
    assert result.growth.first_limit.startswith("Beyond 4 servers")
    assert "switch" in result.growth.first_limit


def test_a_blocker_on_day_one_does_not_hide_a_larger_one_at_the_horizon():
    result = h200s(32, site={"rack_positions": 12}, growth=growing(1024))
    assert {"rack_space_short", "growth_limited"} <= findings(result).keys()
