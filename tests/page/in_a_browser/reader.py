"""Somebody who uses the page."""

from urllib.parse import parse_qs, urlencode, urlsplit

import pytest

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

MAY_ESCAPE = "..../.ryr./.y..../.r.@.ry/.y..y./.ryr./.... players=2 turn=1"
PARITY = "..../m..../...m../mm.@.mm/....m./mmmmm/.... players=2"


class Reader:
    def __init__(self, page, url):
        self.page, self.url = page, url

    def __call__(self, selector):
        return self.page.locator(selector)

    def visit(self, position=None, **more):
        given = {"position": position, **more} if position else more
        self.page.goto(f"{self.url}?{urlencode(given)}")
        expect(self("#board")).to_be_visible()
        return self

    def field(self, name):
        return self(f"[data-field={name}]")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def tap(self, *fields):
        for name in fields:
            self.press(self.field(name))

    def press(self, target):
        """Clicks as a script does, which is never taken for half of a double tap."""
        target = self.button(target) if isinstance(target, str) else target
        expect(target).to_be_visible()
        target.dispatch_event("click")

    def double_tap(self, target, apart_ms):
        """Two real taps at one spot of the screen, stamped that far apart however busy the machine is."""
        target.evaluate("each => each.scrollIntoView({block: 'center'})")
        box, session = target.bounding_box(), self.page.context.new_cdp_session(self.page)
        spot = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        began = self.page.evaluate("Date.now()") / 1000
        for stamp in (began, began + apart_ms / 1000):
            for kind in ("mousePressed", "mouseReleased"):
                tap = {"type": kind, "button": "left", "clickCount": 1, "timestamp": stamp, **spot}
                session.send("Input.dispatchMouseEvent", tap)
            expect(self("#moves")).not_to_have_attribute("data-outcome", "waiting")

    def choose(self, tool):
        self.page.get_by_role("radio", name=tool, exact=True).check()

    def unfold(self, name):
        self(f"#{name} > summary").click()

    def paste(self, text):
        self.page.evaluate(
            """text => {
                const paste = new Event("paste", {bubbles: true});
                document.body.dispatchEvent(Object.assign(paste, {clipboardData: {getData: () => text}}));
            }""",
            text,
        )

    def saved(self, button, path):
        with self.page.expect_download() as saving:
            button.click()
        saving.value.save_as(path)
        return path

    def address(self, name):
        return parse_qs(urlsplit(self.page.evaluate("location.href")).query).get(name, [None])[0]

    def sees_position(self, position):
        expect(self("#text")).to_have_value(position)
        assert self.address("position") == position

    def sees_headlines(self, *headlines):
        expect(self("#headlines a:visible")).to_have_text(list(headlines))

    def fits_the_screen(self):
        return self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
