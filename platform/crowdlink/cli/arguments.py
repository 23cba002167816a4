"""The arguments of the commands on files. This imports nothing heavy, so that `--help` is quick."""

import argparse
from typing import NoReturn

from crowdlink.cli.linking_arguments import assignment, dedupe_arguments, link_arguments
from labeling.maths.guide import TYPES

FILE_COMMANDS = {
    "dedupe": "find the rows of one table that are the same thing",
    "link": "find the rows of two or more tables that are the same thing",
    "aggregate": "turn workers' answers into entities or rankings, and score the workers",
    "train": "train a model on items and the answers about them",
    "resolve": "find the entities among new items, with a model",
    "match-names": "score pairs of personal names",
    "evaluate-matchers": "judge name matchers by how well they agree with rankings",
    "simulate": "try a project on items with known truth, with simulated workers",
}
MAKE_ENTITIES = ("dedupe", "link", "aggregate", "resolve", "simulate")
SERVER_COMMANDS = """commands for a server:
    demo              start a server with sample projects
    serve             migrate the database, then run the web server and the jobs
    run-jobs          run the jobs alone
    create-token      print a new API token for a user
    createsuperuser   add a user who can log in to the admin
    backup, restore   copy the whole database to a file, and back
    help              list these with Django's own commands

`crowdlink COMMAND --help` describes a command."""
FILES = "Files may be CSV, TSV, xlsx, JSON, JSON Lines or Parquet, also gzipped; items also a zip of web pages."
ITEMS = "records or web pages: id, optional block and source, and any columns of content"
ANSWERS = "worker,left,right,same or worker,hit,item,group or worker,query,candidate with rank or rating"


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {message}. See `{self.prog} --help`.\n")


class Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> NoReturn:
        # Imported here since it takes as long as all of `--help`.
        from importlib.metadata import version

        print(f"crowdlink {version('crowdlink')}")
        parser.exit()


def build_parser() -> argparse.ArgumentParser:
    parser = Parser(
        prog="crowdlink",
        description="Ask a crowd which records, web pages or names are the same thing.",
        epilog=SERVER_COMMANDS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action=Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(
        dest="command", required=True, metavar="COMMAND", title="commands on files, with no server or database"
    )
    builders = (_dedupe, _link, _aggregate, _train, _resolve, _match_names, _evaluate_matchers, _simulate)
    for (name, text), build in zip(FILE_COMMANDS.items(), builders, strict=True):
        command = commands.add_parser(name, help=text, description=f"{text[0].upper()}{text[1:]}.", epilog=FILES)
        build(command)
        if name in MAKE_ENTITIES:
            _preference(command)
        _reading(command)
    return parser


def _dedupe(command: argparse.ArgumentParser) -> None:
    dedupe_arguments(command)
    _linking(command)


def _link(command: argparse.ArgumentParser) -> None:
    link_arguments(command)
    _linking(command)


def _linking(command: argparse.ArgumentParser) -> None:
    _folder(command, "entities, matches, unmatched, golden, resolved, deduplicated, changes and retired")
    _mapping(command)
    _seed(command)
    _columns(command, own_ids=True)


def _aggregate(command: argparse.ArgumentParser) -> None:
    command.add_argument("answers", metavar="ANSWERS", help=f"{ANSWERS}; or worker,item,rating")
    command.add_argument("--items", metavar="ITEMS", help="the items, whose content makes the result much better")
    _method(
        command,
        "for pairs auto, majority, similarity, mutual-dependency, dawid-skene; "
        "for rankings auto, mean-rank, plurality, get-another-label, em",
    )
    _folder(command, "pairs, entities and workers, or rankings (or ratings) and workers")
    _mapping(command)
    _seed(command)
    _columns(command)


def _train(command: argparse.ArgumentParser) -> None:
    command.add_argument("items", metavar="ITEMS", help=f"{ITEMS}; or query,candidate to train a name matcher")
    command.add_argument("answers", metavar="ANSWERS", nargs="?", help=f"{ANSWERS}; leave out to use no labels")
    _method(command, "auto, lpp, multilap-uni, multilap-sim, multilap-mut")
    command.add_argument("--out", metavar="MODEL", required=True, help="the model file to write")
    _mapping(command)
    _seed(command)
    _columns(command)


def _resolve(command: argparse.ArgumentParser) -> None:
    command.add_argument("items", metavar="ITEMS", help="items with the columns that the model was trained on")
    command.add_argument("--model", metavar="MODEL", required=True, help="from `crowdlink train` or from a server")
    command.add_argument("--pairs", metavar="PAIRS", help="left,right to score (default: the model's candidates)")
    _folder(command, "pairs, entities, resolved (your table with an entity column) and deduplicated")
    _columns(command)


def _match_names(command: argparse.ArgumentParser) -> None:
    command.add_argument("pairs", metavar="PAIRS", help="query,candidate; other columns are kept")
    command.add_argument(
        "--matcher",
        "--model",
        metavar="M",
        default="auto",
        help="auto, levenshtein, jaro-winkler, token, phonetic, or the file of a trained matcher (default: auto)",
    )
    command.add_argument("--out", metavar="FILE", required=True, help="gets a score from 0 to 1 for each row")


def _evaluate_matchers(command: argparse.ArgumentParser) -> None:
    command.add_argument("rankings", metavar="RANKINGS", help="query,candidate,rank; or workers' answers")
    _assignments(command, "--scores", "NAME=FILE", "another matcher's query,candidate,score; higher is more alike")
    command.add_argument("--gold", metavar="GOLD", help="true query,candidate,rank, to judge by as well")
    command.add_argument("--train", action="store_true", help="add a matcher trained on the rankings, fold by fold")
    _folder(command, "matchers (also as a chart), comparisons and queries")
    _seed(command)


def _simulate(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("items", metavar="ITEMS", help=ITEMS)
    add("--design", metavar="D", default="adaptive", help="adaptive or random (default: adaptive)")
    add("--no-compare", dest="compare", action="store_false", help="do not run the other design for the chart")
    add("--hit-size", metavar="n", type=int, default=10, help="items in a HIT (default: 10)")
    add("--hits-per-item", metavar="V", type=int, default=5, help="for the random design (default: 5)")
    add("--workers-per-hit", metavar="R", type=int, default=5, help="the most, if adaptive (default: 5)")
    add("--budget", metavar="ANSWERS", type=int, help="the most answers to ask for")
    add("--target-quality", metavar="Q", type=float, help="stop at this estimated quality, such as 0.95")
    _folder(command, "answers, entities and curve (quality against cost, also as a chart)")
    _seed(command)
    _columns(command, needs_truth=True)


def _reading(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group(
        "reading the files", "Each is about the first file. For another, put its name in front: --header b.csv=3."
    ).add_argument
    for option, metavar, text in (
        ("--header", "ROW", "the number of the row that names the columns, or none (default: detected)"),
        ("--separator", "S", "one character, tab, or none for one entry a line (default: detected)"),
        ("--encoding", "E", "such as cp1250 (default: detected)"),
        ("--sheet", "NAME", "of an xlsx file (default: the largest)"),
    ):
        add(option, metavar=metavar, action="append", default=[], help=text)


def _method(command: argparse.ArgumentParser, names: str) -> None:
    command.add_argument("--method", metavar="M", default="auto", help=f"{names} (default: auto, the best)")


def _folder(command: argparse.ArgumentParser, tables: str) -> None:
    command.add_argument("--out", metavar="DIR", required=True, help=f"the folder for the tables {tables}")
    command.add_argument("--format", default="csv", choices=("csv", "xlsx", "jsonl", "parquet"), help="(default: csv)")


def _preference(command: argparse.ArgumentParser) -> None:
    text = "precision if a false merge is worse than a missed match, recall if it is the other way round"
    choices = ("balance", "precision", "recall")
    command.add_argument("--prefer", metavar="P", choices=choices, default="balance", help=f"{text} (default: balance)")


def _seed(command: argparse.ArgumentParser) -> None:
    command.add_argument("--seed", metavar="S", type=int, default=0, help="for every random choice (default: 0)")


def _mapping(command: argparse.ArgumentParser) -> None:
    text = "the answers' name for one of our columns, such as same=Answer.choice; * stands for a number"
    _assignments(command, "--map", "OURS=THEIRS", text)


def _assignments(command: argparse.ArgumentParser, option: str, form: str, text: str) -> None:
    parse = assignment(form)
    command.add_argument(option, metavar=form, type=parse, nargs="+", action="extend", default=[], help=text)


def _columns(command: argparse.ArgumentParser, *, needs_truth: bool = False, own_ids: bool = False) -> None:
    add = command.add_argument_group(
        "the items' columns", "Unless named here, entity, entities and truth are never learnt from."
    ).add_argument
    if own_ids:
        text = "may be repeated, also as SOURCE=C (default: id, a first column such as sku, or else row numbers)"
        add("--id-column", metavar="C", action="append", help=text)
    else:
        add("--id-column", metavar="C", help="(default: id, or else row numbers)")
    text = "read a column as part of another, such as product_name=title; may be repeated"
    add("--same-column", dest="same_columns", metavar="C=OTHER", type=assignment("C=OTHER"), action="append", help=text)
    add("--block-column", metavar="C", help="only items of one block can match (default: block, or the pages' name)")
    add("--source-column", metavar="C", help="the list that each item came from (default: source)")
    add("--truth-column", metavar="C", required=needs_truth, help="each item's true entity; never learnt from")
    for role, text in (("ignore", "leave it out"), ("content", "learn from it, whatever its name")):
        add(f"--{role}-column", dest=f"{role}_columns", metavar="C", action="append", help=f"{text}; may be repeated")
    text = f"overrule the type that a column's values suggest, with one of {', '.join(TYPES)}; may be repeated"
    add("--column-type", dest="column_types", metavar="C=TYPE", type=assignment("C=TYPE"), action="append", help=text)
    for rule, text in (("apart-if-different", "differ in it are never"), ("same-if-equal", "agree in it are always")):
        add(f"--{rule}", metavar="C", action="append", help=f"rows that {text} one entity; may be repeated")
    add("--duplicate-free", metavar="SOURCE", action="append", default=[], help="a source with no duplicates")
