"""The protocol, against llama.cpp's own server. The model is far too small for the task, which must be noticed."""

import json
import os
import shutil
from contextlib import suppress

import httpx
import pytest

import crowdlink
from benchmarks.people import people
from labeling.chat.prompts import Question
from labeling.chat.server import Call, Endpoint, Manner, Outcome
from tests.harness.services import Process, free_port

pytestmark = pytest.mark.process

KEY = "a-key-for-this-test"


@pytest.fixture
def url(tmp_path):
    server = os.environ.get("CROWDLINK_TEST_LLAMA_SERVER") or shutil.which("llama-server")
    model = os.environ.get("CROWDLINK_TEST_GGUF")
    if not server or not model:
        pytest.skip("It needs llama-server, and a model for it in CROWDLINK_TEST_GGUF.")
    port = free_port()
    options = ["--host", "127.0.0.1", "--port", port, "--api-key", KEY, "-c", 1024, "-np", 1, "-t", 1, "--no-warmup"]
    process = Process([server, "-m", model, *options], tmp_path)

    def ready():
        with suppress(httpx.TransportError):
            return httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False).status_code == 200

    try:
        process.start().wait_until(ready)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        process.kill()


def test_the_server_keeps_our_schema_and_limits_and_its_hopeless_model_does_no_harm(url):
    def call(rows, key=KEY):
        return Call(Endpoint(url, "smol", key, allow_private=True), Manner(), Question("rank", rows, query="Ada"))

    short = call([{"candidate": "Ada"}, {"candidate": "Bo"}])
    result = short.make()
    assert json.loads(result.text).keys() == {"ranking"}
    assert all(0 < used <= most for used, most in zip(result.usage, short.most, strict=True))
    assert call(short.question.rows, key="wrong").make().reason.startswith("The API key was refused.")
    too_long = call([{"candidate": " ".join(map(str, range(900)))}] * 2).make()
    assert (too_long.outcome, list(too_long.mend)) == (Outcome.MEND, ["room"])

    table = people(120).drop("entity")[:, :4]
    found = crowdlink.dedupe(table, model_url=url, model_name="smol", model_key=KEY)

    assert any(note.startswith("The language model was stopped.") for note in found.notes), found.notes
    assert found.entities["entity"].equals(crowdlink.dedupe(table).entities["entity"])
