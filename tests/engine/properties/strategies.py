"""Size requests of every kind, as JSON. `whole_range` goes past likely answers to each field's limits."""

from hypothesis import strategies as st

from sizing.engine.catalog.pinnable import on_offer
from sizing.engine.request.overrides import PIN_NAMES
from sizing.engine.values import BYTES_PER_VALUE, MAX_GPUS
from sizing.starter import starter_catalog

CATALOG = starter_catalog()
flags = st.booleans()
platforms = st.sampled_from(["h200", "b300", "rtx-pro-6000-server", "rtx-5090"])
precisions = st.sampled_from(list(BYTES_PER_VALUE))


def one_of(*values):
    return st.sampled_from(values)


def spread(low, high):
    """As likely in one power of ten as in another, to three figures."""
    return st.integers(0, 1000).map(
        lambda step: min(high, max(low, float(f"{low * (high / low) ** (step / 1000):.3g}")))
    )


def counts(low, high):
    return spread(low, high).map(round)


def some(required=None, **optional):
    return st.fixed_dictionaries(required or {}, optional=optional)


def merged(*parts):
    return st.tuples(*parts).map(lambda dicts: {key: value for part in dicts for key, value in part.items()})


def either(*choices):
    """At most one of several sets of fields that exclude each other."""
    return st.one_of(st.just({}), *map(st.fixed_dictionaries, choices))


def models(whole_range):
    sizes = spread(0.001, 100_000) if whole_range else spread(0.1, 1000)
    sparse = st.tuples(sizes, one_of(0.05, 0.3, 1)).map(
        lambda pair: {"params_b": pair[0], "active_params_b": max(0.001, pair[0] * pair[1])}
    )
    slugs = st.sampled_from(sorted(CATALOG.models))
    return st.one_of(slugs, one_of("llama-3.1-8b", "llama-3.1-70b"), some({"params_b": sizes}), sparse)


def _model_work(kinds, whole_range):
    return merged(
        some(
            {"kind": one_of(*kinds), "model": models(whole_range)},
            precision=precisions,
            software=one_of("default", "tuned"),
        ),
        st.just({})
        | either(
            {
                "measured_tokens_per_s_per_gpu": spread(0.01, 1e8) if whole_range else spread(100, 20_000),
                "measured_on": platforms,
            }
        ),
    )


def serving(whole_range=False):
    """With no load."""
    return merged(
        _model_work(["inference"], whole_range),
        some(
            kv_precision=precisions,
            preset=one_of("chat", "reasoning", "rag", "coding", "batch"),
            input_tokens=counts(1, 16_000_000 if whole_range else 30_000),
            output_tokens=counts(1, 16_000_000 if whole_range else 2000),
            max_ttft_ms=spread(0.1, 1e9) if whole_range else spread(1000, 60_000),
            cached_share=st.floats(0, 0.99),
            latency_at=one_of("p90", "p99"),
            speculative=flags,
            max_itl_ms=spread(0.01, 1e9) if whole_range else spread(20, 500),
            utilization=spread(0.001, 1),
        ),
        st.just({})
        | either({"max_context_tokens": counts(1, 16e6) if whole_range else counts(32_000, 200_000)}),
    )


def job(whole_range=False):
    """With no tokens or deadline."""
    return merged(
        _model_work(["training", "fine_tuning"], whole_range),
        some(
            method=one_of("full", "lora", "qlora"),
            sequence_tokens=counts(1, 16_000_000) if whole_range else counts(512, 16_000),
            sequences_per_gpu=counts(1, 4096 if whole_range else 4),
            objective=one_of("supervised", "supervised", "preference", "reinforcement"),
            offload=one_of(False, False, True),
        ),
    )


def workloads(whole_range=False):
    tokens_b = spread(0.000001, 1e6) if whole_range else spread(0.01, 1000)
    shares = spread(0.001, 1) if whole_range else spread(0.02, 0.3)
    load = either(
        {"concurrent_requests": counts(1, 1e8 if whole_range else 20_000)},
        {"requests_per_s": spread(0.001, 1e9 if whole_range else 1000)},
        {"users": counts(1, 1e9 if whole_range else 100_000)},
        {"batch_requests": counts(1, 1e12 if whole_range else 1e7), "batch_hours": spread(0.5, 8760)},
    )
    days = spread(0.001, 3650) if whole_range else spread(3, 180)
    runs = counts(1, 1000 if whole_range else 6)
    in_hours = some(
        {
            "kind": one_of("training", "fine_tuning"),
            "gpu_hours": spread(0.01, 1e10) if whole_range else spread(10, 200_000),
            "measured_on": one_of("a100-80gb", "h200"),
        },
        days=days,
        runs=runs,
    )
    deadline = either(
        {"tokens_b": tokens_b, "days": days},
        {
            "tokens_b": tokens_b,
            "days": days,
            "runs": runs,
            "runs_per_month": spread(0.01, 1000 if whole_range else 4),
        },
        {"tokens_b": tokens_b},
        {"share": shares},
    )
    hpc = some(
        {"kind": st.just("hpc")},
        gpus=counts(1, MAX_GPUS if whole_range else 600),
        coupled=flags,
        fp64=flags,
        share=shares,
    )
    other = some(
        {
            "kind": st.just("other"),
            "memory_gb": spread(0.001, 100_000 if whole_range else 300),
            "demand": spread(0.001, 1e9) if whole_range else spread(1, 5000),
            "rate_per_gpu": spread(0.001, 1e9) if whole_range else spread(5, 500),
        }
    )
    return st.one_of(
        merged(serving(whole_range), load), merged(job(whole_range), deadline), hpc, other, in_hours
    )


def storage(whole_range=False):
    terabytes = st.just(0) | (spread(0.001, 1e7) if whole_range else spread(1, 20_000))
    return some(
        dataset_tb=terabytes,
        growth_tb=terabytes,
        archive_tb=terabytes,
        data_kind=one_of("text", "compressed_media", "uncompressed_vision", "unknown"),
        read_gb_s=st.just(0) | spread(0.1, 100_000 if whole_range else 2000),
        checkpoint_pause_s=spread(1, 86_400),
        checkpoint_interval_min=spread(1, 10_080),
        retained_checkpoints=st.integers(1, 5),
        milestone_checkpoints=counts(1, 100_000 if whole_range else 50),
        model_versions=counts(1, 1000),
        async_checkpoints=flags,
        protection=one_of("erasure", "replica3", "nas", "raid"),
        supplied_by=one_of("upstation", "upstation", "customer"),
        fast_tier=flags,
        parallel_file_system=one_of("standalone", "converged"),
    )


def site(whole_range=False):
    return some(
        rack_kw=spread(0.5, 1000) if whole_range else spread(6, 150) | one_of(10.2, 15, 20.4, 30, 30.6, 45),
        voltage=one_of(208, 400, 415),
        facility_water=one_of(True, True, False),
        rack_positions=counts(1, 100_000),
        floor_kg_m2=spread(10, 50_000),
        racks_from=one_of("upstation", "customer", "colo"),
        colo_years=one_of(1, 3, 5),
        racks_per_row=st.integers(1, 200) if whole_range else st.integers(6, 20),
    )


def options(whole_range=False):
    return some(
        build=one_of("standard", "lean", "resilient"),
        redundant_fabric=flags,
        fat_tree=flags,
        copper=flags,
        extras=st.lists(one_of("spares", "support", "installation", "licences"), unique=True, max_size=2),
        even_spines=flags,
        fabric=one_of("ethernet", "infiniband"),
        planes=one_of(1, 2),
        gpu_fabric=one_of(True, True, False),
        fabric_supplied_by=one_of("upstation", "customer"),
        spare_nodes=st.integers(0, 256 if whole_range else 4),
        management_nodes=st.integers(1, 3),
        host_ram_ratio=one_of(1, 1.5, 2),
        local_nvme_tb=spread(1, 2000),
    )


def platform_growth(whole_range=False):
    size = st.one_of(
        some({"extra_gpus": counts(1, MAX_GPUS // 2 if whole_range else 2500)}),
        some({"load_factor": spread(1, 1000 if whole_range else 8)}),
    )
    return merged(some({"outlook": st.just("platform")}, months=st.integers(1, 120)), size)


def surroundings(whole_range=False):
    """Everything but the work and its growth."""
    return some(
        sharing=one_of("dedicated", "time_shared"),
        storage=storage(whole_range),
        site=site(whole_range),
        options=options(whole_range),
    )


def overrides():
    """Any server, with any of the other pins, owned servers and equipment."""
    pins = {pin: st.sampled_from(sorted(on_offer(CATALOG, pin))) for pin in PIN_NAMES}
    described = some(
        {"name": st.just("Appliance"), "height_ru": st.integers(1, 12), "kw": spread(0.05, 6)},
        count=st.integers(1, 30),
        ports=st.integers(0, 5),
        port_gbps=one_of(1, 10, 25, 100, 400),
        unit_price=st.integers(0, 90_000),
    )
    listed = some({"sku": one_of("cpu-1u", "cpu-2u"), "count": st.integers(1, 60)})
    return merged(
        some(
            owned=st.lists(some({"server": pins["server"], "count": st.integers(1, 9)}), max_size=2),
            equipment=st.lists(described | listed, max_size=2),
        ),
        some(
            {
                "pins": merged(
                    some(server=pins["server"]), either(*({pin: pins[pin]} for pin in PIN_NAMES[1:]))
                )
            }
        ),
    )


def _within_the_largest_cluster(request):
    stated = request.get("gpus", 8 * request.get("nodes", 0))
    return stated + request.get("growth", {}).get("extra_gpus", 0) <= MAX_GPUS


def requests(whole_range=False, growing=False):
    most_gpus = MAX_GPUS if whole_range else 2600
    work = st.lists(workloads(whole_range), min_size=1, max_size=3)
    budget = spread(1, 1e12) if whole_range else spread(2e5, 5e7)
    demand = st.one_of(
        some({"nodes": st.integers(1, 70) | counts(1, most_gpus // 8)}, coupled=flags),
        some({"workloads": work}),
        some({"workloads": work}, gpus=counts(1, most_gpus), budget_usd=budget),
        some({"gpus": counts(1, most_gpus)}) | some({"budget_usd": budget}),
    )
    growth = platform_growth(whole_range)
    outlook = some(growth=growth | some({"outlook": one_of("fixed", "proof_of_concept")}))
    return merged(
        demand,
        some(platform=platforms) | overrides(),
        some({"growth": growth}) if growing else outlook,
        surroundings(whole_range),
    ).filter(_within_the_largest_cluster)
