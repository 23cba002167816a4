"""How large a file may be. Each limit lies above real use, and is checked before the memory is spent."""

from labeling.errors import InputError, quoted

MB = 2**20

UPLOAD_BYTES = 512 * MB
UNPACKED_BYTES = 1024 * MB
ROWS = 20_000_000
COLUMNS = 1_000
# Excel may pad rows with empty cells up to its own last column.
PADDED_COLUMNS = 16_385
CELLS = 200_000_000
NAME_CHARACTERS = 255
CELL_CHARACTERS = 4_000_000
ROW_BYTES = 32 * MB
JSON_DEPTH = 32
SHEET_CELLS = 12_000_000
SHEET_MEMORY_BYTES = 2048 * MB
ZIP_ENTRIES = 200_000
PAGE_BYTES = 5 * MB

BATCH_ROWS = 20_000
BATCH_BYTES = 2 * MB


def check_upload(size: int) -> None:
    if size > UPLOAD_BYTES:
        raise InputError(f"The file is larger than the limit of {UPLOAD_BYTES // MB} MB. Split it, or gzip it.")


def check_unpacked(size: int) -> None:
    if size > UNPACKED_BYTES:
        raise InputError(f"Unpacked, the file is larger than the limit of {UNPACKED_BYTES // MB:,} MB. Split it.")


def check_columns(count: int) -> None:
    if count > COLUMNS:
        raise InputError(f"The file has more columns than the limit of {COLUMNS:,}.")


def check_name(name: str) -> None:
    if len(name) > NAME_CHARACTERS:
        raise InputError(
            f"The column name {quoted(name)} is longer than the limit of {NAME_CHARACTERS} characters. Shorten it."
        )


def check_rows(count: int, columns: int = 1) -> None:
    if count > ROWS:
        raise InputError(f"The file has more rows than the limit of {ROWS:,}. Split it.")
    if count * columns > CELLS:
        raise InputError(f"The file has more cells than the limit of {CELLS:,}. Split it.")


def cell_too_long(row: int) -> InputError:
    return InputError(
        f"Row {row} has a cell longer than the limit of {CELL_CHARACTERS:,} characters. Is a quote left open?"
    )


def row_too_long(row: int) -> InputError:
    return InputError(f"Row {row} is longer than the limit of {ROW_BYTES // MB} MB.")
