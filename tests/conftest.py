import gc
import os
import shutil

import pytest
from django.test import Client
from hypothesis import settings as hypothesis_settings

from upstation.accounts.models import User
from upstation.cli.serve import COLLECT_AFTER_OBJECTS
from upstation.core.mail import courier

pytest_plugins = ["tests.command", "tests.selection"]

PASSWORD = "a long test password"
WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]

hypothesis_settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("repeatable")
gc.set_threshold(COLLECT_AFTER_OBJECTS)


def pytest_collection_finish():
    """As the server does: looking through every module for garbage is slow, and finds none."""
    gc.freeze()


@pytest.fixture(autouse=True)
def mail_goes_at_once(monkeypatch):
    """No thread may outlive its test, so mail is sent by the one that stores it."""
    monkeypatch.setattr(courier, "call", courier.send_waiting)


@pytest.fixture
def mail_waits(monkeypatch, mail_goes_at_once):
    """Until the test calls what this gives."""
    monkeypatch.setattr(courier, "call", lambda: None)
    return courier.send_waiting


@pytest.fixture
def password():
    return PASSWORD


@pytest.fixture
def engineer(db):
    return User.objects.create_user("engineer@example.com", PASSWORD, name="Sales Engineer")


@pytest.fixture
def colleague(db):
    return User.objects.create_user("colleague@example.com", PASSWORD, name="Second Engineer")


@pytest.fixture
def administrator(db):
    return User.objects.create_superuser("administrator@example.com", PASSWORD, name="Administrator")


def client_of(user):
    client = Client()
    client.force_login(user)
    return client


@pytest.fixture
def engineer_client(engineer):
    return client_of(engineer)


@pytest.fixture
def colleague_client(colleague):
    return client_of(colleague)


@pytest.fixture
def administrator_client(administrator):
    return client_of(administrator)


@pytest.fixture(scope="module")
def browser():
    """The system's Chromium or Chrome, or else the one that `playwright install chromium` fetched."""
    from playwright.sync_api import Error, sync_playwright

    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    with sync_playwright() as playwright:
        try:
            chromium = playwright.chromium.launch(executable_path=next(found, None))
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip("Chromium is not installed. Install it, or run: playwright install chromium")
        yield chromium
        chromium.close()


@pytest.fixture
def new_page(browser, live_server, transactional_db):
    """Opens a page with its own cookies. A script error or a breach of the CSP fails the test."""
    contexts, faults = [], []

    def note_breach(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_page(user=None, width=1280, **options):
        context = browser.new_context(
            base_url=live_server.url, viewport={"width": width, "height": 900}, **options
        )
        contexts.append(context)
        if user:
            session = client_of(user).cookies["sessionid"].value
            context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", note_breach)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def axe():
    """Checks the open page against WCAG 2.2 AA, and that it doesn't scroll sideways."""
    from axe_playwright_python.sync_playwright import Axe

    def check(page):
        # Preloading fetches style sheets in a way that the site's CSP would report.
        options = {"runOnly": {"type": "tag", "values": WCAG_22_AA}, "preload": False}
        results = Axe().run(page, options=options)
        assert results.violations_count == 0, f"{page.url}\n{results.generate_report()}"
        overflow_px = page.evaluate("document.documentElement.scrollWidth - window.innerWidth")
        assert overflow_px <= 0, f"{page.url} is {overflow_px} px wider than the window"

    return check
