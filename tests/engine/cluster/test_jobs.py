"""Deadlines, queues, spares, budgets and the kinds of job."""

import re

import pytest

from sizing.engine.prediction.whole_runs import JOB_FIT, median_factor, met_share
from sizing.engine.values import RequestError
from tests.engine.cluster.designs import PCIE, design, findings, serve, train, tune

MEASURED = {"measured_tokens_per_s_per_gpu": 1000}


def hours(gpu_hours, card="h200", **fields):
    return {"kind": "training", "gpu_hours": gpu_hours, "measured_on": card, **fields}


def quick(*workloads, **request):
    return design(*workloads, **{"platform": "h200", **request})


def test_published_runs_that_were_left_out_keep_their_promise():
    assert met_share(JOB_FIT.whole_runs) >= 0.85
    assert met_share(JOB_FIT.tuned_whole_runs) >= 0.85
    assert all(run.promised <= 1.6 * run.predicted for run in JOB_FIT.whole_runs)
    assert median_factor(JOB_FIT.reinforcement_runs) <= 1.6


@pytest.mark.parametrize(
    "work",
    [
        train(tokens_b=500, days=30),
        train(tokens_b=500, days=30, software="tuned"),
        train(tokens_b=500, days=30, **MEASURED),
        tune("qwen3-32b", objective="reinforcement", steps=1500, days=14),
    ],
)
def test_hardware_that_only_just_passes_the_acceptance_test_meets_the_deadline(work):
    result = quick(work)
    job = result.workloads[0]
    (mark,) = (
        re.match(r"At least ([\d,.]+) tokens", s.pass_mark)
        for s in result.acceptance
        if "tokens" in s.pass_mark
    )
    slowest = float(mark[1].replace(",", ""))
    assert job.days * job.tokens_per_s_per_gpu / slowest <= work["days"]


def test_checkpointing_every_minute_lengthens_the_run():
    usual, often = (
        quick(train(tokens_b=100), gpus=64, storage=s) for s in ({}, {"checkpoint_interval_min": 1})
    )
    lost = often.storage.checkpoints.lost_fraction - usual.storage.checkpoints.lost_fraction
    assert often.workloads[0].days >= usual.workloads[0].days * (1 + lost) > 1.1 * usual.workloads[0].days
    assert "checkpoints_slow" in findings(often)


def test_186_servers_for_90_days_get_10_spares_and_expect_74_failures():
    work = hours(186 * 8 * 24 * 90, days=90)
    margin = quick(work).workloads[0].gpu_hours_promised / work["gpu_hours"]
    work["gpu_hours"] /= round(margin, 2)
    result = quick(work)
    assert (result.pools[0].nodes, result.pools[0].spare_nodes) == (196, 10)
    assert "about 74 server failures" in findings(result)["failures_expected"].message
    assert quick(work, options={"spare_nodes": 0}).pools[0].nodes == 186


@pytest.mark.parametrize("work", [hours(100_000, days=14), hours(100_000, days=90)])
def test_a_short_job_or_a_small_one_gets_no_spares(work):
    assert quick(work).pools[0].spare_nodes == 0


def test_four_fine_tunes_take_turns_on_one_server():
    four = [tune("llama-3.1-70b", method="full", tokens_b=2, days=21)] * 4
    result = design(*four)
    assert (result.pools[0].nodes, result.storage) == (1, None)
    assert [w.start_day for w in result.workloads[1:]] == [w.done_by_day for w in result.workloads[:-1]]
    assert design(*(each | {"at_once": True} for each in four)).pools[0].nodes >= 4


def test_the_earliest_deadline_goes_first():
    late, early = quick(hours(384, days=14), hours(384, days=3)).workloads
    assert (early.start_day, late.start_day) == (0, early.done_by_day)


def test_four_runs_of_two_days_due_in_fourteen_need_one_server():
    result = quick(hours(2 * 24 * 8, days=14, runs=4))
    assert (result.pools[0].needed_gpus, result.workloads[0].days) == (8, 2)


def test_one_card_jobs_stay_on_pcie_when_they_queue():
    result = design(*[tune(tokens_b=1, days=10)] * 3)
    assert (result.buildable, result.pools[0].platform) == (True, PCIE)


def test_runs_a_month_must_fit_in_thirty_days():
    work = quick(hours(1000, days=90, runs_per_month=10)).workloads[0]
    assert 10 * work.days_range.high <= 30


@pytest.mark.parametrize(("work", "days"), [(train(tokens_b=15_000), 90), (tune(tokens_b=20), 14)])
def test_tokens_alone_get_a_deadline(work, days):
    result = design(work)
    assert result.workloads[0].done_by_day <= result.workloads[0].deadline_days == days
    assert "workloads.0.days" in {each.field for each in result.assumptions}


def test_tokens_are_a_dataset_of_four_bytes_each():
    said, unsaid = (quick(train(tokens_b=15_000), storage=s).storage for s in ({"dataset_tb": 0}, {}))
    assert unsaid.needed_tb - said.needed_tb == pytest.approx(60)


def test_a_stated_count_that_takes_decades_says_so():
    assert "years" in findings(quick(train(tokens_b=15_000), gpus=16))["job_too_long"].message


def test_too_few_gpus_show_the_day_on_which_the_job_really_ends():
    result = quick(hours(24 * 16 * 100, days=30), gpus=16)
    job = result.workloads[0]
    assert "undersized" in findings(result)
    assert (job.quoted_gpus, job.days) == (16, 100)
    assert job.done_by_day > 100


def test_milestone_checkpoints_go_to_the_object_tier():
    result = quick(train({"params_b": 70}), storage={"milestone_checkpoints": 100})
    assert result.archive.needed_tb == 112


def test_a_job_that_spans_servers_needs_a_fabric_and_a_home_for_its_checkpoints():
    job = train(tokens_b=200, days=60)
    result = design(job, options={"gpu_fabric": False}, storage={"fast_tier": False})
    assert {"fabric_needed", "fabric_left_out", "no_shared_storage"} <= findings(result).keys()
    assert not result.buildable
    assert design(job, options={"gpu_fabric": False, "fabric_supplied_by": "customer"}).buildable


def test_a_budget_alone_buys_what_trains_fastest():
    pool = design(budget_usd=5e6).pools[0]
    assert (pool.platform, pool.gpus) == ("b300", 56)


def test_hpc_fills_its_budget_and_grows_with_the_load():
    result = design({"kind": "hpc"}, budget_usd=5e6, growth={"outlook": "platform", "load_factor": 3})
    assert 4e6 < result.bom.total <= 5e6
    assert result.horizon.pools[0].gpus == 3 * result.pools[0].gpus


def test_work_of_a_known_size_leaves_the_budget_unspent():
    for work in (serve(), tune(tokens_b=1, days=10), tune()):
        assert design(work, budget_usd=5e6).pools[0].nodes == 1


def test_offloading_fits_a_32b_fine_tune_on_one_server_and_is_offered():
    job = tune("qwen3-32b", method="full", sequence_tokens=16_384)
    plain, offloaded = quick(job), quick(job | {"offload": True})
    assert (plain.pools[0].nodes, offloaded.pools[0].nodes) == (2, 1)
    assert plain.workloads[0].tokens_per_s_per_gpu / offloaded.workloads[
        0
    ].tokens_per_s_per_gpu == pytest.approx(2.2, rel=0.01)
    assert next(s for s in plain.savings if s.code == "offload").total == offloaded.bom.total


def test_the_host_ram_for_an_offloaded_optimizer_is_billed():
    result = quick(tune({"params_b": 100}, method="full", offload=True))
    assert result.pools[0].nodes * result.pools[0].ram_gb >= result.workloads[0].host_ram_gb == 2400


def test_preference_tuning_takes_eight_operations_for_six():
    plain, preferred = (quick(train(objective=o)).workloads[0] for o in ("supervised", "preference"))
    assert plain.tokens_per_s_per_gpu / preferred.tokens_per_s_per_gpu == pytest.approx(8 / 6, rel=0.01)


def test_reinforcement_counts_its_steps_and_is_far_slower():
    plain, reinforced = (
        quick(tune(method="full", **more), gpus=16).workloads[0]
        for more in ({"tokens_b": 1}, {"objective": "reinforcement", "steps": 100})
    )
    assert reinforced.tokens_b == pytest.approx(100 * 2048 * 2200 / 1e9)
    assert plain.tokens_per_s_per_gpu > 2.5 * reinforced.tokens_per_s_per_gpu


def test_no_number_of_gpus_hurries_reinforcement_past_its_longest_response():
    result = design(tune("qwen3-32b", objective="reinforcement", steps=100_000, days=7))
    assert not result.buildable
    assert "longest response" in result.findings[0].message
    assert result.pools[0].gpus < 1000


def test_gpu_hours_are_carried_by_the_dense_peak():
    assert quick(hours(9890, "a100-80gb")).workloads[0].gpu_hours == 3120


@pytest.mark.parametrize(
    ("work", "field"),
    [
        ({"kind": "training", "gpu_hours": 100}, "measured_on"),
        (hours(100, "abacus"), "measured_on"),
        (hours(100, model="llama-3.1-8b"), "gpu_hours"),
        (tune(steps=10), "steps"),
        (tune(objective="reinforcement", steps=10, tokens_b=1), "steps"),
        (tune(objective="reinforcement", days=10), "steps"),
        (tune(runs_per_month=2), "tokens_b"),
    ],
)
def test_a_job_that_makes_no_sense_is_refused_by_its_field(work, field):
    with pytest.raises(RequestError) as caught:
        design(work)
    assert caught.value.errors[0]["field"] == f"workloads.0.{field}"


def test_each_further_week_is_priced():
    weeks = design(train(tokens_b=2000, days=60)).further_weeks
    assert [week.offer.set for week in weeks] == [{"workloads.0.days": days} for days in (67, 74, 81, 88)]
    assert [week.total for week in weeks] == sorted((week.total for week in weeks), reverse=True)


def test_who_wins_is_unknown_until_the_runs_a_month_are_given():
    job = tune("llama-3.1-70b", method="full", tokens_b=2, days=21)
    unsaid = design(job).ownership
    runs = unsaid.break_even_runs_per_month
    assert unsaid.winner == "unknown"
    assert f"{runs:.2g} runs a month" in unsaid.verdict
    seldom, often = (design(job | {"runs_per_month": runs * factor}) for factor in (0.95, 1.05))
    assert (seldom.ownership.winner, often.ownership.winner) == ("on_demand", "own")
    assert design(job, ownership={"utilization": 0.9}).ownership.winner == "own"


def test_renting_on_demand_pays_for_the_runs_alone():
    result = quick(hours(1000, days=10, runs_per_month=2), ownership={"cloud_on_demand_usd_h": 4})
    assert result.ownership.rentals[0].monthly == 8000


def test_an_hpc_design_speaks_of_hpc():
    result = design({"kind": "hpc", "gpus": 32})
    words = " ".join([*result.storage.advice, *(step.pass_mark for step in result.acceptance)])
    words += " ".join(fact for check in result.facilities.checks for fact in check.facts)
    assert not re.search(r"model|\b0 GB/s", words)
