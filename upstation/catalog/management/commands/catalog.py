import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from upstation.catalog.changes import StaleError, read_records, save
from upstation.catalog.history import described, large_moves_first
from upstation.catalog.sheets.export import SELECTIONS, WRITERS
from upstation.catalog.sheets.grid import MAX_BYTES, FileError
from upstation.catalog.sheets.importing import plan_import
from upstation.catalog.sheets.matching import read_answers, remember_match
from upstation.catalog.sheets.plan import DATE_ORDERS, DECIMAL_MARKS, Options, Plan
from upstation.catalog.versions import current_version


def _refusal(plan: Plan) -> str:
    lines = ["Nothing was imported.", *map(str, plan.problems)]
    if plan.is_hopeless:
        lines.append("There may be more problems below these.")
    for topic, question in plan.questions.items():
        choices = " or ".join(
            f"--{topic} {style} ({meaning})" for style, meaning in question.meanings.items()
        )
        lines.append(f"{question.problem} It is ambiguous: add {choices}.")
    if plan.needs_matching:
        headings = ", ".join(f"“{heading.text}”" for heading in plan.headings.values())
        lines.append(
            'Say what a column holds with --column "HEADING=sku", or part_number, price, cost or price_date; '
            f'--column "HEADING=" leaves it out. The headings are {headings}.'
        )
    if plan.unknown_skus and plan.problems:
        lines.append("To leave out the SKUs that are not in the catalog, add --skip-unknown.")
    return "\n".join(lines + plan.notes)


def _preview(plan: Plan) -> str:
    lines = []
    for entry in map(described, large_moves_first(plan.changes)):
        warning = f"  WARNING: {entry.warning}" if entry.warning else ""
        lines.append(f"{'Add' if entry.added else 'Change'} {entry.key or entry.name}{warning}")
        for title, before, after in entry.differences:
            was = "" if entry.added else f"{before or 'empty'} -> "
            lines.append(f"  {title}: {was}{after or 'empty'}")
    return "".join(f"{line}\n" for line in lines + plan.notes + [f"Unlikely: {each}" for each in plan.doubts])


def _write_private(path: Path, content: bytes) -> None:
    """An export holds costs, so only its owner may read it, even where it replaces another file."""
    with open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        os.fchmod(file.fileno(), 0o600)
        file.write(content)


class Command(BaseCommand):
    help = "Imports or exports the catalog, as CSV or as an Excel workbook."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        load = actions.add_parser("import", help="apply everything in a file, or nothing")
        load.add_argument("file", metavar="FILE", type=Path, help="an export, or a list of sku and price")
        load.add_argument("--dry-run", action="store_true", help="show the changes without making them")
        load.add_argument("--decimal", choices=DECIMAL_MARKS, help="the decimal mark of a number like 1.234")
        load.add_argument("--dates", choices=DATE_ORDERS, help="the order of a date like 01/02/2026")
        load.add_argument("--skip-unknown", action="store_true", help="leave out SKUs not in the catalog")
        load.add_argument(
            "--column", action="append", default=[], metavar="HEADING=NAME", help='such as "Net price=cost"'
        )
        load.add_argument("--confirm", action="store_true", help="accept figures that are unlikely")
        export = actions.add_parser("export", help="write the catalog, costs included, to a file")
        export.add_argument(
            "file", metavar="FILE", type=Path, help=".xlsx for everything, .csv for the parts"
        )
        export.add_argument(
            "--only", choices=SELECTIONS, default="", metavar="WHAT", help=f"one of: {', '.join(SELECTIONS)}"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        current_version()
        path = options["file"]
        try:
            if options["action"] == "export":
                self._export(path, options["only"])
            else:
                answers = Options(
                    options["decimal"] or "",
                    options["dates"] or "",
                    options["skip_unknown"],
                    read_answers(options["column"]),
                )
                self._import(path, answers, dry_run=options["dry_run"], confirmed=options["confirm"])
        except BrokenPipeError:
            raise
        except OSError as error:
            raise CommandError(f"{path}: {error.strerror}") from None
        except FileError as error:
            raise CommandError(f"Nothing was imported. {error}") from None
        except StaleError:
            raise CommandError("Nothing was imported: the catalog changed meanwhile. Run it again.") from None

    def _export(self, path: Path, selection: str) -> None:
        write = WRITERS.get(path.suffix.lower().lstrip("."))
        if write is None:
            raise CommandError("Give a file name that ends in .csv or .xlsx.")
        _write_private(path, write(read_records(), selection))
        self.stdout.write(f"Wrote {path}.")

    def _import(self, path: Path, options: Options, *, dry_run: bool, confirmed: bool) -> None:
        with path.open("rb") as file:
            plan = plan_import(file.read(MAX_BYTES + 1), read_records(), options)
        if not plan.is_sound:
            raise CommandError(_refusal(plan))
        self.stdout.write(_preview(plan), ending="")
        if not plan.changes:
            self.stdout.write("No changes: the catalog already says what this file says.")
        elif dry_run:
            self.stdout.write(f"Dry run: {plan.tally}. Nothing was saved.")
        elif plan.doubts and not confirmed:
            raise CommandError("Nothing was imported. If the unlikely figures are right, add --confirm.")
        else:
            version = save(plan.changes, None, plan.summary(path.name))
            remember_match(plan)
            self.stdout.write(f"Imported {plan.tally}, as version {version.pk}.")
