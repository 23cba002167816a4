"""The examples in the manual run as they stand."""

import re
import shlex
import subprocess
from pathlib import Path

from crowdlink.cli import main
from labeling.tables.reader import read_table

DOCS = Path(__file__).parents[2] / "docs"


def examples(page, language):
    return "\n".join(
        re.findall(rf"^```{language}\n(.*?)^```", (DOCS / page).read_text("utf-8"), re.DOTALL | re.MULTILINE)
    )


def test_the_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    exec(compile(examples("python.md", "python"), "python.md", "exec"), {})

    assert read_table("results/deduplicated.csv").cells["town"].to_list() == ["London", "Wilmslow"]


def test_the_command_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    # The commands run in this process, which has the libraries loaded; the shell only writes their files.
    for step in re.split(r"^(crowdlink .*)$", examples("commands.md", "sh"), flags=re.MULTILINE):
        if step.startswith("crowdlink "):
            assert main(shlex.split(step)[1:]) == 0
        else:
            subprocess.run(["sh", "-ec", step], check=True)

    assert read_table(tmp_path / "resolved/entities.csv").cells["entity"].to_list() == ["1", "1", "2", "2", "3"]
    assert "mine" in read_table(tmp_path / "league/matchers.csv").cells["matcher"]
    assert read_table(tmp_path / "turk/pairs.csv").cells["same"].to_list() == ["1"]
