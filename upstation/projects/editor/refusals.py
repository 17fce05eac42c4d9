"""What the editor says beside a field or a button whose change wasn't saved."""

from contextlib import suppress

from upstation.projects.answers.asked import AnswerError, Questionnaire
from upstation.projects.commercials import PREFIX
from upstation.projects.commercials.entries import label_for
from upstation.projects.editor.reading import field_for, is_command
from upstation.projects.models import Fields
from upstation.projects.services.saving import Conflict, Saved


def _field_conflict(key: str, conflict: Conflict, questions: Questionnaire) -> str:
    theirs = field_for(key, questions).say(conflict.theirs)
    did = "cleared this" if conflict.theirs is None else f"changed this to {theirs}"
    return f"{conflict.who} {did} first. Yours isn’t saved yet."


def _command_conflict(
    name: str, conflicts: dict[str, Conflict], fields: Fields, questions: Questionnaire
) -> str:
    key, conflict = next(iter(conflicts.items()))
    label = label_for(key, fields) if key.startswith(PREFIX) else questions.label(key)
    # A cost is shown only where it was asked for.
    value = "" if key.endswith(".cost") else f" to {field_for(key, questions).say(conflict.theirs)}"
    undone = "nothing was removed or reset" if name.startswith("remove:") else "nothing was changed"
    return f"{conflict.who} changed “{label}”{value} first, so {undone}."


def conflict_words(
    saved: Saved, names: list[str], fields: Fields, questions: Questionnaire
) -> dict[str, str]:
    """By the name that was posted."""
    words = {}
    for name in names:
        if name in saved.errors or not saved.conflicts:
            continue
        if is_command(name):
            words[name] = _command_conflict(name, saved.conflicts, fields, questions)
        elif name in saved.conflicts:
            words[name] = _field_conflict(name, saved.conflicts[name], questions)
    return words


def error_words(saved: Saved, fields: Fields, questions: Questionnaire) -> dict[str, str]:
    """The field shows what was refused, so each says which figure the results stand on."""
    words = dict(saved.errors)
    for key in words.keys() & fields.keys():
        with suppress(AnswerError):
            words[key] += f" It stays at {field_for(key, questions).say(fields[key])} for now."
    return words
