"""A stock Firefox, driven by Mozilla's own client. Playwright works only with a build of its own."""

import json
import shutil
from contextlib import contextmanager

from marionette_driver import By, errors
from marionette_driver.marionette import Marionette

from tests.harness.services import Process, free_port, listening, program, wait_for

# It can look up no name, and so reaches nothing but the test's own server at 127.0.0.1.
OFFLINE = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "browser.region.update.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
}


class Firefox:
    def __init__(self, driver):
        self.driver = driver

    def all(self, selector):
        """The visible elements, once there are any."""

        def visible():
            try:
                return [found for found in self.driver.find_elements(By.CSS_SELECTOR, selector) if found.is_displayed()]
            except errors.StaleElementException:
                return []

        return wait_for(visible, 60, selector)

    def one(self, selector):
        return self.all(selector)[0]

    def shows(self, text):
        wait_for(lambda: text in self.driver.execute_script("return document.body?.innerText ?? ''"), 60, repr(text))

    def press(self, *keys):
        self.driver.actions.sequence("key", "keyboard").send_keys(keys).perform()

    def mouse(self):
        return self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})


@contextmanager
def firefox(folder, **preferences):
    port, profile = free_port(), folder / "profile"
    profile.mkdir(parents=True)
    lines = (
        f"user_pref({json.dumps(name)}, {json.dumps(value)});"
        for name, value in (OFFLINE | preferences | {"marionette.port": port}).items()
    )
    (profile / "user.js").write_text("\n".join(lines))
    binary = shutil.which("firefox-esr") or program("firefox")
    process = Process([binary, "--headless", "--marionette", "--no-remote", "--profile", profile], folder).start()
    try:
        process.wait_until(lambda: listening(port))
        driver = Marionette("127.0.0.1", port)
        driver.start_session()
        driver.set_window_rect(width=1280, height=1000)
        try:
            yield Firefox(driver)
        finally:
            driver.delete_session()
    finally:
        process.kill()
