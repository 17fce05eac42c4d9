"""Marks each test by what it needs, and gives `--quick`."""

import os
from functools import cache

import pytest
from hypothesis import is_hypothesis_test

from sizing.documents.pdf.renderer import Renderer
from upstation.cli.pango import pango_problem

MARKED_BY_FIXTURES = {
    "browser": {"browser"},
    "database": {"db", "transactional_db"},
    "server": {"environ", "certificate", "live_server"},
}


def pytest_addoption(parser):
    words = "leave out what needs a browser, a PDF or a server; with no path, the database and searches too"
    parser.addoption("--quick", action="store_true", help=words)


def _is_slow(item):
    """Pages and random searches take minutes in all, so they run only in a folder that is asked for."""
    if item.get_closest_marker("browser") or item.get_closest_marker("server"):
        return True
    searches = is_hypothesis_test(getattr(item, "obj", None)) or "properties" in item.path.parts
    is_named = item.config.args_source is pytest.Config.ArgsSource.ARGS
    return not is_named and (searches or item.get_closest_marker("database"))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        fixtures = {*getattr(item, "fixturenames", ()), *("db" for _ in item.iter_markers("django_db"))}
        for marker, signs in MARKED_BY_FIXTURES.items():
            if fixtures & signs:
                item.add_marker(marker)
    if config.option.quick:
        config.hook.pytest_deselected(items=list(filter(_is_slow, items)))
        items[:] = [item for item in items if not _is_slow(item)]


@pytest.fixture(scope="session", autouse=True)
def skip_at_a_pdf(pytestconfig):
    """Nothing says beforehand that a test will render one, so it is skipped when it gets there."""
    start_child, missing = Renderer._living_child, cache(pango_problem)

    def living_child(renderer):
        if pytestconfig.option.quick:
            pytest.skip("Renders a PDF")
        if not os.environ.get("CI") and missing():
            pytest.skip("PDFs need Pango, which is not installed")
        return start_child(renderer)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Renderer, "_living_child", living_child)
        yield
