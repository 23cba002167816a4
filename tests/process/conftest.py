import pytest

from tests.harness.deployments import Embedded, Production
from tests.harness.services import MissingProgramError, program


@pytest.fixture
def deploy(tmp_path):
    """Makes a deployment, to be started by a `with` block, in which dead job workers are noticed sooner."""

    def make(kind, **options):
        if kind == "production":
            try:
                program("initdb"), program("redis-server")
            except MissingProgramError as error:
                pytest.skip(f"The production set-up cannot start: {error}")
        deployment = Production if kind == "production" else Embedded
        return deployment(tmp_path / kind, **{"CROWDLINK_JOB_STALE_SECONDS": "6", **options})

    return make
