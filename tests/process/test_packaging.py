"""The project as it is installed and deployed, away from the checkout."""

import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import httpx
import pytest

from tests.harness.deployments import CHECKOUT, clean_environment, compose_services
from tests.harness.services import Process, free_port

pytestmark = pytest.mark.process


def pip(*arguments):
    options = ["--quiet", "--no-deps", "--no-build-isolation", "--no-index"]
    subprocess.run([sys.executable, "-m", "pip", *map(str, arguments), *options], check=True)


def wheel(tmp_path):
    pip("wheel", CHECKOUT, "--wheel-dir", tmp_path / "dist")
    return next((tmp_path / "dist").glob("*.whl"))


def git_url(tmp_path):
    if not (CHECKOUT / ".git").exists():
        pytest.skip("This is not a git checkout.")
    return f"git+{CHECKOUT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy_runs_the_demo_outside_the_checkout(source, tmp_path):
    venv = tmp_path / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    # The dependencies are borrowed. A plain path leaves out the editable install of the checkout.
    packages = Path(sysconfig.get_path("purelib", vars={"base": venv}))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    pip("--python", venv / "bin" / "python", "install", "--ignore-installed", source(tmp_path))
    port = free_port()
    environment = clean_environment(CROWDLINK_DATA_DIR=str(tmp_path / "data"))
    demo = Process([venv / "bin" / "crowdlink", "demo", "--port", port], tmp_path / "elsewhere", env=environment)
    try:
        demo.start().wait_until(lambda: "Ctrl+C" in demo.log.read_text())
        printed = demo.log.read_text()
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", follow_redirects=True, trust_env=False) as browser:
            browser.get("/admin/")
            form = {"username": "admin", "password": re.search(r"Password: (\S+)", printed)[1]}
            home = browser.post("/admin/login/", data=form | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]})
            links = re.findall(r"http://\S+/w/\S+", printed)
            pages = [home, *map(browser.get, links)]
            assets = {path for page in pages for path in re.findall(r'"(/static/[^"]+)"', page.text)}
            statuses = {browser.get(path).status_code for path in assets}
    finally:
        demo.kill()

    assert "Namesakes (simulated workers)" in home.text
    assert ([page.status_code for page in pages], statuses) == ([200] * 5, {200})
    assert (tmp_path / "data" / "demo" / "crowdlink.sqlite3").exists()


def test_compose_publishes_only_the_web_port_and_only_on_loopback():
    published = {name: service["ports"] for name, service in compose_services().items() if "ports" in service}

    assert published == {"web": ["${CROWDLINK_LISTEN:-127.0.0.1:8000}:8000"]}
