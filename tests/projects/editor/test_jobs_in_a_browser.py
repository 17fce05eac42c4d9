from playwright.sync_api import expect

from tests.projects.editor.screens import field, saved

W = "workloads.1."


def test_a_job_becomes_reinforcement_and_then_gpu_hours_and_loses_nothing(open_editor, edit, stored):
    edit({"gpus": None, W + "kind": "fine_tuning", W + "model": "qwen3-32b"})
    page = open_editor()
    field(page, W + "objective").select_option("reinforcement")
    field(page, W + "steps").fill("2k")
    expect(page.locator("main")).to_contain_text("fine-tune Qwen3 32B in an assumed 14 days")
    field(page, W + "model").select_option("~hours")
    field(page, W + "gpu_hours").fill("5,000")
    expect(page.locator("main")).to_contain_text("fine-tune your own model in an assumed 14 days")
    saved(page)
    assert (stored()[W + "steps"], stored()[W + "gpu_hours"]) == (2000, 5000)
