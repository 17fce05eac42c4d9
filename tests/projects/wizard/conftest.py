from html.parser import HTMLParser

import pytest

from upstation.projects.access import by_link
from upstation.projects.answers.keys import workloads_of
from upstation.projects.answers.requirement import answers_from
from upstation.projects.services.creating import create_project


class FormValues(HTMLParser):
    """What a browser would send for the page's question form, left as it is."""

    def __init__(self, html):
        super().__init__()
        self.values, self.select = {}, None
        self.feed(html[html.index('<form id="question"') :])

    def handle_starttag(self, tag, attributes):
        attrs = dict(attributes)
        if tag == "select":
            self.select = attrs["name"]
        elif tag == "option" and ("selected" in attrs or self.select not in self.values):
            self.values[self.select] = [attrs["value"]]
        elif tag == "input" and (attrs["type"] not in ("radio", "checkbox", "file") or "checked" in attrs):
            self.values.setdefault(attrs["name"], []).append(attrs.get("value") or "")


class OpenPage:
    """A page of the wizard in a browser with no scripts."""

    def __init__(self, client, url, response=None):
        self.client, self.url = client, url
        self.response = response or client.get(url)
        self.text = self.response.content.decode()

    def send(self, action="continue", typed=None, **options):
        data = {**FormValues(self.text).values, **(typed or {}), "action": action}
        response = self.client.post(self.url, data, **options)
        if response.status_code == 302:
            return OpenPage(self.client, response.url.partition("#")[0])
        return OpenPage(self.client, self.url, response)

    def type(self, typed):
        return self.send(typed=typed, headers={"HX-Request": "true"})

    @property
    def token(self):
        return self.url.split("/")[2]

    @property
    def answers(self):
        return by_link(self.token).scenario.answers

    @property
    def workloads(self):
        return list(workloads_of(self.answers).values())


@pytest.fixture
def start(client, db):
    return OpenPage(client, "/start/")


@pytest.fixture
def open_page(client, db):
    """Opens a path of a new project for a request or, given another page, of that page's project."""

    def opener(path, source=None):
        if isinstance(source, OpenPage):
            return OpenPage(client, f"/p/{source.token}/{path}")
        answers = answers_from(source or {"workloads": [{"model": "llama-3.1-8b"}]})
        return OpenPage(client, f"/p/{create_project(answers).token}/{path}")

    return opener
