"""What a user does on a page, for the browser tests."""

from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import TimeoutError as WaitedTooLong
from playwright.sync_api import expect


def settle(page):
    """Wait until every rerun asked for has finished and all is drawn. activity.js keeps the account."""
    try:
        page.wait_for_function("untilSettled()")
    except WaitedTooLong:
        raise AssertionError(f"The page still waits for {page.evaluate('unfinishedWork()')}") from None
    expect(page.get_by_test_id("stException")).to_have_count(0)


def keyed(page, key):
    """The element with this key. A widget's gains a number once its value was changed from elsewhere."""
    return page.locator(f':is(.st-key-{key}, [class*="st-key-{key}--"]):not([data-retained])')


def press_slider(page, key, button, times=1):
    """`key` is the setting's name, and `button` a keyboard key such as ArrowRight or End."""
    for _ in range(times):
        keyed(page, key).get_by_role("slider").press(button)
    settle(page)


def choose(page, key, option):
    box = keyed(page, key).get_by_role("combobox")
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def unfold(page, title):
    """A fold slides open after a pause, and a press on a sliding button can be released beside it."""
    summary = page.locator("summary").filter(has_text=title)
    summary.click()
    expect(summary.locator("..")).to_have_attribute("open", "")
    expect(summary.locator("..")).not_to_have_css("overflow", "hidden")


def download(page, label, folder):
    with page.expect_download() as started:
        page.get_by_role("button", name=label, exact=True).click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def type_value(page, label, text):
    """Into one of the stage's boxes."""
    box = page.get_by_label(f"Value of {label}")
    box.fill(text)
    box.press("Enter")


def go_to(page, name, sign, settled=True):
    page.locator(".st-key-menu").get_by_role("link", name=name).click()
    expect(page.locator(sign).first).to_be_visible()
    if settled:
        settle(page)


def linked(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def cell(page, title):
    """The chart or table whose title contains this text."""
    return page.locator(".sllc-cell").filter(has=page.locator(".sllc-title", has_text=title))


def headline(page):
    return page.get_by_test_id("stMetricValue").all_inner_texts()


def next_frames(page):
    page.evaluate("() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def picture(page, step, method="SLLC"):
    return page.locator(f'.picture[data-step="{step}"][data-method="{method}"]')


def slider(page, name):
    return page.get_by_role("slider", name=name)


def drag_slider(page, name, share):
    """Drag one of the stage's sliders to a share of its track, and keep hold of it."""
    box = slider(page, name).bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2, steps=5)


def figures(page):
    """The stage's accuracy and landmarks, for SLLC and for cosine."""
    next_frames(page)
    return [
        " ".join(each.locator(".accuracy, .landmark-count").all_inner_texts())
        for each in page.locator(".headline").all()
    ]


def pixels(page, step, method="SLLC"):
    next_frames(page)
    return picture(page, step, method).locator("canvas").evaluate("(canvas) => canvas.toDataURL()")


def opened(visit, address="/", **options):
    page = visit(address, **options)
    settle(page)
    return page


def menu(page):
    """Open the stage's menu, and give it."""
    if not page.locator(".sllc-stage .menu[open]").count():
        page.locator(".sllc-stage .menu > summary").click()
    return page.locator(".sllc-stage .menu")


def answered(page):
    """Wait until the course shows the fit that its controls ask for."""
    expect(page.locator(".sllc-course")).to_have_attribute("aria-busy", "false")


def set_control(page, slide, label, stop):
    """Move one of a slide's controls to the stop with these words."""
    (control,) = (each for each in slide.controls if each.label == label)
    controls = page.locator(".course-controls")
    if control.look == "buttons":
        controls.get_by_role("button", name=stop).click()
    elif control.look == "switch":
        controls.get_by_label(label).set_checked(stop == "on")
    else:
        controls.get_by_role("slider", name=label, exact=True).fill(str(list(control.stops).index(stop)))
    answered(page)


def solve(page, exercise):
    """See the open exercise refuse its start, and then accept its solution."""
    check, verdict = page.get_by_role("button", name="Check my answer"), page.locator(".course-verdict")
    expect(page.get_by_role("heading", name=exercise.question)).to_be_visible()
    check.click()
    expect(verdict).to_contain_text("Not yet.")
    for label, stop in exercise.solution.items():
        set_control(page, exercise, label, stop)
    check.click()
    expect(verdict).to_contain_text("Solved!")


_GRABBED_AT = """(plane) => {
  const { left, right, top, bottom } = plane.getBoundingClientRect();
  for (let clientY = bottom; clientY > top; clientY -= 8)
    for (let clientX = Math.ceil(left); clientX < right; clientX += 8) {
      plane.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY }));
      if (plane.style.cursor === "grab") return [clientX, clientY - 2];
    }
}"""


def drag_the_one_point(page):
    """In the scene on stability, drag the ringed row into the other class, and keep hold of it."""
    plane = picture(page, "decision")
    box = plane.bounding_box()
    page.mouse.move(*plane.evaluate(_GRABBED_AT))
    page.mouse.down()
    page.mouse.move(box["x"] + 0.3 * box["width"], box["y"] + 0.25 * box["height"], steps=5)
