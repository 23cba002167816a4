"""`python -m crowdlink` is the `crowdlink` command."""

import sys

from crowdlink.cli import main

if __name__ == "__main__":
    sys.exit(main())
