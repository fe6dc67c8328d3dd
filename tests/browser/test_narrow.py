"""On a phone 320 pixels wide, no label of a chart lies over another or under its toolbar."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import settle

COLLISIONS = """() => {
  const found = [];
  for (const plot of document.querySelectorAll(".sllc-plot:has(.main-svg)")) {
    const frame = plot.getBoundingClientRect();
    const labels = [...plot.querySelectorAll("svg text, .modebar-group")]
      .map((each) => [each.matches("div") ? "the toolbar" : each.textContent, each.getBoundingClientRect()])
      .filter(([text, box]) => text && box.width);
    const shared = (a, b, low, high) => Math.min(a[high], b[high]) - Math.max(a[low], b[low]);
    labels.forEach(([text, box], at) => {
      if (box.left < frame.left - 1 || box.right > frame.right + 1) found.push(`${text} is cut off`);
      for (const [other, its] of labels.slice(0, at)) {
        const meet = shared(box, its, "left", "right") > 3 && shared(box, its, "top", "bottom") > 4;
        if (meet) found.push(`${text} meets ${other}`);
      }
    });
  }
  return found;
}"""


@pytest.mark.parametrize(
    ("address", "button"),
    [
        ("/Tune?n_samples=60", None),
        ("/Compare?n_samples=60&splits=2", None),
        ("/Compare?compare=overfitting&n_samples=40&curve_splits=1&up_to=20", "Run the experiment"),
        ("/Compare?compare=paper&sets=breast,pima&paper_rivals=cosine&paper_splits=1", "Run the experiments"),
        ("/Predict?dataset=iris", None),
    ],
    ids=["tune", "accuracy", "overfitting", "paper", "predict"],
)
def test_no_labels_collide(visit, address, button):
    page = visit(address, viewport={"width": 320, "height": 2600})
    settle(page)
    if button:
        page.get_by_role("button", name=button).click()
        settle(page)
    expect(page.get_by_role("button", name="Cancel")).to_have_count(0)
    settle(page)
    for summary in page.locator("summary", has_text="Details and protocol").all():
        summary.click()
        settle(page)
    assert page.locator(".sllc-plot .main-svg").count()
    assert page.evaluate(COLLISIONS) == []
