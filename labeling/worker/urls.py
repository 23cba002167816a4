from django.urls import path

from labeling.worker import auditors, calls, pages

app_name = "worker"
urlpatterns = [
    path("<slug:key>/next/", calls.next_hit),
    path("<slug:key>/submit/", calls.submit),
    path("<slug:key>/renew/", calls.renew),
    path("<slug:key>/report/", calls.report),
    path("<slug:key>/finish/", calls.finish),
    path("<slug:key>/join/", calls.join),
    path("audit/<slug:key>/next/", auditors.as_in_the_project(calls.next_hit)),
    path("audit/<slug:key>/submit/", auditors.as_in_the_project(calls.submit)),
    path("audit/<slug:key>/renew/", auditors.as_in_the_project(calls.renew)),
    path("audit/<slug:key>/report/", auditors.as_in_the_project(calls.report)),
    path("audit/<slug:key>/join/", auditors.join),
    path("audit/<slug:key>/", auditors.landing),
    path("<slug:key>/", pages.landing, name="landing"),
]
