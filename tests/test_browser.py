"""A learner's first sitting, in real JupyterLab."""

import json
import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tools import browser

COST = '@exercise("linear.cost")\ndef cost(theta, X, y):\n    {}'
expect.set_options(timeout=60_000)


@pytest.fixture
def shown(tmp_path, require):
    require(browser.CHROMIUM, "needs `chromium` on PATH")
    with browser.course(tmp_path / "Zoë's course") as course:
        yield course


def answer(shown, line):
    return shown.type('"linear.cost"', COST.format(line)).locator(".mlnotes-verdict")


def test_a_learner_answers_saves_and_moves_a_slider(shown, tmp_path):
    page = shown.page
    page.goto(shown.address)
    expect(page.get_by_role("heading", name="Start here")).to_be_visible()
    shown.open("03_gradient_descent.ipynb")
    shown.command("notebook:run-all-cells")

    verdict = answer(shown, "return np.sum((X @ theta - y) ** 2) / 2")
    expect(verdict).to_contain_text("exactly 3 times too large, and there are 3 examples")
    expect(verdict.get_by_text("Start from the errors")).to_be_hidden()
    verdict.get_by_text("Hint 1 of 3").click()
    expect(verdict.get_by_text("Start from the errors")).to_be_visible()

    verdict = answer(shown, "while True: pass")
    page.wait_for_timeout(2000)
    shown.command("notebook:interrupt-kernel")
    expect(verdict).to_contain_text("line 3:  while True: pass")

    verdict = answer(shown, "return np.mean((predict(theta, X) - y) ** 2) / 2")
    expect(verdict).to_contain_text("✓ cost")
    shown.command("docmanager:save")

    lab = shown.cell("labs.learning_rate").locator(".mlnotes-lab")
    picture = lab.locator("img")
    before = picture.screenshot()
    lab.get_by_role("slider").first.press("End")
    expect(lab).to_contain_text("Diverging:")
    assert picture.screenshot() != before

    lab.get_by_role("button", name="Too slow").click()
    expect(lab).to_contain_text("Step 150:")
    lab.locator(".widget-toggle-button").click()
    expect(lab).to_contain_text(re.compile(r"Step \d\d:"))

    status = [sys.executable, "-m", "mlnotes", "status", tmp_path / "Zoë's course", "--json"]
    statuses = json.loads(subprocess.check_output(status))
    assert {id for id, status in statuses.items() if status != "unattempted"} == {"linear.cost"}
    assert statuses["linear.cost"] == "passed"
