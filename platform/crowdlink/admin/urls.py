"""Every admin URL. A module's pages exist once it is imported here."""

from crowdlink.admin import (  # noqa: F401
    accounts,
    audits,
    browser,
    dashboard,
    downloads,
    golden,
    home,
    integrations,
    items,
    model_workers,
    myself,
    new_data,
    overview,
    pay,
    quality,
    recruiting,
    results,
    review,
    study,
    team,
    uploads,
    workers,
)
from crowdlink.admin.pages import URLS
from crowdlink.admin.site import site

app_name = "admin"
# Ours come first: the list of projects stands in for Django's index, and Django's last pattern matches anything.
urlpatterns = [*URLS, *site.get_urls()]
