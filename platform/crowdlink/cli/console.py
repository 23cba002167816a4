"""Running a command on files: a progress bar while it works, then a summary or a one-line error."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console

from crowdlink.cli.commands import COMMANDS
from labeling.errors import InputError
from labeling.maths.arrays import Progress


def run_command(options: Namespace) -> int:
    try:
        with _progress_bar() as progress:
            lines = COMMANDS[options.command](options, progress)
    except InputError as error:
        return _fail(options, str(error))
    except OSError as error:
        return _fail(options, f"{options.out} cannot be written: {error.strerror}.")
    except MemoryError:
        return _fail(options, "There is not enough memory for a file this large.")
    except KeyboardInterrupt:
        return _fail(options, "Interrupted.", status=130)
    screen = sys.stderr if options.out == "/dev/stdout" else sys.stdout
    # A note may quote a name that the terminal cannot show.
    screen.write("".join(f"{line}\n" for line in lines).encode(screen.encoding, "replace").decode(screen.encoding))
    return 0


def _fail(options: Namespace, message: str, status: int = 1) -> int:
    print(f"crowdlink {options.command}: error: {' '.join(message.splitlines())}", file=sys.stderr)
    return status


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    # What is printed meanwhile passes through it, and a link that it broke over two lines would not open.
    console = Console(stderr=True, soft_wrap=True)
    columns = (bars.TextColumn("{task.description}", markup=False), bars.BarColumn(), bars.TimeElapsedColumn())
    with bars.Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Working", total=None)
        yield lambda share, message: bar.update(task, total=1, completed=min(share, 0.99), description=message)
