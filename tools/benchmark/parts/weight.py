"""What Chromium downloads with an empty cache, headers included."""

import shutil
from collections.abc import Iterator
from urllib.parse import urlsplit

from playwright.sync_api import Browser, Request, sync_playwright

from tools.benchmark.figures import Figure
from tools.benchmark.people import new_project
from tools.benchmark.requirements import training_cluster
from tools.benchmark.run import Run
from tools.benchmark.servers import HOST

BROWSERS = ("chromium", "chromium-browser", "google-chrome")


def _first_load(browser: Browser, url: str) -> tuple[float, int]:
    """Its kilobytes, and how many of its requests were for another host."""
    asked: list[Request] = []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("request", lambda request: asked.append(request))  # noqa: PLW0108
        page.goto(url, wait_until="networkidle")
        fetched = [request for request in asked if not request.url.startswith("data:")]
        ours = [request for request in fetched if urlsplit(request.url).netloc == urlsplit(url).netloc]
        sizes = [request.sizes() for request in ours]
    total = sum(size["responseHeadersSize"] + size["responseBodySize"] for size in sizes)
    return total / 1000, len(fetched) - len(ours)


def measure(run: Run) -> Iterator[Figure]:
    # With none on the PATH, Playwright looks for its own.
    chromium = next(filter(None, map(shutil.which, BROWSERS)), None)
    design = new_project(training_cluster(256)).get_absolute_url()
    paths = {"the home page": "/", "the first question": "/start/", "a 256-GPU design": design}
    with run.site(), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        loads = {name: _first_load(browser, f"http://{HOST}:{run.port}{paths[name]}") for name in paths}
    for name, (kilobytes, _) in loads.items():
        yield Figure(f"A first load of {name}", kilobytes, "kB", 150)
    yield Figure("  requests to other hosts", sum(others for _, others in loads.values()), limit=0)
