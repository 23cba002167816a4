"""Reading a draft's table ahead of its launch, which then finds the candidates ready."""

from labeling.runtime.jobs.attempts import Attempt, job_handler
from learning.forecasts import FORECAST_JOB
from learning.inputs import Inputs
from learning.maths.planning.cost import doubtful_items


@job_handler(FORECAST_JOB)
def forecast(attempt: Attempt) -> None:
    flow = Inputs(attempt.project, attempt.progress).workflow
    # With no content, nothing tells what is in doubt.
    found = {"doubtful": doubtful_items(flow.resolution.partition.item_confidence)} if flow.items.content.width else {}
    with attempt.publishing():
        attempt.project.jobs.filter(kind=FORECAST_JOB, pk__lt=attempt.job.pk).delete()
        attempt.result = found
