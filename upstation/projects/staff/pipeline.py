"""The pipeline: projects totalled by where they stand, on the list and as a spreadsheet."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from io import BytesIO
from typing import Any

from django.db.models import Count, F, Max, OuterRef, Q, QuerySet, Subquery, Sum
from django.utils import timezone
from xlsxwriter import Workbook

from upstation.projects.models import Acceptance, Opening, Project, Proposal, Reply, Status
from upstation.projects.models.stored import dollars_of

STANDINGS = ("draft", "issued", "expired", "won", "lost")
MAX_EXPORTED = 10_000
# Each heading with its width, in characters.
COLUMNS = {
    "Number": 15,
    "Project": 30,
    "Company": 26,
    "Contact": 22,
    "Contact e-mail": 28,
    "Owner": 20,
    "Status": 10,
    "GPUs": 9,
    "Value (USD)": 17,
    "Started": 12,
    "Changed": 12,
    "Valid until": 12,
    "Last opened": 13,
    "Accepted": 12,
    "Accepted price": 18,
    "Order number": 18,
}


@dataclass(frozen=True)
class Stage:
    standing: str
    count: int
    value: Decimal


def stages(projects: QuerySet[Project]) -> list[Stage]:
    lapsed = Q(status=Status.ISSUED, valid_until__lt=timezone.localdate())
    groups = projects.order_by().values_list("status")
    counts, cents = dict.fromkeys(STANDINGS, 0), dict.fromkeys(STANDINGS, 0)
    for status, count, total, expired, expired_total in groups.annotate(
        Count("pk"),
        Sum("total_cents", default=0),
        expired=Count("pk", filter=lapsed),
        expired_total=Sum("total_cents", filter=lapsed, default=0),
    ):
        counts[status], cents[status] = count - expired, total - expired_total
        counts["expired"] += expired
        cents["expired"] += expired_total
    return [Stage(each, counts[each], dollars_of(int(cents[each]))) for each in STANDINGS]


def _last(events: QuerySet[Any], column: str, projects: Sequence[Project]) -> dict[int, datetime]:
    """For each project whose latest proposal has any of the events."""
    latest = Proposal.objects.filter(project=OuterRef("proposal__project")).values("pk")[:1]
    found = events.filter(proposal__project__in=projects, proposal=Subquery(latest)).order_by()
    return dict(found.values_list("proposal__project").annotate(Max(column)))


def last_opened(projects: Sequence[Project]) -> dict[int, datetime]:
    return _last(Opening.objects.all(), "last_at", projects)


def last_asked(projects: Sequence[Project]) -> dict[int, datetime]:
    return _last(Reply.objects.filter(kind=Reply.Kind.QUESTION), "created_at", projects)


def _row(project: Project, opened: datetime | None, accepted: Acceptance | None) -> list[object]:
    return [
        project.number,
        project.name,
        project.customer,
        project.contact_name,
        project.contact_email,
        str(project.owner or ""),
        project.standing.capitalize(),
        project.gpus,
        project.total,
        project.created_at.date(),
        project.updated_at.date(),
        project.valid_until,
        opened and opened.date(),
        *((accepted.accepted_at.date(), accepted.price, accepted.order_number) if accepted else ()),
    ]


def _write_totals(sheet: Any, totals: list[Stage], looks: dict[Any, Any]) -> None:
    """Formulas, with their values for readers that don't recalculate."""
    sheet.set_column(0, 2, 18)
    sheet.write_row(0, 0, ["Status", "Projects", "Value (USD)"], looks["heading"])
    for row, stage in enumerate(totals, 1):
        sheet.write_string(row, 0, stage.standing.capitalize())
        sheet.write_formula(row, 1, f"=COUNTIF(Projects!G:G,A{row + 1})", looks[int], stage.count)
        total = f"=SUMIF(Projects!G:G,A{row + 1},Projects!I:I)"
        sheet.write_formula(row, 2, total, looks[Decimal], float(stage.value))
    last = len(totals) + 1
    sheet.write_string(last, 0, "All")
    sheet.write_formula(last, 1, f"=SUM(B2:B{last})", looks[int], sum(each.count for each in totals))
    sheet.write_formula(
        last, 2, f"=SUM(C2:C{last})", looks[Decimal], float(sum(each.value for each in totals))
    )


def pipeline_workbook(projects: Sequence[Project]) -> bytes:
    opened = last_opened([project for project in projects if project.valid_until])
    acceptances = Acceptance.objects.order_by("accepted_at").annotate(project_id=F("proposal__project"))
    accepted = {each.project_id: each for each in acceptances}
    content = BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Projects")
        looks = {
            "heading": book.add_format({"bold": True, "bottom": 1}),
            # The quote prefix keeps text as text even after someone edits the cell.
            str: book.add_format({"quote_prefix": True}),
            int: book.add_format({"num_format": "#,##0"}),
            Decimal: book.add_format({"num_format": "#,##0.00"}),
            date: book.add_format({"num_format": "yyyy-mm-dd"}),
        }
        for column, (heading, width) in enumerate(COLUMNS.items()):
            sheet.set_column(column, column, width)
            sheet.write_string(0, column, heading, looks["heading"])
        for row, project in enumerate(projects, 1):
            for column, value in enumerate(_row(project, opened.get(project.pk), accepted.get(project.pk))):
                if value not in (None, ""):
                    write = sheet.write_string if isinstance(value, str) else sheet.write
                    write(row, column, value, looks[type(value)])
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, len(projects), len(COLUMNS) - 1)
        _write_totals(book.add_worksheet("By status"), _stages_of(projects), looks)
    return content.getvalue()


def _stages_of(projects: Sequence[Project]) -> list[Stage]:
    """From the rows that were written, which a second query might not find unchanged."""
    totals = {each: [p.total_cents or 0 for p in projects if p.standing == each] for each in STANDINGS}
    return [Stage(each, len(cents), dollars_of(sum(cents))) for each, cents in totals.items()]
