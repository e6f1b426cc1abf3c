"""Drives the system's Firefox and WebKitGTK through Selenium."""

import os
import warnings
from contextlib import contextmanager
from pathlib import Path

from selenium import webdriver
from selenium.common import exceptions
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from tooling.harness.services import find_executable

# Explicit driver paths already bypass Selenium Manager, which downloads and sends statistics.
os.environ.update(SE_OFFLINE="true", SE_AVOID_STATS="true")

TIMEOUT_SECONDS = 30
# A morph can replace or cover an element between two WebDriver commands.
TRANSIENT_ERRORS = (
    exceptions.ElementClickInterceptedException,
    exceptions.ElementNotInteractableException,
    exceptions.StaleElementReferenceException,
)
FIREFOX_PREFERENCES = {
    # The tests use an IP address. Without DNS, no background service can be reached.
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "intl.accept_languages": "en",
}
FIND_VISIBLE_SCRIPT = """
const [selector, text] = arguments;
const getName = (element) => `${element.ariaLabel ?? ""} ${element.textContent}`;
return [...document.querySelectorAll(selector)].filter(
  (element) => element.checkVisibility() && getName(element).replace(/\\s+/g, " ").includes(text),
);
"""
# `sessionStorage` keeps the errors across a navigation.
RECORD_ERRORS_SCRIPT = """
const record = (error) => sessionStorage.setItem(`error ${error}`, "");
window.onerror = record;
window.onunhandledrejection = ({ reason }) => record(reason);
document.onsecuritypolicyviolation = ({ violatedDirective }) => record(violatedDirective);
"""
POP_ERRORS_SCRIPT = """
const errors = Object.keys(sessionStorage).filter((key) => key.startsWith("error "));
for (const error of errors) sessionStorage.removeItem(error);
return errors;
"""


class WebDriverPage:
    """A browser's only window. Each method waits for a visible element that contains `text`."""

    def __init__(self, driver):
        self.driver = driver

    def wait_until(self, condition, description):
        wait = WebDriverWait(self.driver, TIMEOUT_SECONDS, 0.1, TRANSIENT_ERRORS)
        return wait.until(lambda _driver: condition(), f"{self.driver.name}: {description}")

    def find_all(self, selector, text=""):
        return self.driver.execute_script(FIND_VISIBLE_SCRIPT, selector, text)

    def wait_for_element(self, selector, text=""):
        return self.wait_until(lambda: self.find_all(selector, text), f"{selector} {text!r}")[0]

    def wait_for_count(self, selector, count):
        self.wait_until(lambda: len(self.find_all(selector)) == count, f"{count} of {selector}")

    def wait_for_socket(self):
        self.wait_for_element("body[data-connection=socket]")

    def click_element(self, selector, text=""):
        def try_click():
            elements = self.find_all(selector, text)
            if elements:
                elements[0].click()
            return elements

        self.wait_until(try_click, f"a click on {selector} {text!r}")

    def click_button(self, text):
        self.click_element("button:enabled", text)

    def get_field(self, label):
        return self.driver.execute_script(
            "return arguments[0].control", self.wait_for_element("label", label)
        )

    def type_text(self, text):
        """Type into the focused element. A newline presses Enter."""
        self.driver.switch_to.active_element.send_keys(text.replace("\n", Keys.ENTER))

    def show_pane(self, name):
        if not self.find_all(f"[data-pane={name}]"):
            self.driver.find_element(By.CSS_SELECTOR, f".table-tabs [data-tab={name}]").click()


class FirefoxPage(WebDriverPage):
    def __init__(self, driver):
        super().__init__(driver)
        self._errors = []
        driver.script.add_javascript_error_handler(lambda error: self._errors.append(error.text))

    def set_viewport(self, width, height):
        self.driver.browsing_context.set_viewport(
            context=self.driver.current_window_handle, viewport={"width": width, "height": height}
        )

    def pop_script_errors(self):
        errors, self._errors = self._errors, []
        return errors


class WebKitPage(WebDriverPage):
    def wait_for_socket(self):
        """Also start recording script errors: this driver cannot report those of a page's load."""
        super().wait_for_socket()
        self.driver.execute_script(RECORD_ERRORS_SCRIPT)

    def set_viewport(self, width, height):
        """MiniBrowser's toolbar keeps `width` from going below about 450."""
        toolbar_height = self.driver.execute_script("return outerHeight - innerHeight")
        self.driver.set_window_size(width, height + toolbar_height)

    def pop_script_errors(self):
        return self.driver.execute_script(POP_ERRORS_SCRIPT)


@contextmanager
def launch_firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = str(find_executable("firefox-esr"))
    options.add_argument("-headless")
    options.enable_bidi = True
    for name, value in FIREFOX_PREFERENCES.items():
        options.set_preference(name, value)
    service = webdriver.FirefoxService(str(find_executable("geckodriver")))
    _disable_shutdown_request(service)
    with webdriver.Firefox(options, service) as driver:
        yield FirefoxPage(driver)


@contextmanager
def launch_webkit():
    """Launch MiniBrowser, which has no background networking. It needs a display."""
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(max(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser")))
    options.add_argument("--automation")
    service = webdriver.WebKitGTKService(str(find_executable("WebKitWebDriver")))
    _disable_shutdown_request(service)
    # Selenium's WebKitGTK class passes a deprecated argument to its own base class.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        driver = webdriver.WebKitGTK(options, service)
    with driver:
        yield WebKitPage(driver)


def _disable_shutdown_request(service):
    """Neither driver has `/shutdown`, and Selenium leaves the error response unclosed."""
    service.send_remote_shutdown_command = lambda: None
