"""What commit 3e46d6e wrote and served, kept in format_1/. Never edit those files: add a folder a format.

site.json describes the site in data_folder.zip and backup.zip. served.zip holds its /catalog.json and its
OpenAPI document, and requests.jsonl some requests that it answered.
"""

import json
import re
import zipfile
from pathlib import Path

import requests

FOLDER = Path(__file__).parent / "format_1"
SITE = json.loads((FOLDER / "site.json").read_text(encoding="utf-8"))
CALLS = [json.loads(line) for line in (FOLDER / "requests.jsonl").read_text(encoding="utf-8").splitlines()]
PASSWORD = "a long test password"


def served(name):
    with zipfile.ZipFile(FOLDER / "served.zip") as archive:
        return archive.read(name)


def unpack_data_folder(folder):
    with zipfile.ZipFile(FOLDER / "data_folder.zip") as archive:
        archive.extractall(folder)


class Browser(requests.Session):
    """Visits a running site, without scripts."""

    def __init__(self, site):
        super().__init__()
        self.site, self.trust_env = site, False

    def request(self, method, path, **options):
        return super().request(method, self.site.url + path, timeout=120, **options)

    def page(self, path):
        reply = self.get(path)
        assert reply.status_code == 200, f"{path}\n{self.site.log.read_text()[-3000:]}"
        return reply

    def token_on(self, path):
        return re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', self.page(path).text)[1]

    def sign_in(self, email):
        token = self.token_on("/accounts/login/")
        self.post(
            "/accounts/login/", data={"login": email, "password": PASSWORD, "csrfmiddlewaretoken": token}
        )
        return self
