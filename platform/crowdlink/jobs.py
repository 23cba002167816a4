"""Every kind of job. A job worker imports this; the web process queues by name and is spared the mathematics."""

# ruff: noqa: F401
import aggregation.screening.checks
import crowdlink.applying.job
import crowdlink.auditing.drawing
import crowdlink.integrations.webhooks
import crowdlink.lifecycle.archive.reading
import crowdlink.lifecycle.deletion
import crowdlink.pipeline.comparisons
import crowdlink.pipeline.forecasting
import crowdlink.pipeline.model_trials
import crowdlink.pipeline.planning
import crowdlink.pipeline.runs
import crowdlink.pipeline.screening
import labeling.crowd.pay.prolific_jobs
import labeling.crowd.recruiting.studies
import labeling.items.corrections
import labeling.items.fetching.job
import labeling.items.imports.items
import labeling.items.imports.tables
import labeling.projects.copying
import labeling.projects.searching
import labeling.worker.model_jobs
import learning.query_import
from labeling.runtime.jobs.attempts import run_job, run_next

__all__ = ["run_job", "run_next"]
