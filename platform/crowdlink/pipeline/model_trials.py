"""The job behind "Try it": one real call to a language model, and what the project would cost at that rate."""

from labeling.chat.server import Result
from labeling.chat.sitting import Turn
from labeling.crowd.language_models.account import cost_of
from labeling.crowd.language_models.briefing import guidance_of
from labeling.crowd.language_models.steering import TRY_JOB
from labeling.errors import InputError
from labeling.runtime.jobs.attempts import Attempt, job_handler
from labeling.worker.model_jobs import question_of, sitting_for
from labeling.worker.preview import sample_task
from learning.costs import model_calls


@job_handler(TRY_JOB)
def try_model(attempt: Attempt) -> None:
    project = attempt.project
    if (model := project.model_workers.filter(pk=attempt.params["model"]).first()) is None:
        raise InputError("The model has been removed.")
    question, sitting = question_of(project, sample_task(project), guidance_of(project)), sitting_for(model)
    results: list[Result] = []
    turns, sitting.recent = [Turn(question, results.append)], []
    sitting.work(lambda alone: turns.pop() if turns else None)
    (result,) = results
    tokens, cost = sum(result.usage), cost_of(model, result.usage) / 10**9
    expected = [{"calls": calls, "tokens": calls * tokens, "cost": calls * cost} for calls in model_calls(project)]
    attempt.result = {
        "messages": question.messages(sitting.manner.room),
        "reply": result.text,
        "problem": result.reason,
        "tokens": tokens,
        "cost": cost,
        "expected": dict(zip(("low", "high"), expected, strict=True)),
    }
