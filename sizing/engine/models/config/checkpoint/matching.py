"""Finds the modules that a rule names. A rule is a name, a glob or a regular expression.

Rules come from strangers' files, so expressions run in RE2, whose time is linear in the text.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from fnmatch import fnmatchcase
from itertools import accumulate

import re2

from sizing.engine.models.config.errors import ConfigError

# What may stand before `layers`, by the classes that a language model is wrapped in.
_WRAPPERS = ("model.", "model.language_model.", "language_model.model.", "backbone.", "transformer.", "")
_WRAPPING = re.compile(r"^\*?(?:(?:model|language_model|backbone|transformer|thinker|decoder|llm)\.)+")
_IS_EXPRESSION = re.compile(r"^re:|^\.\*|[\\(|$^+]")
# RE2 has no lookahead, but A(?!B)C is what AC matches and AB does not.
_EXCEPTION = re.compile(r"([^()]*)\(\?!((?:[^()]|\([^()]*\))*)\)(.*)")
_LONGEST_RULE = 2000
# A step takes about a microsecond. The longest real lists take a twentieth of this.
_MOST_STEPS = 2_000_000
_COMPILING_STEPS = 200
_OPTIONS = re2.Options()
_OPTIONS.log_errors = False
_OPTIONS.never_nl = _OPTIONS.never_capture = True
_OPTIONS.max_mem = 2**20


class Matcher:
    def __init__(self, names: Sequence[Sequence[str]]) -> None:
        """`names` holds the spellings of each module's name. Matches are given as places in it."""
        self.unreadable: list[str] = []
        self._steps = 0
        self._names = names
        self._texts: dict[str, tuple[bytes, list[int]]] = {}
        # Every run of whole words in a name, so that a list of 70,000 plain names needs no search.
        self._runs: dict[str, set[int]] = defaultdict(set)
        for place, spellings in enumerate(names):
            for words in (name.split(".") for name in spellings):
                for start in range(len(words)):
                    for end in range(start + 1, len(words) + 1):
                        self._runs[".".join(words[start:end])].add(place)

    def find(self, rule: str) -> set[int]:
        """A rule that names a block covers all that is in it."""
        if len(rule) > _LONGEST_RULE:
            self.unreadable.append(rule)
            return set()
        if _IS_EXPRESSION.search(rule):
            found = self._by_expression(rule.removeprefix("re:"))
        else:
            bare = _WRAPPING.sub("", rule).strip(".").removesuffix(".weight")
            found = self._by_glob(bare) if "*" in bare else self._runs.get(bare, set())
        self._spend(len(found) // 4)
        return found

    def _by_glob(self, glob: str) -> set[int]:
        plain = [self._runs.get(word, set()) for word in glob.split(".") if not set(word) & set("*?[")]
        candidates = set.intersection(*plain) if plain else set(range(len(self._names)))
        if not candidates:
            return set()
        self._spend(_COMPILING_STEPS + len(glob) * 5 + 2 * len(candidates))
        pattern = f"*.{glob}.*"
        return {
            place
            for place in candidates
            if any(fnmatchcase(f".{name}.", pattern) for name in self._names[place])
        }

    def _by_expression(self, expression: str) -> set[int]:
        try:
            if parts := _EXCEPTION.fullmatch(expression):
                return self._search(parts[1] + parts[3]) - self._search(f"{parts[1]}(?:{parts[2]})")
            return self._search(expression)
        except (re2.error, UnicodeError):
            self.unreadable.append(expression)
            return set()

    def _search(self, expression: str) -> set[int]:
        """From the start of each name, as the quantising tools do, under the first wrapper that fits."""
        self._spend(_COMPILING_STEPS)
        pattern = re2.compile(f"(?m)^(?:{expression})".encode(), _OPTIONS)
        for wrapper in _WRAPPERS:
            text, ends = self._text(wrapper)
            self._spend(pattern.programsize * len(text) // 5000)
            starts = [match.start() for match in pattern.finditer(text)]
            self._spend(5 * len(starts))
            if starts:
                return {min(bisect_right(ends, start), len(ends) - 1) for start in starts}
        return set()

    def _text(self, wrapper: str) -> tuple[bytes, list[int]]:
        """All names, one a line, and where each module's lines end."""
        if wrapper not in self._texts:
            lines = [
                # The output matrix stands outside the wrapper.
                "".join(
                    f"{wrapper}{name}\n" if "." in name else f"{name}\n{wrapper}{name}\n" for name in names
                )
                for names in self._names
            ]
            self._texts[wrapper] = "".join(lines).encode(), list(accumulate(map(len, lines)))
        return self._texts[wrapper]

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > _MOST_STEPS:
            raise ConfigError(
                "Its quantisation lists more patterns than any checkpoint's, too many to match."
            )
