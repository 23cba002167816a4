"""Every kind of job. A job worker imports this; the web process queues by name and is spared the mathematics."""

# ruff: noqa: F401
import crowdlink.applying.job
import crowdlink.archive.reading
import crowdlink.deletion
import crowdlink.integrations.webhooks
import crowdlink.pipeline.checks
import crowdlink.pipeline.planning
import crowdlink.pipeline.runs
import crowdlink.pipeline.screening
import labeling.copying
import labeling.imports.items
import labeling.imports.tables
import labeling.pay.prolific_jobs
import labeling.recruiting.studies
import labeling.web.fetch_job
import learning.query_import
from labeling.jobs.attempts import run_job, run_next

__all__ = ["run_job", "run_next"]
