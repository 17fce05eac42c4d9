import re

from playwright.sync_api import expect

LIVE = re.compile("/live/")


def field(page, key):
    return page.locator(f'[name="{key}"]')


def says(page, state):
    expect(page.locator("#save-state")).to_have_text(state)


def saved(page):
    says(page, "Saved")
