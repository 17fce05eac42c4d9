"""Gives each module its format, by the rules in a checkpoint's quantisation settings."""

import re
from collections.abc import Iterator, Sequence

from sizing.engine.models.config.checkpoint.experts import for_first_expert
from sizing.engine.models.config.checkpoint.formats import MXFP4, PLAIN, Format, is_mlx, stated_format
from sizing.engine.models.config.checkpoint.matching import Matcher
from sizing.engine.models.config.checkpoint.names import ELSEWHERE, Naming
from sizing.engine.models.config.keys import Keys, shown
from sizing.engine.models.config.modules import Module

Placed = tuple[int | None, Module]  # with its layer, if it is in one
Rule = tuple[str, Format | None]  # None for a format that is not known

_SKIP_KEYS = ("modules_to_not_convert", "ignored_layers", "llm_int8_skip_modules", "skip_modules")
_IGNORE_KEYS = ("ignore", "exclude_modules", "exclude")
_NEVER_BY_DEFAULT = ("router", "embedding", "output", "table")
_LAYER = re.compile(r"layers\.(\d{1,4})\.")
_SMALL = re.compile(
    r"norm|conv|gate\b|router|bias|index|embed|_log|\.D$|sink|scal|per_layer|hc_|[fgb]_(a_|b_)?proj"
)


def assign_formats(keys: Keys, section: Keys, modules: Sequence[Placed]) -> list[Format]:
    """`keys` are the model's, and `section` its quantisation's."""
    usual = stated_format(
        section.section("global_quant_config") if section.has("global_quant_config") else section
    )
    narrow, broad = list(_named_formats(section)), list(_group_formats(section))
    if usual is None and not narrow + broad:
        method = shown(section.word("quant_method", "quant_algo") or "unnamed", 40)
        keys.assume(f"Its quantisation ({method}) is unknown, so the weights were taken as unquantised.")
        return [PLAIN] * len(modules)

    lists_targets = bool(broad) or section.has("quantized_layers")
    # A second quantisation of an FP8 checkpoint leaves what it ignores as it found it.
    base = _fp8_base(section) if lists_targets else PLAIN
    skipped: list[Rule] = [(rule, base) for rule in _listed(section, _IGNORE_KEYS)]
    skipped += [(rule, PLAIN) for rule in _listed(section, _SKIP_KEYS)]
    broad, narrow, skipped = (for_first_expert(keys, group) for group in (broad, narrow, skipped))
    rules = [*broad, *narrow, *skipped]
    matcher = _matcher(keys, [rule for rule, _ in rules], modules)
    default = base if lists_targets else usual or PLAIN
    formats = [_unlisted(keys, section, module, default) for _, module in modules]
    linear = {place for place, (_, module) in enumerate(modules) if module.part not in _NEVER_BY_DEFAULT}
    unmatched = []
    for group in (broad, narrow, skipped):
        matches = [(linear if rule == "Linear" else matcher.find(rule), rule, found) for rule, found in group]
        unmatched += [rule for places, rule, _ in matches if not places]
        # The narrowest goes last, and so wins. Among equals, the first that is listed does.
        for places, _, found in sorted(matches, key=lambda match: len(match[0]))[::-1]:
            if places and found is None:
                keys.assume("Some of its weights are in a format that is unknown, and were taken as 16-bit.")
            for place in places:
                if group is not skipped or formats[place] != PLAIN:
                    formats[place] = found or PLAIN
    _note_misses(keys, matcher.unreadable, unmatched, modules)
    return [
        PLAIN if module.part == "other" else each for (_, module), each in zip(modules, formats, strict=True)
    ]


def _fp8_base(section: Keys) -> Format:
    if section.word("quant_method") != "fp8":
        return PLAIN
    return stated_format(section.overridden({"quant_algo": None})) or PLAIN


def _unlisted(keys: Keys, section: Keys, module: Module, default: Format) -> Format:
    if is_mlx(section) or (module.part == "output" and section.flag("lm_head")):
        return default
    if module.part == "experts" and "fp4" in keys.word("expert_dtype") + section.word("expert_dtype"):
        return default if default.precision == "fp4" else MXFP4
    return PLAIN if module.part in _NEVER_BY_DEFAULT else default


def _listed(section: Keys, names: tuple[str, ...]) -> list[str]:
    lists = [section.find(name)[1] for name in names]
    return [rule for rules in lists if isinstance(rules, list) for rule in rules if isinstance(rule, str)]


def _group_formats(section: Keys) -> Iterator[Rule]:
    groups = section.section("config_groups")
    for name in groups.values:
        group = groups.section(name)
        found = stated_format(group)
        yield from ((target, found) for target in _listed(group, ("targets",)) or ["Linear"])


def _named_formats(section: Keys) -> Iterator[Rule]:
    """ModelOpt's, Quark's, GPTQModel's, AutoRound's and MLX's ways of giving some modules another format."""
    known: dict[str, Format | None] = {}
    for name, entry in {
        **section.section("layer_quant_config").values,
        **section.section("quantized_layers").values,
    }.items():
        # Thousands of entries are alike.
        if (text := repr(entry)) not in known:
            known[text] = stated_format(Keys(entry)) if isinstance(entry, dict) else None
        yield name, known[text]
    usual = {name: section.values.get(name) for name in ("bits", "group_size", "quant_method")}
    changes = dict(section.section("extra_config").values)
    for name, entry in section.section("dynamic").values.items():
        changes["re:" + name.removeprefix("+:").removeprefix("-:")] = not name.startswith("-:") and entry
    if is_mlx(section):
        changes = {name: entry for name, entry in section.values.items() if "." in name or name == "lm_head"}
    for name, entry in changes.items():
        if entry is False:
            yield name, PLAIN
        elif entry and isinstance(entry, dict):
            yield name, stated_format(Keys(usual | entry))


def _matcher(keys: Keys, rules: list[str], modules: Sequence[Placed]) -> Matcher:
    naming = Naming(rules, experts_beside_dense=keys.flag("enable_moe_block"))
    return Matcher([naming.names(module, layer) for layer, module in modules] if rules else [])


def _note_misses(keys: Keys, unreadable: list[str], unmatched: list[str], modules: Sequence[Placed]) -> None:
    """A rule may name what is not weighed here: a tower, a draft layer or a norm."""
    last = max(layer or 0 for layer, _ in modules)
    missed = unreadable + [
        rule
        for rule in unmatched
        if (layer := _LAYER.search(rule))
        and int(layer[1]) <= last
        and not (ELSEWHERE.search(rule) or _SMALL.search(rule))
    ]
    if missed:
        keys.assume(
            f"Its quantisation names modules that we could not place, such as “{shown(missed[0], 80)}”, "
            "so its weights may be off."
        )
