"""The sample projects: one of each kind that is open to label, and three that simulated workers have finished."""

from importlib.resources import files
from typing import Any

import polars as pl

from crowdlink.demo import simulated
from crowdlink.demo.catalogues import catalogues
from labeling.items.imports.uploads import request_import
from labeling.models import Project, User
from labeling.projects.frames.items import candidates_of
from labeling.projects.life import create_project, request_launch
from learning.inputs import Inputs
from learning.maths.simulation.crowds import BudgetCrowd
from learning.maths.simulation.rankings import RankingCrowd

CROWD_SIZE = 12
ABOUT = "The sample texts are model-written."
GROUPING = (
    "Each card is a short page about someone with the same name. Give the pages that are about the same person "
    f"the same group number. {ABOUT}"
)
PRODUCTS = (
    "Each card is a product in one of two invented shops. Give the same product the same group number. "
    "Prices differ between shops, but another size is another product."
)
RANKING = (
    "You will see a name, and others that may be the same person's in another spelling or script. "
    f"Put the likeliest first. {ABOUT}"
)


def create_samples(owner: User) -> None:
    pages, names = _sample("namesakes"), _sample("names")
    five = names.filter(pl.col("rank").is_in([1, 3, 5, 7, 10]))
    # With results only at the end, the demo starts sooner.
    at_the_end = 10_000

    project = _launched(
        owner, "Namesakes (simulated workers)", pages, instructions=GROUPING, design="random", train_after=at_the_end
    )
    inputs = Inputs(project)
    truth = pages["entity"].rank("dense").to_numpy()[inputs.numbers]
    crowd = BudgetCrowd(inputs.items, truth, n_workers=CROWD_SIZE)
    simulated.work_through(project, simulated.grouping(inputs, crowd), CROWD_SIZE)

    settings: dict[str, Any] = {"kind": "rank10", "instructions": RANKING}
    project = _launched(
        owner, "Name spellings (simulated workers)", names, **settings, workers_per_hit=8, train_after=at_the_end
    )
    ranks = candidates_of(project).join(names, on=["query", "candidate"], maintain_order="left")["rank"].to_numpy()
    respond = simulated.ranking((5.5 - ranks) / 2.5, RankingCrowd.mixed(CROWD_SIZE))
    simulated.work_through(project, respond, CROWD_SIZE)

    shops = catalogues()
    project = _linked(owner, "Two catalogues (simulated workers)", shops, train_after=at_the_end)
    inputs = Inputs(project)
    truth = pl.concat(table["entity"] for table in shops.values()).to_numpy()[inputs.numbers]
    crowd = BudgetCrowd(inputs.items, truth, n_workers=CROWD_SIZE)
    simulated.work_through(project, simulated.grouping(inputs, crowd), CROWD_SIZE)

    _linked(owner, "Two catalogues: label it yourself", shops, workers_per_hit=1)
    _launched(owner, "Namesakes: group the pages", pages, instructions=GROUPING, hit_size=6)
    _launched(owner, "Name spellings: rank five", five, kind="rank5", instructions=RANKING)
    _launched(owner, "Name spellings: rate and rank ten", names, **settings)


def _sample(name: str) -> pl.DataFrame:
    return pl.read_csv((files("crowdlink.demo") / "samples" / f"{name}.csv").read_bytes())


def _launched(owner: User, name: str, table: pl.DataFrame, **settings: Any) -> Project:
    project = create_project(owner, name=name, **settings)
    request_import(project, "items", table.drop("rank", "entity", strict=False).write_csv().encode())
    request_import(project, "gold", table.write_csv().encode())
    return _opened(project)


def _linked(owner: User, name: str, tables: dict[str, pl.DataFrame], **settings: Any) -> Project:
    project = create_project(owner, name=name, instructions=PRODUCTS, **settings)
    for source, table in tables.items():
        request_import(project, "items", table.write_csv().encode(), source=source, roles={"entity": "truth"})
    return _opened(project)


def _opened(project: Project) -> Project:
    request_launch(project)
    simulated.catch_up()
    project.refresh_from_db()
    return project
