"""The editor's real page, driven as `Replica` is, behind a network that does as it is told."""

from tests.projects.editor.screens import LIVE, field

NOTE_WHAT_IS_SHOWN = """
addEventListener("beforeinput", ({ target }) => (window.typedOver = target.value), true);
addEventListener("click", ({ target }) => {
  const inputs = target.closest("tr")?.querySelectorAll("input") ?? [];
  window.clickedOver = [...inputs].map((input) => input.value);
}, true);
"""
PROBLEMS = """() => Object.fromEntries([...document.querySelectorAll("[data-resolve]")].map(
  (button) => [button.dataset.name, button.parentElement.textContent]
))"""
CHOOSE = """which => {
  const button = document.querySelector(which);
  const message = button?.parentElement.textContent;
  button?.click();
  return message ?? "";
}"""
UNFOLD = "field => { for (let part = field; part; part = part.parentElement) part.open = true }"
PRESS = """name => {
  const button = document.getElementsByName(name)[0];
  button?.click();
  return button && clickedOver;
}"""


class InChromium:
    def __init__(self, page):
        self.page, self.troubles, self.stragglers = page, [], []
        page.evaluate(NOTE_WHAT_IS_SHOWN)
        page.route(LIVE, self._carry)

    def _carry(self, route):
        request = route.request
        trouble = self.troubles.pop(0) if self.troubles and request.method == "POST" else None
        if trouble in ("delayed", "repeated"):
            self.stragglers.append(request)
        if trouble == "reply lost":
            route.fetch()
        if trouble in ("offline", "delayed", "reply lost"):
            route.abort()
        else:
            route.continue_()

    def state(self):
        return self.page.locator("#save-state").text_content()

    def shown(self, key):
        return field(self.page, key).input_value()

    def total(self):
        return self.page.locator("#figures").text_content()

    def type(self, key, text):
        field(self.page, key).evaluate(UNFOLD)
        field(self.page, key).fill(text)
        return self.page.evaluate("typedOver")

    def add_line(self):
        self.page.get_by_role("button", name="Support", exact=True).click()

    def reset(self, item):
        """None while the line shows nothing to reset."""
        return self.page.evaluate(PRESS, f"remove:{item}")

    def problems(self):
        return self.page.evaluate(PROBLEMS)

    def choose(self, name, mine):
        """Gives the message beside the button as it is pressed, since a reply may just have changed it."""
        which = f'[data-name="{name}"][data-resolve={"mine" if mine else "theirs"}]'
        return self.page.evaluate(CHOOSE, which)

    def wait(self):
        """Until a request that starts from now on has been answered, or has failed."""
        with self.page.expect_request(LIVE, timeout=60_000) as started:
            self.page.evaluate("dispatchEvent(new Event('online'))")
        started.value.response()

    def straggle(self):
        if self.stragglers:
            self.page.request.fetch(self.stragglers.pop(0))
