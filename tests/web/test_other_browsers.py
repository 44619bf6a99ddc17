"""One whole game each in Firefox and WebKitGTK, by WebDriver, for the served app and the built site."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.games import marks
from tests.processes import need_for_browsing
from tests.tapping import SIGNS, six_players, taps_for

pytestmark = pytest.mark.slow


def found(*programs):
    path = next(filter(None, map(shutil.which, programs)), None)
    need_for_browsing(path, f"no {programs[0]} on PATH")
    return path


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = found("firefox-esr", "firefox")
    options.add_argument("--headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(found("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit():
    program = found("WebKitWebDriver")
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    with subprocess.Popen([found("Xvfb"), "-displayfd", "1"], stdout=subprocess.PIPE, text=True) as screen:
        try:
            settings = {"DISPLAY": f":{screen.stdout.readline().strip()}", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
            service = webdriver.WebKitGTKService(program, env=os.environ | settings)
            with webdriver.WebKitGTK(options, service) as driver:
                yield driver
        finally:
            screen.terminate()


@pytest.mark.parametrize("start", [firefox, webkit])
def test_a_whole_game_by_taps_gives_the_librarys_marks_in_even_rows(start, address):
    whole = six_players(4)
    *questions, accusation = whole.events
    with start() as driver:
        patiently = WebDriverWait(driver, 40, 0.03, ignored_exceptions=[StaleElementReferenceException])

        def tap(*names, within="main"):
            for name in names:
                path = f"//{within}//button[normalize-space()='{name}'][not(@aria-disabled='true')]"
                patiently.until(lambda _, path=path: driver.find_element(By.XPATH, path).click() or True)

        def wait_for(selector, text):
            patiently.until(lambda _: text in driver.find_element(By.CSS_SELECTOR, selector).text)

        driver.set_window_size(500, 900)
        driver.get(f"{address}#/new")
        tap("Classic", "Next")
        for player in whole.players:
            patiently.until(lambda _: driver.find_element(By.CSS_SELECTOR, "form input")).send_keys(player, Keys.ENTER)
        tap("Next")
        wait_for("h2", "Which one are you")
        tap(whole.me, "Next", *whole.hand, "Start")
        choices = "div[@class='cs-composer']/div[@role='group']"
        for number, event in enumerate(questions, 1):
            tap(*taps_for(event, whole.me), within=choices)
            wait_for(".cs-latest", f"Turn {number}:")
        cells = driver.execute_script("return [...document.querySelectorAll('td')].map((cell) => cell.textContent)")
        names = [(card, place) for card in whole.deck.cards for place in whole.places]
        seen = {name: SIGNS[text] for name, text in zip(names, cells, strict=True) if text in SIGNS}
        assert seen == marks(whole.at(len(questions)))
        heights = driver.execute_script(
            "return [...document.querySelectorAll('tbody tr')].map((row) => row.offsetHeight)"
        )
        assert max(heights) - min(heights) <= 3
        wait_for(".cs-advice", ",")
        tap("Accusation")
        tap(accusation.by, *accusation.cards, "Right", within=choices)
        wait_for(".cs-result", "won")
