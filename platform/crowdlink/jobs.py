"""Every kind of job. A job worker imports this; the web process queues by name and is spared the mathematics."""

from labeling.jobs.attempts import run_job, run_next

__all__ = ["run_job", "run_next"]
