"""Controls that are drawn once.

The editor redraws some eighty controls when a colleague saves. Django runs several templates for each, and
for each of its options, although nearly all are as they were.
"""

from functools import lru_cache
from typing import Any

from django import forms
from django.utils.safestring import SafeString

# A refused value is shown again, and may be as long as a request.
LONGEST_KEPT_CHARS = 200

Pairs = tuple[Any, ...]


@lru_cache(maxsize=1024)
def _drawn(name: str, value: str | None, attrs: Pairs, choices: Pairs | None) -> SafeString:
    plain = forms.TextInput() if choices is None else forms.Select(choices=choices)
    return plain.render(name, value, dict(attrs))


class _DrawnOnce(forms.Widget):
    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        draw = _drawn if len(str(value)) <= LONGEST_KEPT_CHARS else _drawn.__wrapped__
        choices: Pairs | None = tuple(self.choices) if isinstance(self, forms.Select) else None
        return draw(name, value, tuple(self.build_attrs(self.attrs, attrs).items()), choices)


class Select(_DrawnOnce, forms.Select):
    pass


class TextInput(_DrawnOnce, forms.TextInput):
    pass
