"""A page's forms, read and sent as a browser without scripts would."""

from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import urljoin


@dataclass
class Button:
    label: str
    address: str
    data: dict

    def press(self, client, typed=None, **options):
        return client.post(self.address, self.data | (typed or {}), **options)


@dataclass
class _Form:
    action: str = ""
    posts: bool = False
    fields: dict = field(default_factory=dict)


class _Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms, self.buttons = {}, []
        self.form = self.button = self.textarea = self.select = None

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.form = self.forms.setdefault(given.get("id") or len(self.forms), _Form())
            self.form.action, self.form.posts = given.get("action", ""), given.get("method") == "post"
        form = self.forms.setdefault(given["form"], _Form()) if "form" in given else self.form
        if form is None or "disabled" in given:
            return
        if tag == "button" and given.get("type") != "button":
            self.button = given | {"label": ""}
            self.buttons.append((form, self.button))
        elif tag == "option" and self.select and ("selected" in given or self.select not in form.fields):
            form.fields[self.select] = given.get("value", "")
        elif "name" in given:
            self._read_field(tag, given, form.fields)

    def _read_field(self, tag, given, fields):
        name, kind = given["name"], given.get("type")
        if tag == "select":
            self.select = name
        elif tag == "textarea":
            self.textarea, fields[name] = name, ""
        elif kind == "checkbox" and "checked" in given:
            fields.setdefault(name, []).append(given.get("value", "on"))
        elif tag == "input" and (kind not in ("checkbox", "radio", "file") or "checked" in given):
            fields[name] = given.get("value") or ""

    def handle_data(self, text):
        if self.textarea:
            self.form.fields[self.textarea] += text.removeprefix("\n")
        elif self.button:
            self.button["label"] += text

    def handle_endtag(self, tag):
        if tag in ("form", "button", "textarea", "select"):
            setattr(self, tag, None)


def buttons(response):
    """Each button that posts, with all that it would send."""
    reader, here = _Reader(), response.wsgi_request.get_full_path()
    reader.feed(response.text)
    return [
        Button(
            " ".join((button.get("aria-label") or button["label"]).split()),
            urljoin(here, button.get("formaction") or form.action),
            form.fields | ({button["name"]: button.get("value", "")} if "name" in button else {}),
        )
        for form, button in reader.buttons
        if form.posts
    ]


def button(response, label):
    return next(each for each in buttons(response) if each.label == label)
