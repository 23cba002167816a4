"""Time every feature through each interface that offers it, on a small input and on larger ones. Needs Linux."""

import argparse

from benchmarks.timing.parts import GROWTH, PARTS, report


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.timing", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}, or how their names begin")
    parser.add_argument("--times", type=int, nargs="+", default=GROWTH, help="sizes, as multiples of the smallest")
    parser.add_argument("--postgres", default="", metavar="URL", help="a local server for the scratch database")
    parser.add_argument("--profile", default="", metavar="STEP", help="profile the steps whose names hold this")
    options = parser.parse_args()
    if unknown := [start for start in options.parts if not any(name.startswith(start) for name in PARTS)]:
        parser.error(f"There is no part {unknown[0]!r}.")
    for name in PARTS:
        if name.startswith(tuple(options.parts) or ""):
            report(name, options.times, options.postgres, options.profile)


if __name__ == "__main__":
    main()
