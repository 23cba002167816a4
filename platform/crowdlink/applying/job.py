"""The job that does what `crowdlink resolve` and `crowdlink match-names` do, with the latest model."""

from crowdlink.analysis.models import EntityModel, load_model
from crowdlink.analysis.results import Results, counted
from crowdlink.applying import APPLY_JOB, ROLE, TABLES
from labeling.contents.joins import target_of
from labeling.items.imports.uploads import job_file, staged_upload
from labeling.projects.frames.items import roles_of
from labeling.runtime import storage
from labeling.runtime.jobs.attempts import Attempt, job_handler
from labeling.tables.reader import read_table
from learning.trained import trained_model


@job_handler(APPLY_JOB)
def apply_model(attempt: Attempt) -> None:
    project = attempt.project
    trained = trained_model(project)
    model = load_model(storage.read(trained.file))
    name = staged_upload(project, attempt.params["upload"]).name
    with job_file(attempt) as file:
        table = read_table(file)
        if isinstance(model, EntityModel):
            joins = {
                name: to for name, role in roles_of(project).items() if (to := target_of(role)) and table.has(name)
            }
            found = model.resolve(table, same_columns=joins, progress=attempt.progress)
        else:
            scores = model.match_names(table)
            found = Results({"scores": scores}, f"Scored {counted(len(scores), 'pair')} of names.", table.notes)
        files = [storage.store_frame(project, ROLE, found.tables[table], table) for table in TABLES if table in found]
        attempt.result = {
            "file": name,
            "version": trained.run.version,
            "summary": found.summary,
            "notes": list(found.notes),
            "tables": [file.name for file in files],
        }
        with attempt.publishing():
            storage.kept_files(project, ROLE).update(kept=False)
            storage.keep(*files)
