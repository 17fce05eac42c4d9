import pytest
from playwright.sync_api import expect


@pytest.fixture
def open_editor(new_page, engineer, at):
    def opener(user=engineer, pane="design", **options):
        page = new_page(user, **options)
        page.goto(at(f"edit_{pane}"))
        return page

    expect.set_options(timeout=30_000)
    yield opener
    expect.set_options(timeout=None)
