"""A project's details, owner and status. A change that crosses another's is refused; the rest are logged."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction

from upstation.accounts.models import User
from upstation.projects.models import Change, Project
from upstation.projects.services.lifecycle import change, lock
from upstation.projects.services.saving import Conflict, SaveRefusedError


class CrossedError(SaveRefusedError):
    """Somebody else changed these columns first, so nothing was written."""

    def __init__(self, conflicts: dict[str, Conflict]) -> None:
        self.conflicts = conflicts
        super().__init__(
            " ".join(
                f"{conflict.who} changed “{Change.COLUMNS[column]}” to {conflict.theirs or 'none'} first."
                for column, conflict in conflicts.items()
            )
        )


def locked(project: Project) -> Project:
    """The project as it is now, which nobody else can change until the transaction ends."""
    lock(project)
    return Project.objects.get(pk=project.pk)


def as_sent(project: Project, column: str) -> str:
    """A column as a form carries it: its text, or the id of what it points to."""
    return str(project.serializable_value(column) or "")


def _words(value: object) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value or "")


def _conflict(project: Project, column: str) -> Conflict:
    last = project.changes.filter(column=column).last()
    return Conflict(_words(getattr(project, column)), last.who if last else "Somebody else")


@transaction.atomic
def edit_project(
    project: Project, values: Mapping[str, Any], author: User | None, seen: Mapping[str, str] | None = None
) -> None:
    """`seen` has columns as the author's page showed them, `as_sent`. With no `author` it is the customer."""
    now = locked(project)
    news = {column: value for column, value in values.items() if value != getattr(now, column)}
    crossed = [column for column, shown in (seen or {}).items() if shown != as_sent(now, column)]
    if conflicts := {column: _conflict(now, column) for column in crossed if column in news}:
        raise CrossedError(conflicts)
    for column in filter(news.__contains__, Change.COLUMNS):
        before, after = _words(getattr(now, column)), _words(news[column])
        now.changes.create(author=author, column=column, before=before, after=after)
    if news:
        change(now, **news)
    project.refresh_from_db(fields=[*values, "updated_at"])


@transaction.atomic
def add_note(project: Project, text: str, author: User) -> None:
    change(locked(project))
    project.notes.create(author=author, text=text)
