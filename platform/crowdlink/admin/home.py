"""The list of a requester's projects, and starting a new one."""

from django import forms
from django.core.paginator import Paginator
from django.db.models import OuterRef, Subquery, Sum
from django.http import HttpResponse

from crowdlink.admin.forms import errors_on, posted, uploaded
from crowdlink.admin.pages import PageRequest, render_site_page, site_page, to_page
from crowdlink.admin.paging import search_text
from crowdlink.lifecycle.archive import request_archive_import
from labeling.models import Project, Worker
from labeling.projects import life
from labeling.projects.access import projects_of
from labeling.runtime.jobs.recovery import NO_WORKER, job_workers_alive

PAGE_SIZE = 30


class NewProjectForm(forms.ModelForm):
    class Meta:
        model = Project
        fields = ("name", "kind")
        labels = {"kind": "What should workers do?"}
        widgets = {"name": forms.TextInput({"autofocus": True, "dir": "auto"}), "kind": forms.RadioSelect}


@site_page("", "index")
def project_list(request: PageRequest) -> HttpResponse:
    workers = Worker.objects.filter(project=OuterRef("pk")).values("project")
    found = projects_of(request.user).annotate(
        answers=Subquery(workers.annotate(total=Sum("counted")).values("total")),
        simulated=Subquery(workers.filter(simulated=True).values("simulated")[:1]),
    )
    search = search_text(request)
    page = Paginator(found.filter(name__icontains=search).order_by("-pk"), PAGE_SIZE).get_page(request.GET.get("page"))
    trouble = "" if job_workers_alive() else NO_WORKER
    return render_site_page(request, "admin/home.html", "Projects", page=page, search=search, trouble=trouble)


@site_page("projects/new/", "new_project")
def new_project(request: PageRequest) -> HttpResponse:
    form = NewProjectForm(posted(request))
    if form.is_valid():
        with errors_on(form):
            return to_page("project", life.create_project(request.user, **form.cleaned_data))
    return render_site_page(request, "admin/new_project.html", "New project", form=form)


@site_page("projects/import/", "import_project")
def import_project(request: PageRequest) -> HttpResponse:
    return to_page("project", request_archive_import(request.user, uploaded(request, "file")).project)
