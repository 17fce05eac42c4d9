"""Which model a name or an address means. Only the name is taken from it: it is never visited."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from django.conf import settings

_WORD = r"[A-Za-z0-9_](?:[A-Za-z0-9_.-]{0,94}[A-Za-z0-9_])?"
_SITE = re.compile(r"hf://(?:models/)?|(?:https?://)?(?:www\.)?(?:huggingface|hf)\.co/", re.IGNORECASE)
_PATH = re.compile(
    rf"(?P<name>{_WORD}(?:/{_WORD})??)"
    rf"(?:/(?:tree|blob|resolve|raw|commit)/(?P<revision>refs/pr/[0-9]+|{_WORD})(?P<folder>(?:/{_WORD})*)"
    r"|/(?:discussions|commits)(?:/[\w/.-]*)?)?"
)
_FILE = re.compile(r"/[^/]*\.[A-Za-z]+$")
_NOT_MODELS = ("datasets", "spaces", "collections", "papers", "docs", "blog", "models", "api")


class Repository(NamedTuple):
    name: str
    revision: str = "main"
    folder: str = ""


def repository_meant(text: str) -> Repository | None:
    """Such as `Qwen/Qwen3-8B`, or the address of any of its pages or files."""
    text = text.strip().strip("\"'“”‘’<>`").replace(f"{settings.HUB_ENDPOINT}/", "hf://", 1)
    site = _SITE.match(text)
    path = unquote(re.split("[?#]", text[site.end() if site else 0 :])[0]).rstrip("/").removesuffix(".git")
    found = _PATH.fullmatch(path)
    if not found or ".." in path or "--" in found["name"]:
        return None
    owner, slash, _ = found["name"].partition("/")
    # Without the site's name before it, a lone word is a search, and example.com/model is another site.
    if owner.lower() in _NOT_MODELS or not (site or (slash and not re.search(r"\.[a-z]{2,}$", owner))):
        return None
    return Repository(found["name"], found["revision"] or "main", _FILE.sub("", found["folder"] or "")[1:])
