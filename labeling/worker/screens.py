"""The HTML that a worker's page swaps in, and the headers under which that page runs."""

from functools import cache
from typing import Any

from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from labeling.hits.kinds import KINDS
from labeling.models import Project
from labeling.worker.cards import cards_of, name_in
from labeling.worker.tasks import Task

# Pictures are the one thing that comes from other sites.
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' https: http:; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'self'"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Frame-Options": "SAMEORIGIN",
    # The link is the key to the project, so no other site or search engine may learn it.
    "Referrer-Policy": "no-referrer",
    "X-Robots-Tag": "noindex, nofollow",
    "Cache-Control": "no-store",
    # Under Django's stricter value, the browser's error page wipes the tab's name, which `memory.js` may rely on.
    "Cross-Origin-Opener-Policy": "unsafe-none",
}
STAGES = {"tutorial": "Practice{unpaid}: you will see the right answer", "qualification": "Qualification test"}


def screen(template: str, **context: Any) -> SafeString:
    return render_to_string(f"worker/{template}.html", context)


def whole_page(template: str, status: int = 200, **context: Any) -> HttpResponse:
    return HttpResponse(screen(template, **context), status=status, headers=HEADERS)


def task_screen(project: Project, task: Task, stage: str = "", *, is_paid: bool = False) -> SafeString:
    kind, name = KINDS[project.kind], name_in(task)
    # The isolates keep a right-to-left name from reordering the sentence around it.
    about_name = f"Which pages are about the same \u2068{name.text}\u2069? Give them the same group number."
    return screen(
        project.kind,
        project=project,
        kind=kind,
        task=task,
        question=project.question or (about_name if name.text else kind.question),
        stage=stage,
        badge=STAGES.get(stage, "").format(unpaid=", not paid" if is_paid else ""),
        name=name.text,
        cards=cards_of(task, project.columns_with("image"), name),
        group_options=_group_options(len(task.items)),
    )


@cache
def _group_options(count: int) -> SafeString:
    """Every card has these, and a loop in the template would take a third of a cycle's time."""
    return format_html_join("", '<option value="{0}">Group {0}</option>', ((n + 1,) for n in range(count)))
