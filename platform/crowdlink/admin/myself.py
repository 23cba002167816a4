"""Label it myself."""

from django.http import HttpResponse, HttpResponseRedirect

from crowdlink.admin.pages import PageRequest, project_page
from labeling.crowd.myself import own_link
from labeling.models import Project


@project_page("label/", "label", read=None)
def label_it_myself(request: PageRequest, project: Project) -> HttpResponse:
    return HttpResponseRedirect(own_link(project, request.user))
