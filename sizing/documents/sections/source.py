"""What the section builders read from: a design, its working, and the medium that it is shown in."""

from collections.abc import Callable, Iterable, Sequence

from django.utils.safestring import SafeString

from sizing.documents.drawings import svg
from sizing.documents.sections.blocks import Drawing, Notes
from sizing.documents.sections.room import DrawingKind, Room
from sizing.engine.design.notes import Step
from sizing.engine.design.result import Design


class Source:
    def __init__(self, design: Design, room: Room, *, working: bool, paper: bool) -> None:
        self.design = design
        self.room = room
        self.working = working
        self.paper = paper
        self._steps = design.working if working else ()
        self._shown: set[str] = set()

    def steps(self, *keys: str) -> list[Step]:
        """The working of these figures, in the order in which it was done."""
        self._shown.update(keys)
        return [step for step in self._steps if step.key in keys]

    def other_steps(self, path: str = "") -> list[Step]:
        """The working under `path` that no figure has shown yet, so that none is lost."""
        prefix = f"{path}." if path else ""
        return self.steps(*{s.key for s in self._steps if f"{s.key}.".startswith(prefix)} - self._shown)

    def name(self, sku: str | None) -> str:
        part = self.design.parts.get(sku or "")
        return part.name if part else sku or ""

    def estimated(self, sku: str | None, *fields: str) -> bool:
        part = self.design.parts.get(sku or "")
        return part is not None and any(field in part.estimated for field in fields)

    def any_estimated(self, *fields: str) -> bool:
        """Whether a figure that sums over the design's parts rests on an estimate."""
        return any(self.estimated(sku, *fields) for sku in self.design.parts)

    def draws(self, kind: DrawingKind) -> bool:
        return kind not in self.room.without_drawings

    def drawing(
        self, kind: DrawingKind, caption: str, draw: Callable[[int], SafeString], *, narrow: bool = False
    ) -> list[Drawing]:
        if not self.draws(kind):
            return []
        if narrow:
            return [Drawing(caption, draw(svg.NARROW), narrow=True)]
        return [Drawing(caption, draw(svg.WIDE) if self.paper else svg.responsive(draw))]

    def notes(self, *titled: tuple[str, Sequence[str]]) -> list[Notes]:
        return [
            Notes(title, [sentence(item) for item in items])
            for title, items in titled
            if items and self.room.specialist_notes
        ]


def joined(parts: Iterable[str | None]) -> str:
    """
    >>> joined(["8 GPUs", "", None, "2 spare"])
    '8 GPUs · 2 spare'
    """
    return " · ".join(part for part in parts if part)


def sentence(text: str) -> str:
    """
    >>> sentence("one GPU fabric"), sentence("Done.")
    ('One GPU fabric.', 'Done.')
    """
    return capital(text) + ("" if not text or text.endswith((".", "?", "!")) else ".")


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
