"""The settings that take some working out: the database, the secret key and where the assets are."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured

IN_DEMO_FOLDER = "CROWDLINK_DEMO"


def data_folder() -> Path:
    return Path(os.environ.get("CROWDLINK_DATA_DIR") or "~/.crowdlink").expanduser().absolute()


def enter_demo_folder() -> None:
    """Before the settings are read, so that the demo and its children never touch a real database."""
    os.environ.setdefault("CROWDLINK_LOG_LEVEL", "WARNING")
    os.environ.update(
        {IN_DEMO_FOLDER: "1"}, CROWDLINK_DATA_DIR=str(data_folder() / "demo"), DATABASE_URL="", REDIS_URL=""
    )


def assets_dir() -> Path:
    """The folder that holds `templates` and `static`: the checkout's own, or the wheel's copy."""
    above = Path(__file__).resolve().parents[1]
    return above.parent if above.name == "platform" else above / "crowdlink_assets"


def secret_key(given: str, data_dir: Path, *, shared: bool) -> str:
    """The given key, or else one that is made once and kept in the data folder."""
    if given:
        return given
    if shared:
        raise ImproperlyConfigured(
            "With DATABASE_URL, set CROWDLINK_SECRET_KEY to the same long random text in every process."
        )
    path = data_dir / "secret-key"
    if not path.exists():
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Linking a finished file means that processes which start together agree on one whole key.
        with tempfile.NamedTemporaryFile("w", dir=data_dir) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            path.hardlink_to(draft.name)
    return path.read_text()


def database(url: str, data_dir: Path) -> dict[str, Any]:
    if url:
        config = environ.Env.db_url_config(url)
        if config.get("ENGINE") != "django.db.backends.postgresql":
            raise ImproperlyConfigured("DATABASE_URL must begin with postgres://. Leave it unset for SQLite.")
        # Only the statements of `labeling.runtime.statements` can be prepared. The ORM's are all different texts.
        return {**config, "CONN_MAX_AGE": 600, "OPTIONS": {"prepare_threshold": 2, **config.get("OPTIONS", {})}}
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": data_dir / "crowdlink.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # A deferred transaction that reads and then writes fails at once instead of waiting its turn.
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
            # FULL makes an acknowledged answer survive a power cut.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
        },
    }
