import pytest

from tests.forms import button
from upstation.projects.access import by_link
from upstation.projects.answers.keys import workloads_of
from upstation.projects.answers.requirement import answers_from
from upstation.projects.services.creating import create_project


class OpenPage:
    """A page of the wizard in a browser with no scripts."""

    def __init__(self, client, url, response=None):
        self.client = client
        self.url, _, self.anchor = url.partition("#")
        self.response = response or client.get(self.url)
        if self.response.status_code == 302:
            self.url, self.response = self.response.url, client.get(self.response.url)
        self.text = self.response.content.decode()

    def send(self, action="continue", typed=None, **options):
        data = {**self.values, **(typed or {}), "action": action}
        response = self.client.post(self.url, data, **options)
        if response.status_code == 302:
            return OpenPage(self.client, response.url)
        return OpenPage(self.client, self.url, response)

    def type(self, typed):
        return self.send(typed=typed, headers={"HX-Request": "true"})

    @property
    def values(self):
        """What the form would send, left as it is."""
        return button(self.response, "Send").data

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
