import pytest

from upstation.accounts import first_run

VISITORS_PAGES = ["/", "/accounts/login/", "/accounts/password/reset/", "/missing/"]
STAFF_PAGES = ["/staff/people/", "/staff/company/", "/accounts/password/change/"]


@pytest.mark.parametrize("width", [360, 1280])
def test_the_sites_own_pages_are_accessible(new_page, axe, administrator, width):
    for page, paths in [
        (new_page(None, width), VISITORS_PAGES),
        (new_page(administrator, width), STAFF_PAGES),
    ]:
        for path in paths:
            page.goto(path)
            axe(page)


def test_a_first_page_load_is_small_and_all_our_own(page, live_server):
    requests = []
    page.on("request", lambda request: requests.append(request))  # noqa: PLW0108
    page.goto("/", wait_until="networkidle")
    assert all(request.url.startswith(live_server.url) for request in requests)
    assert any(request.url.endswith(".woff2") for request in requests)
    # The test server sends static files uncompressed, so this is an upper bound.
    assert sum(request.sizes()["responseBodySize"] for request in requests) < 150_000


def test_the_first_administrator_signs_up_out_and_in_by_keyboard(page, axe, password):
    page.goto(first_run.setup_path())
    page.get_by_label("E-mail address").fill("owner@example.com")
    page.keyboard.press("Enter")
    page.locator(".error-summary:focus").wait_for()
    axe(page)
    page.get_by_label("Password").fill(password)
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Sign out").press("Enter")
    page.get_by_role("link", name="Staff sign-in").press("Enter")
    page.get_by_label("Email").fill("owner@example.com")
    page.get_by_label("Password").fill(password)
    page.keyboard.press("Enter")
    page.get_by_role("link", name="People").press("Enter")
    page.wait_for_url("**/staff/people/")
    assert "owner@example.com" in page.locator("tbody").inner_text()
