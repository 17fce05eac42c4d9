from django.urls import include, path

from upstation.accounts.access import administrator_required
from upstation.projects.access import for_staff, through_link
from upstation.projects.customer import following, quote_request, replies, sharing
from upstation.projects.downloads import draft_file
from upstation.projects.editor import folded, issue, pins
from upstation.projects.editor import views as editor
from upstation.projects.editor.panes import PANES
from upstation.projects.evidence.views import evidence
from upstation.projects.proposals.sending import send
from upstation.projects.proposals.views import compare_revisions, proposal, proposal_file
from upstation.projects.staff import actions, details, erasing, history, listing, repricing, scenarios

app_name = "projects"

by_link = [
    path("quote/", quote_request.ask, name="ask"),
    path("share/", sharing.share, name="share"),
    path("evidence/<slug:workload>/", through_link(evidence), name="evidence"),
    path("version/", following.version, name="version"),
    path("files/<name>", through_link(draft_file), name="file"),
    path("proposals/compare/", through_link(compare_revisions), name="compare"),
    path("proposals/<int:revision>/", through_link(proposal), name="proposal"),
    path("proposals/<int:revision>/<name>", through_link(proposal_file), name="proposal_file"),
    *(
        path(f"proposals/<int:revision>/{kind}/", through_link(replies.reply), {"kind": kind}, name=kind)
        for kind in replies.FORMS
    ),
]

by_project = [
    path("", for_staff(details.open_project), name="open"),
    path("about/", for_staff(details.details), name="about"),
    path("act/", for_staff(actions.act), name="act"),
    path("erase/", administrator_required(for_staff(erasing.erase)), name="erase"),
    path("proposals/compare/", for_staff(compare_revisions), name="staff_compare"),
    path("proposals/<int:revision>/", for_staff(proposal), name="staff_proposal"),
    path("proposals/<int:revision>/<name>", for_staff(proposal_file), name="staff_proposal_file"),
    path("proposals/<int:revision>/send/", for_staff(send), name="send"),
]

by_scenario = [
    *(path(f"{pane}/", for_staff(editor.page), {"pane": pane}, name=f"edit_{pane}") for pane in PANES),
    *(path(f"{pane}/live/", editor.live, {"pane": pane}, name=f"live_{pane}") for pane in PANES),
    path("design/choices/", for_staff(folded.choices), name="choices"),
    path("design/full/", for_staff(folded.full_design), name="full_design"),
    path("design/pins/<slug:pin>/", for_staff(pins.choices), name="pin_choices"),
    path("proposal/issue/", for_staff(issue.issue), name="issue"),
    path("files/<name>", for_staff(draft_file), name="staff_file"),
    path("compare/", for_staff(scenarios.side_by_side), name="scenarios"),
    path("act/", for_staff(scenarios.act), name="scenario_act"),
    path("history/", for_staff(history.history), name="history"),
    path("history/<int:number>/restore/", for_staff(history.restore), name="restore"),
    path("evidence/<slug:workload>/", for_staff(evidence), name="staff_evidence"),
    path("reprice/", for_staff(repricing.reprice), name="reprice"),
]

urlpatterns = [
    path("staff/projects/", listing.project_list, name="list"),
    path("staff/projects/pipeline.xlsx", listing.export, name="export"),
    path("staff/projects/new/", listing.new_project, name="new"),
    path("staff/projects/<int:project>/", include(by_project)),
    path("staff/scenarios/<int:scenario>/", include(by_scenario)),
    path("p/<slug:token>/", include(by_link)),
    path("", include("upstation.projects.wizard.urls")),
    path("", include("upstation.projects.result.urls")),
]
