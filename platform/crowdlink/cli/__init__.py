"""The `crowdlink` command. Commands on files run without Django; all others are Django's."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence

from crowdlink.cli.arguments import FILE_COMMANDS, build_parser


def main(argv: Sequence[str] | None = None) -> int:
    # Our matrices are small and our own threads fill the cores, so OpenBLAS's would only spin while they wait.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    arguments = list(sys.argv[1:] if argv is None else argv) or ["--help"]
    if arguments[0] == "help" and arguments[1:] and arguments[1] in FILE_COMMANDS:
        arguments = [arguments[1], "--help"]
    if arguments[0] not in FILE_COMMANDS and not arguments[0].startswith("-"):
        return _run_in_django(arguments)
    options = build_parser().parse_args(arguments)
    # Nearly all objects come from imports and last to the end, so looking for garbage among them is wasted.
    gc.set_threshold(10_000)
    atexit.register(gc.freeze)
    # Imported late, so that `--help` does not wait for the numerical libraries.
    from crowdlink.cli.console import run_command

    return run_command(options)


def _run_in_django(arguments: list[str]) -> int:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "crowdlink.settings")
    # Imported late, so that commands on files never load Django.
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line
    from django.db import OperationalError

    from crowdlink.environment import enter_demo_folder

    if arguments[0] == "demo":
        enter_demo_folder()
    names = 2 if arguments[0] == "help" else 1
    command = [word if word.startswith("-") else word.replace("-", "_") for word in arguments[:names]]
    try:
        execute_from_command_line(["crowdlink", *command, *arguments[names:]])
    except ImproperlyConfigured as error:
        sys.exit(f"crowdlink: {error}")
    except OperationalError as error:
        cause = str(error).splitlines()[0]
        sys.exit(f"crowdlink: The database cannot be used: {cause}. If it is new, run `crowdlink migrate` first.")
    return 0
