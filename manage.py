#!/usr/bin/env python
"""The `crowdlink` command, run from a checkout."""

import sys
from pathlib import Path

if __name__ == "__main__":
    # `platform/` is a plain folder, since a package of that name would hide the standard library's module.
    sys.path.insert(0, str(Path(__file__).parent / "platform"))
    from crowdlink.cli import main

    sys.exit(main())
