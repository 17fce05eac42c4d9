"""NVIDIA's rules for what plugs into what, written apart from the engine's."""

ACCEPTS = {
    "OSFP": {"OSFP"},
    "OSFP flat-top": {"OSFP flat-top"},
    "QSFP112": {"QSFP112", "QSFP56", "QSFP28"},
    "QSFP-DD": {"QSFP-DD", "QSFP56", "QSFP28"},
    "QSFP56": {"QSFP56", "QSFP28"},
    "QSFP28": {"QSFP28"},
    "SFP28": {"SFP28", "SFP"},
    "RJ45": {"RJ45"},
}


def _takes(port, form, gbps, lane_gbps):
    lanes_agree = (port.slowest_lane_gbps or port.lane_gbps) <= lane_gbps <= port.lane_gbps
    return form in ACCEPTS[port.cage] and lanes_agree and gbps / lane_gbps <= port.lanes


def assert_fits(upper, lower, gbps, cable, modules=(None, None), protocol="ethernet"):
    """`upper` and `lower` are ports, and `modules` what is in each."""
    at_upper, at_lower = modules
    for part in (upper, lower, *(modules if at_upper else [cable])):
        assert part.protocols in (protocol, "both"), part
    if not at_upper:
        assert not at_lower
        leg_gbps = cable.speed_gbps // cable.fanout
        assert leg_gbps >= gbps
        assert any(
            _takes(one, cable.end_a, cable.speed_gbps, cable.lane_gbps)
            and _takes(other, cable.end_b, leg_gbps, cable.lane_gbps)
            for one, other in ([(upper, lower)] if cable.fanout > 1 else [(upper, lower), (lower, upper)])
        ), (upper, lower, cable)
        return
    for port, module, end in (upper, at_upper, cable.end_a), (lower, at_lower, cable.end_b):
        assert _takes(port, module.cage, module.speed_gbps, module.lane_gbps), (port, module)
        assert (module.fibre, module.fibre_end) == (cable.medium, end)
        assert module.reach_m >= cable.length_m
        assert module.speed_gbps >= gbps
    if cable.fanout == 1:
        assert at_upper.signal == at_lower.signal
    else:
        assert at_upper.speed_gbps / at_upper.lanes == at_lower.speed_gbps / at_lower.lanes
        assert at_upper.speed_gbps // at_upper.fibres == gbps * cable.fanout
