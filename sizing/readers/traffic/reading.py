"""From a request log to its summary, in one pass and in bounded memory."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from itertools import islice
from typing import IO, Any

from sizing.engine.values import MAX_TOKENS
from sizing.readers.evidence import EvidenceError, as_text, quoted
from sizing.readers.locales import plain_signs
from sizing.readers.traffic.arrivals import PEAK_S, Arrivals
from sizing.readers.traffic.clock import Clock, Order, OrderError, UnitError
from sizing.readers.traffic.columns import ROLES
from sizing.readers.traffic.reuse import Reuse
from sizing.readers.traffic.rows import EMPTY, Table, read_table
from sizing.readers.traffic.summary import Traffic

MAX_BYTES = 100 * 2**20
TOO_LARGE = "A request log can be up to 100 MB. Keep its busiest days, or only the time and token columns."
MAX_SHARE = 0.99
_BATCH = 5000
_BLANK = {"", "-", "none", "null", "nan", "n/a", "na", "#n/a"}
_WHOLE = re.compile(
    r"(?P<plain>\d+)(?:[.,]0{1,2}|[.,]0{4,})?|(?P<grouped>[1-9]\d{0,2}(?:[,. \ufffd]\d{3})+)(?:[.,]00?)?"
)
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d+)?e\+?\d\d?", re.IGNORECASE)
_TOTALS = re.compile(r"(grand |sub)?(totals?|sum|summe|gesamt|average|mean)\b|#", re.IGNORECASE)


def _is_blank(cell: object) -> bool:
    return str(cell).strip().lower() in _BLANK


def _figure(value: float) -> float:
    return float(f"{value:.4g}")


class _Log:
    def __init__(self, table: Table, unit: str | None, order: Order) -> None:
        self.table, self.columns = table, table.columns
        self.clock = Clock(unit or self.columns.heading_unit, None, order, table.decimal_comma)
        self.arrivals, self.reuse = Arrivals(), Reuse()
        self.input_tokens = self.output_tokens = self.cached_tokens = self.longest = self.left_out = 0
        self.has_cached = False

    def _count(self, cell: Any, role: str) -> int | None:
        """None if it is blank."""
        text = str(cell)
        if not (text.isascii() and text.isdigit()):
            if _is_blank(text):
                return None
            text = text.strip().translate(plain_signs())
            if _SCIENTIFIC.fullmatch(text):
                text = f"{float(text.replace(',', '.')):.4f}"
            found = _WHOLE.fullmatch(text)
            if not found:
                raise EvidenceError(
                    f"{quoted(cell)} under {quoted(self.columns.name(role))} is no count of tokens."
                )
            if re.fullmatch(r"\d+,000" if self.table.decimal_comma else r"\d+\.000", text):
                raise EvidenceError(f"{quoted(cell)} could be read two ways. Write counts in digits alone.")
            text = found["plain"] or re.sub(r"\D", "", found["grouped"])
        if len(text) > 20 or (tokens := int(text)) > MAX_TOKENS:
            raise EvidenceError(f"{quoted(cell)} is more tokens than any request has.")
        return tokens

    def _time_s(self, time: Any, day: Any) -> float | None:
        try:
            return self.clock.seconds(f"{day} {time}" if day and ":" in str(time)[:3] else time)
        except EvidenceError:
            raise
        except (ValueError, OverflowError):
            if _is_blank(time) or _TOTALS.match(str(time).strip()):
                return None
            raise EvidenceError(f"{quoted(time)} is not a time such as 2025-03-01 14:30:00.") from None

    def _prompt(self, stated: int, cached_cell: Any, written_cell: Any) -> int:
        """Counts the cached tokens, and gives the whole prompt's."""
        if (cached := self._count(cached_cell, "cached")) is None:
            return stated
        self.cached_tokens, self.has_cached = self.cached_tokens + cached, True
        if self.columns.cache_is_apart:
            return stated + cached + (self._count(written_cell, "written") or 0)
        if cached > stated:
            raise EvidenceError("more of its tokens are cached than its prompt has.")
        return stated

    def _add(self, cells: list[Any]) -> float | None:
        """Gives the request's time, or None if it is left out."""
        time, prompt, answer, cached, written, blocks, day = cells
        if (time_s := self._time_s(time, day)) is None:
            return None
        prompt, answer = self._count(prompt, "input"), self._count(answer, "output")
        if prompt is None or answer is None or (not answer and self.columns.zero_means_failed):
            return None
        if cached is not None:
            prompt = self._prompt(prompt, cached, written)
        self.input_tokens += prompt
        self.output_tokens += answer
        self.longest = max(self.longest, prompt + answer)
        if blocks is not None:
            self.reuse.add(time_s, prompt, blocks)
        return time_s

    def read(self) -> None:
        while batch := self._next_times_s():
            times_s = [time_s for time_s in batch if time_s is not None]
            self.left_out += len(batch) - len(times_s)
            self._arrive(times_s)

    def _next_times_s(self) -> list[float | None]:
        times_s: list[float | None] = []
        for line, cells in islice(self.table.rows, _BATCH):
            if not times_s and not self.arrivals.requests:
                self.clock.usual_unit = self.columns.layout_unit(cells[ROLES.index("blocks")])
            try:
                times_s.append(self._add(cells))
            except UnitError:
                raise
            except EvidenceError as error:
                raise type(error)(f"{self.table.counted_in} {line:,}: {error}") from None
        return times_s

    def _arrive(self, times_s: list[float]) -> None:
        # Were they milliseconds, fewer than this would be less than the minute that a peak is taken over.
        if times_s and self.clock.is_unit_assumed and not self.clock.has_fractions:
            ends = [
                *times_s,
                *([self.arrivals.first_s, self.arrivals.last_s] if self.arrivals.requests else []),
            ]
            if max(ends) - min(ends) > 1000 * PEAK_S:
                raise UnitError("Its times could be seconds or milliseconds.")
        self.arrivals.add(times_s)

    def _check(self) -> None:
        arrivals = self.arrivals
        if not (arrivals.requests and self.input_tokens):
            raise EvidenceError("No row has a time and both token counts." if self.left_out else EMPTY)
        self.clock.check()
        if arrivals.span_s < 1e-3:
            raise EvidenceError(
                "A rate needs requests at two times or more, and all of these have the same one."
            )
        if step_s := arrivals.rounded_to_s:
            raise EvidenceError(f"Its times are rounded to {step_s // 60:,} minutes, which hides the peak.")

    def _reused(self) -> dict[str, float]:
        """What the server reported beats what the hashes allow."""
        if self.has_cached:
            return {"cached_share": min(MAX_SHARE, round(self.cached_tokens / self.input_tokens, 3))}
        if not self.reuse.last_seen_s:
            return {}
        share = min(MAX_SHARE, round(self.reuse.share * self.reuse.tokens / self.input_tokens, 3))
        return {"cached_share": share} | (
            {"cache_pause_s": max(1, round(self.reuse.pause_s))} if share else {}
        )

    def summary(self) -> Traffic:
        self._check()
        arrivals, clock = self.arrivals, self.clock
        assumed = ["Its times are read as seconds."] * clock.is_unit_assumed
        assumed += [f"Its dates are read {clock.order.replace('-', ' ')}."] * clock.is_order_assumed
        is_dated = clock.is_dated and 0 < arrivals.first_s < 1e10
        return Traffic(
            requests=arrivals.requests,
            left_out=self.left_out,
            start=datetime.fromtimestamp(int(arrivals.first_s), UTC) if is_dated else None,
            span_s=round(arrivals.span_s, 3),
            peak_per_s=_figure(arrivals.peak_per_s),
            mean_per_s=_figure(arrivals.mean_per_s),
            chart_per_s=[_figure(each) for each in arrivals.chart()],
            input_tokens=max(1, round(self.input_tokens / arrivals.requests)),
            output_tokens=max(bool(self.output_tokens), round(self.output_tokens / arrivals.requests)),
            longest_tokens=min(MAX_TOKENS, self.longest),
            assumed=assumed,
            **self._reused(),
        )


def _read(file: IO[bytes], unit: str | None, order: Order) -> _Log:
    text = as_text(file)
    try:
        log = _Log(read_table(text), unit, order)
        log.read()
    finally:
        text.detach()
    return log


def read_traffic(file: IO[bytes], unit: str | None = None) -> Traffic:
    """`unit`, a key of `UNIT_NAMES`, is what times that are bare numbers count. Raises `EvidenceError`."""
    if file.seek(0, 2) > MAX_BYTES:
        raise EvidenceError(TOO_LARGE)
    try:
        log = _read(file, unit, "month-first")
    except OrderError:
        log = _read(file, unit, "day-first")
    if log.clock.is_order_assumed:
        # A log runs on from day to day, so 01/02 and 02/02 are two days and not a month apart.
        with suppress(EvidenceError):
            log = min(log, _read(file, unit, "day-first"), key=lambda each: each.arrivals.span_s)
    return log.summary()
