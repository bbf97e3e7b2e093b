"""The storyboard and the comparison, in a real browser with no network."""

import shlex
import shutil
from pathlib import Path

import pytest

from tests import samples
from tests.commands import USER_CONFIG, place, run

MARKUP = '<img src=x onerror="alert(1)"> & </script>'


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program:
        pytest.skip("there is no Chromium on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    """It fails a test whose page has an error, opens a dialog or asks the network for anything."""
    with browser.new_context(offline=True) as context:
        page, trouble = context.new_page(), []
        page.on("pageerror", trouble.append)
        page.on("dialog", trouble.append)
        page.on("request", lambda request: request.url.startswith(("file:", "data:")) or trouble.append(request.url))
        yield page
    assert not trouble


def test_the_storyboard_shows_the_cut_and_needs_no_other_file(film, analyzed, page, here):
    line = samples.LINES[1]
    cut = run("plan", film, "--report", "--title", MARKUP, "--pin", f"{line[0] + 0.5}s", "--json").json
    alone = Path(shutil.move(cut["files"]["report"], here / "sent.html"))
    shutil.rmtree("trailerctl-drafts")
    page.goto(alone.as_uri())

    assert page.inner_text("h1") == page.inner_text(".card") == MARKUP
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 100)")
    assert str(film.parent) not in alone.read_text(encoding="utf-8")
    assert line[2] in page.inner_text(".clips")
    cards = page.locator("article.clip").all()
    for card, clip in zip(cards, cut["clips"], strict=True):
        assert f"Shot {clip['shot']}\n" in card.inner_text()
        assert card.locator(".terms dd:not(.meter)").all_inner_texts() == [f"{v:.2f}" for v in clip["terms"].values()]
        assert card.locator(".rivals b").all_inner_texts() == [f"#{shot}" for shot, _ in clip["runners_up"]]

    dots = [float(dot.get_attribute("cx")) for dot in page.locator("#timeline circle[cy='150']").all()]
    middles = [(clip["start"] + clip["end"]) / 2 for clip in cut["clips"]]
    assert dots == pytest.approx([1000 * middle / analyzed.duration for middle in middles], abs=0.1)
    assert page.locator("#timeline .point").count() == 5
    bars = [float(bar.get_attribute("height")) for bar in page.locator("#flow .achieved").all()]
    assert bars == pytest.approx([2 + 128 * clip["intensity"] for clip in cut["clips"]], abs=0.1)

    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_compared_versions_play_together_and_their_commands_make_them(film, page, here):
    copy = place(film, here / "it's <b> #1.mkv")
    USER_CONFIG.write_text('flow = "drama"\nseed = 4')  # which the commands must override
    flags = ["--flow", "three-act", "--flow", "0,1", "--lambda", "1,5,10,10", "--lambda", "9,0,0,40", "--seed", "0"]
    found = run("compare", copy, "--duration", "7", *flags, "-o", "made", "--json").json
    assert (here / "made" / ".nomedia").exists()
    page.goto((Path(shutil.move("made", "moved")).absolute() / "index.html").as_uri())

    commands = page.locator("code").all_inner_texts()
    assert len(set(commands)) == 4
    for command, variant in zip(commands, found["variants"], strict=True):
        assert run("plan", *shlex.split(command)[2:], "--json").json["clips"] == variant["cut"]["clips"]

    videos = "[...document.querySelectorAll('video')]"
    page.click("#play")
    page.wait_for_function(f"{videos}.every(video => video.currentTime > 0.2 && video.videoWidth)")
    page.click("#play")
    page.fill("#seek", "3")
    assert page.evaluate(f"{videos}.map(video => [video.paused, video.currentTime])") == [[True, 3]] * 4
    page.locator("[name=sound]").nth(2).check()
    assert page.evaluate(f"{videos}.map(video => video.muted)") == [True, True, False, True]
