"""Answers in a file that the project has already, as when a later export holds the earlier one's rows too."""

import polars as pl

from labeling.models import Project
from labeling.projects.frames.answers import answer_batches, imported_answers

# The rows of one answer agree in those of these columns that its layout has.
ANSWER = ("worker", "hit", "query", "left", "right")
CONTENT = ("item", "group", "candidate", "rank", "rating", "same")


def without_repeats(project: Project, answers: pl.DataFrame, *, replacing: bool) -> pl.DataFrame:
    """Leave out each answer of which every row is in the project. Imported ones that are being replaced are not."""
    imported = [] if replacing else imported_answers(project)
    columns = [name for name in (*ANSWER, *CONTENT) if name in answers.columns]
    new = answers.select(columns)
    # Imported rows are looked at both as they came and as exports show them.
    for held in (*imported, *answer_batches(project, imported)):
        if set(columns) <= set(held.columns):
            new = new.join(held.select(columns).cast(answers[columns].schema), columns, "anti", nulls_equal=True)
    answer = [name for name in ANSWER if name in columns]
    return answers.join(new.select(answer), answer, "semi", nulls_equal=True, maintain_order="left")
