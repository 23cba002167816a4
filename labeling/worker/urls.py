from django.urls import path

from labeling.worker import calls, pages

app_name = "worker"
urlpatterns = [
    path("<slug:key>/next/", calls.next_hit),
    path("<slug:key>/submit/", calls.submit),
    path("<slug:key>/renew/", calls.renew),
    path("<slug:key>/report/", calls.report),
    path("<slug:key>/finish/", calls.finish),
    path("<slug:key>/join/", calls.join),
    path("<slug:key>/", pages.landing, name="landing"),
]
