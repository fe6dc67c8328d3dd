import csv
import re

import pytest
from playwright.sync_api import expect

from tests.browser.driving import cell, keyed, settle, unfold


def test_a_comparison_outlives_a_page_change_and_can_be_cancelled(visit):
    page = visit("/Compare?n_samples=300&rivals=cosine,lmnn,itml&splits=100")
    expect(page.get_by_text("Provisional, with 5 of 100 splits")).to_be_visible()
    page.get_by_role("button", name="Run the comparison").click()
    cancel = page.get_by_role("button", name="Cancel")
    expect(cancel).to_be_visible()

    page.get_by_role("link", name="Explore").click()
    expect(page.locator(".accuracy").first).to_be_visible()
    page.get_by_role("link", name="Compare").click()
    expect(page.get_by_text(re.compile(r"Provisional, with [1-9]\d? of 100 splits"))).to_be_visible()
    unfold(page, "Details and protocol")
    expect(cell(page, "in percent").locator("tbody tr")).to_have_count(8)
    expect(keyed(page, "splits").get_by_role("combobox")).to_have_value("100")

    cancel.click()
    expect(page.get_by_text("Cancelled. These are the results so far.")).to_be_visible()
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the results").click()
    rows = list(csv.DictReader(download.value.path().read_text(encoding="utf-8-sig").splitlines()))
    expect(page.get_by_text(f"Provisional, with {rows[0]['splits']} of 100 splits")).to_be_visible()
    expect(cell(page, "in percent")).to_contain_text(f"{100 * float(rows[0]['accuracy']):.2f}")


@pytest.mark.parametrize(
    ("section", "action"),
    [
        ("accuracy&rivals=cosine&splits=100", "Run the comparison"),
        ("overfitting&curve_rivals=cosine&curve_splits=100", "Run the experiment"),
        ("paper&paper_rivals=cosine&paper_splits=100", "Run the experiments"),
    ],
)
def test_resuming_and_a_quick_second_cancel_keep_the_finished_splits(visit, section, action):
    page = visit(f"/Compare?n_samples=300&compare={section}")
    run, cancel, save = (page.get_by_role("button", name=name) for name in (action, "Cancel", "every split"))

    def cancelled_splits():
        cancel.click()
        expect(page.get_by_text("Cancelled. These are the results so far.")).to_be_visible()
        settle(page)
        if not save.is_visible():
            unfold(page, "Details and protocol")
        with page.expect_download() as download:
            save.click()
        return set(download.value.path().read_text(encoding="utf-8-sig").splitlines())

    run.click()
    expect(run).to_be_disabled()  # until then, Cancel may be that of the first splits
    kept = save.or_(page.get_by_text("Details and protocol")).first
    expect(kept).to_be_visible()
    finished = cancelled_splits()
    run.click()
    expect(cancel).to_be_visible()
    # Not `settle`: a running job redraws the page so often that a slow browser never rests.
    page.wait_for_function("""document.querySelector('[data-test-script-state="notRunning"]')""")
    assert kept.is_visible()
    assert cancelled_splits() >= finished
