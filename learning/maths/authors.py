"""Marking what language models have had a hand in."""

import polars as pl


def models_in(answers: pl.DataFrame) -> list[str]:
    return sorted(answers.filter("is_model")["worker"].unique()) if "is_model" in answers.columns else []


def only_models(answers: pl.DataFrame) -> bool:
    """Whether there are answers, and no person has checked them."""
    return bool(models_in(answers)) and answers["is_model"].all()


def with_model_mark(workers: pl.DataFrame, models: list[str]) -> pl.DataFrame:
    """A table of workers gains `is_model` if any of them is one."""
    return workers.with_columns(is_model=pl.col("worker").is_in(models)) if models else workers


def authorship(models: list[str]) -> tuple[str, ...]:
    """The note that a trained model carries."""
    return (f"It learnt from model-labelled answers, given by {', '.join(models)}.",) if models else ()
