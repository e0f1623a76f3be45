# ruff: noqa: F811 - a fixture is imported, and then asked for by name
import pytest
from browser import chromium, page  # noqa: F401

from malpy.diagrams.draw import draw
from support import START

LIGHT, DARK = "rgb(255, 250, 240)", "rgb(58, 56, 51)"


def ground(page):
    return page.locator(".mb-fields").evaluate_all("all => all.map(each => getComputedStyle(each).fill)")


def test_inlined_diagrams_follow_the_page_then_the_system_and_print_light(page):
    page.set_content("<body>" + draw(START).svg * 2)
    for media, system, theme, expected in [
        ("screen", "light", "auto", LIGHT),
        ("screen", "dark", "auto", DARK),
        ("screen", "light", "dark", DARK),
        ("screen", "dark", "light", LIGHT),
        ("print", "dark", "dark", LIGHT),
    ]:
        page.emulate_media(media=media, color_scheme=system)
        page.evaluate("theme => document.body.dataset.theme = theme", theme)
        assert ground(page) == [expected] * 2, (media, system, theme)


@pytest.mark.parametrize(("system", "expected"), [("light", LIGHT), ("dark", DARK)])
def test_a_file_follows_the_system(page, tmp_path, system, expected):
    (tmp_path / "board.svg").write_text(draw(START, lang="pl").svg, encoding="utf-8")
    page.emulate_media(color_scheme=system)
    page.goto((tmp_path / "board.svg").as_uri())
    assert ground(page) == [expected]
