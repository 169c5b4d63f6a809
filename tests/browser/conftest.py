"""Real browsers: the system's Chromium, with no network, and its Firefox."""

import shutil
import socket

import pytest
from marionette_driver.marionette import Marionette
from playwright.sync_api import expect, sync_playwright


@pytest.fixture(scope="session")
def browser():
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if found is None:
        pytest.skip("there is no Chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=found)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """A fresh page. Its test fails if it logs an error, throws, or reaches for the network."""
    faults = []

    def block(route):
        faults.append(f"request for {route.request.url}")
        route.abort()

    with browser.new_context(offline=True) as context:
        context.set_default_timeout(15_000)
        context.route(lambda url: not url.startswith(("file:", "data:", "blob:")), block)
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        yield page
    assert faults == []


@pytest.fixture
def visit(page, write):
    def visit(html):
        page.goto(write("page.html", html).as_uri())
        expect(page.locator(".control:not([data-ready])")).to_have_count(0)
        return page

    return visit


@pytest.fixture(scope="session")
def firefox(tmp_path_factory):
    """Firefox, through Mozilla's own driver: Playwright needs a patched build."""
    found = next(filter(None, map(shutil.which, ("firefox-esr", "firefox"))), None)
    if found is None:
        pytest.skip("there is no Firefox on PATH")
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    folder = tmp_path_factory.mktemp("firefox")
    log = str(folder / "gecko.log")
    driver = Marionette(bin=found, port=port, headless=True, workspace=str(folder), gecko_log=log)
    driver.start_session()
    driver.timeout.implicit = 15
    yield driver
    driver.cleanup()
