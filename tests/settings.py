"""The real settings on a scratch folder. CROWDLINK_TEST_DATABASE_URL runs the suite on PostgreSQL."""

import atexit
import os
import shutil
import tempfile

_scratch = tempfile.mkdtemp(prefix="crowdlink-tests-")
atexit.register(shutil.rmtree, _scratch, ignore_errors=True)
os.environ.update(
    CROWDLINK_DATA_DIR=_scratch,
    CROWDLINK_PROLIFIC_API="",
    CROWDLINK_PUBLIC_URL="",
    CROWDLINK_SECRET_KEY="a key for the tests alone, of the length that the deployment checks ask for",
    DATABASE_URL=os.environ.get("CROWDLINK_TEST_DATABASE_URL", ""),
    REDIS_URL="",
)

from crowdlink.settings import *  # noqa: E402, F403
from crowdlink.settings import DATABASE_URL, DATABASES  # noqa: E402

# SQLite is tested on a file, as it runs: in memory it has no WAL, and threads fail instead of waiting.
DATABASES["default"]["TEST"] = {"NAME": f"test_{os.getpid()}" if DATABASE_URL else f"{_scratch}/test.sqlite3"}
DATABASES["default"]["CONN_MAX_AGE"] = 0
# No wait may end because the machine is slow. A test that wants one to end moves the dates, or sets this.
PATIENCE_SECONDS = 1800
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
