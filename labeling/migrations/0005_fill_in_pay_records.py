"""Give the new fields their values for what the first release stored, and mend the pay that it left wrong."""

from typing import Any

from django.db import migrations
from django.db.models import Count, Exists, F, OuterRef, Sum


def fill_in(apps: Any, schema_editor: Any) -> None:
    names = ("Assignment", "Invitation", "Payment", "Payout", "Study", "Worker")
    Assignment, Invitation, Payment, Payout, Study, Worker = (apps.get_model("crowdlink_labeling", n) for n in names)

    tests = Assignment.objects.filter(hit__purpose="qualification", answered_at__isnull=False)
    for worker, count in list(tests.values_list("worker").annotate(Count("pk"))):
        Worker.objects.filter(pk=worker).update(tests=count)

    Study.objects.filter(state="paused").update(paused_by_us=True)

    used = Invitation.objects.filter(project=OuterRef("project"), name=OuterRef("name"), used_at__isnull=False)
    Worker.objects.filter(Exists(used), recruiter="open").update(recruiter="invited")

    # Nothing says which answers an old payment was for, so all of that worker's so far count as settled.
    for worker in Worker.objects.filter(payments__isnull=False).distinct():
        Payment.objects.filter(worker=worker).update(earned=worker.earned, priced=worker.priced)

    # An import used to withhold the pay of all who had earned. Only they can be older than their project.
    imported = Worker.objects.filter(joined_at__lt=F("project__created_at"), withheld=True, earned__gt=0, payments=None)
    for project, total in list(imported.values_list("project").annotate(Sum("earned"))):
        workers = list(imported.filter(project=project).select_related("project"))
        created_at = workers[0].project.created_at
        payout = Payout.objects.create(
            project_id=project, channel="archive", state="confirmed", total=total, confirmed_at=created_at
        )
        for worker in workers:
            settled = {"amount": worker.earned, "earned": worker.earned, "priced": worker.priced}
            Payment.objects.create(payout=payout, worker=worker, kind="bonus", state="paid", **settled)
            Worker.objects.filter(pk=worker.pk).update(withheld=worker.name.startswith("erased-"))


class Migration(migrations.Migration):
    dependencies = [("crowdlink_labeling", "0004_exact_pay_and_fair_jobs")]

    operations = [migrations.RunPython(fill_in, migrations.RunPython.noop)]
