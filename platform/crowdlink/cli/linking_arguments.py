"""The arguments that `dedupe` and `link` share, beside those about columns."""

import argparse
from collections.abc import Callable
from pathlib import Path

MODEL_KEY = "CROWDLINK_MODEL_KEY"
DATABASE = "or a database, as postgresql://USER@HOST/DB#TABLE or sqlite:///FILE#TABLE; a query may follow the #"


def dedupe_arguments(command: argparse.ArgumentParser) -> None:
    command.add_argument("sources", metavar="ITEMS", nargs=1, type=_named, help=f"a table; {DATABASE}")
    _shared(command)


def link_arguments(command: argparse.ArgumentParser) -> None:
    text = f"two tables or more, each a source under its file's name or as NAME=FILE; {DATABASE}"
    command.add_argument("sources", metavar="FILE", nargs="+", type=_named, help=text)
    _shared(command)


def _shared(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("--answers", metavar="ANSWERS", help="worker,left,right,same or worker,hit,item,group, with their sources")
    add(
        "--ask", action="store_true", help="answer the rows in doubt in your browser; the answers stay in DIR/asked.csv"
    )
    add("--previous", metavar="DIR", help="the --out of an earlier run, whose entities keep their ids")
    add("--model-url", metavar="URL", help=f"a language model's OpenAI-compatible server; its key is {MODEL_KEY}")
    add("--model-name", metavar="NAME", help="the model, which is sent the shown columns of the rows in doubt")
    add("--model-token-cap", metavar="N", type=int, help="the most tokens that it may use (default: a million)")
    add("--model-instructions", metavar="TEXT", help="what counts as the same thing here")
    text = (
        "how golden records take a column, or several together, or * for the rest: commonest (the default), longest, "
        "least, greatest, latest:COLUMN or source:FIRST,SECOND; may be repeated"
    )
    add("--golden", metavar="C[,C]=RULE", type=assignment("COLUMN=RULE"), action="append", help=text)


def assignment(form: str) -> Callable[[str], tuple[str, str]]:
    def parse(word: str) -> tuple[str, str]:
        name, _, value = word.partition("=")
        if not name or not value:
            raise argparse.ArgumentTypeError(f"write {form}, not {word!r}")
        return name, value

    return parse


def _named(word: str) -> tuple[str, str]:
    """`NAME=FILE`, or no name. A path or an address may hold a `=` of its own."""
    name, _, file = word.partition("=")
    is_named = name and file and "://" not in name and not Path(word).exists()
    return (name, file) if is_named else ("", word)
