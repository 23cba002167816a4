import subprocess
import sys
from pathlib import Path

import pytest

from aggregation.maths.pairs.methods import PAIR_METHODS
from aggregation.maths.rankings import RANKING_METHODS
from crowdlink.cli import main
from labeling.tables.reader import read_table
from labeling.tables.writers import FORMATS
from learning.engine.workflow import DESIGNS
from learning.maths.model import MODEL_METHODS
from learning.maths.names import MATCHERS


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("votes.csv").write_text("worker,left,right,same\nann,a,b,yes\nbo,a,b,yes\nann,a,c,no\nbo,a,c,no\n")
    Path("pairs.csv").write_text("left,right\na,b\n")


def test_aggregate_writes_the_public_tables_and_a_summary(capsys):
    assert main(["aggregate", "votes.csv", "--method", "majority", "--out", "out"]) == 0

    assert Path("out/pairs.csv").read_text().splitlines()[0] == "left,right,same,probability"
    assert read_table("out/pairs.csv").cells[:, :3].rows() == [("a", "b", "1"), ("a", "c", "0")]
    assert read_table("out/entities.csv").cells[:, :2].rows() == [("a", "1"), ("b", "1"), ("c", "2")]
    assert read_table("out/workers.csv").columns[:3] == ["worker", "answers", "quality"]
    assert capsys.readouterr().out.startswith("2 workers voted on 2 pairs, with 1 match. Found 2 entities")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("aggregate absent.csv --out out", "absent.csv: The file cannot be opened: No such file or directory."),
        ("aggregate pairs.csv --out out", "pairs.csv: The column 'worker' is missing."),
        ("aggregate votes.csv --method best --out out", "'best'"),
        ("aggregate votes.csv --out votes.csv/out", "votes.csv/out cannot be written"),
        ("aggregate votes.csv --seed -1 --out out", "The seed must be"),
        ("resolve votes.csv --model votes.csv --out out", "not a Crowdlink model file"),
        ("match-names votes.csv --out out", "The column 'query' is missing."),
        ("evaluate-matchers votes.csv --scores a=x a=y --out out", "--scores gives 'a' twice."),
        ("simulate votes.csv --truth-column entity --out out", "The column 'entity' is missing."),
    ],
)
def test_bad_input_gets_one_line_and_a_failing_exit_and_writes_nothing(capsys, arguments, message):
    assert main(arguments.split()) == 1

    out, error = capsys.readouterr()
    assert (out, error.count("\n"), Path("out").exists()) == ("", 1, False)
    assert message in error


def test_a_wrong_option_gets_one_line_too(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["aggregate", "votes.csv"])

    assert capsys.readouterr().err.count("\n") == 1


def test_an_input_file_is_never_overwritten(capsys):
    Path("pairs.csv").write_text(votes := Path("votes.csv").read_text())

    assert main(["aggregate", "pairs.csv", "--out", "."]) == 1

    assert "would be overwritten" in capsys.readouterr().err
    assert Path("pairs.csv").read_text() == votes


@pytest.mark.parametrize(
    ("command", "names"),
    [
        ("aggregate", [*PAIR_METHODS, *RANKING_METHODS, *FORMATS]),
        ("train", MODEL_METHODS),
        ("match-names", MATCHERS),
        ("simulate", DESIGNS),
    ],
)
def test_help_names_every_choice(capsys, monkeypatch, command, names):
    monkeypatch.setenv("COLUMNS", "500")
    with pytest.raises(SystemExit, match="0"):
        main(["help", command])

    text = capsys.readouterr().out
    assert [name for name in names if name not in text] == []


def test_help_loads_no_heavy_library():
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "crowdlink", "--help"], capture_output=True, text=True
    )

    assert (run.returncode, "create-token" in run.stdout) == (0, True)
    assert [name for name in ("django", "polars", "numpy") if name in run.stderr] == []


def test_other_commands_go_to_django_with_hyphens_as_underscores(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["create-token", "--help"])

    assert "create_token" in capsys.readouterr().out


def test_the_commands_load_without_the_slowest_libraries():
    script = (
        "import sys, crowdlink.cli.console, crowdlink.analysis.training;"
        "print({'sklearn', 'scipy.stats', 'pandas', 'django'} & {*sys.modules})"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"


def test_match_names_says_which_rows_it_took_for_a_title(capsys, tmp_path):
    (pairs := tmp_path / "pairs.csv").write_text("Aliases\n\nquery,candidate\nOmar Said,Umar Saeed\n")

    main(["match-names", str(pairs), "--out", str(tmp_path / "scores.csv")])

    assert "the rows above it as a title" in " ".join(capsys.readouterr().out.split())
