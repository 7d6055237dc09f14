"""The questionnaire in a real browser, opened from a file."""

import numpy as np
import pytest
from survey_support import build, noisy_models, rows_of, sheets, simulated_answer

import wordhood


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("survey") / "small"
    build(noisy_models(), path, queries=3, forms=1)
    return path


@pytest.fixture
def visit(browser):
    """Opens a survey's page, which must raise no error and fetch nothing."""
    contexts, trouble = [], []

    def open_page(folder, script="", **device):
        contexts.append(browser.new_context(offline=True, **device))
        page, address = contexts[-1].new_page(), (folder / "for-raters/questionnaire.html").as_uri()
        page.add_init_script(script)
        page.on("pageerror", trouble.append)
        page.on("request", lambda request: request.url == address or trouble.append(request.url))
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not trouble


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_keyboard_answers_survive_a_reload_and_come_back_as_votes(folder, visit, tmp_path):
    page, (sheet,), generator = visit(folder), sheets(folder), np.random.default_rng(0)
    given = [simulated_answer(row, generator, unsure=0) for row in sheet[:-1]] + ["?"]
    page.keyboard.type("=Zoë, Q")
    press(page, "Enter", "Enter", "4", "ArrowLeft")
    assert page.get_attribute("[aria-pressed=true]", "value") == "D"
    for number, (row, letter) in enumerate(zip(sheet, given, strict=True)):
        if row["word"] and not sheet[number - 1]["word"]:
            press(page, "Enter")
        if number == 4:
            page.reload()
        shown = page.evaluate("[...document.querySelectorAll('#word, bdi')].map(e => e.innerText)")
        expected = [row["word"], *filter(None, map(row.get, "ABCD"))]
        assert shown == expected + ["I don’t know"] * bool(row["word"])
        press(page, letter.lower())
    with page.expect_download() as download:
        press(page, "Enter")
    download.value.save_as(tmp_path / download.value.suggested_filename)

    votes = wordhood.score_survey(folder, tmp_path, permutations=99).parts["votes"]
    assert votes["answer"] == given
    assert votes["question"] == [row["question"] for row in sheet]
    assert votes[0].rater.startswith("Zoë-Q-")


def test_on_a_phone_words_stay_text_and_a_double_tap_answers_once(visit, tmp_path):
    words = ["</script><img src=x onerror=alert(1)>", "w" * 90, "{{ 7 * 7 }}", "سلام"]
    model = wordhood.Vectors(words, np.random.default_rng(0).normal(size=(4, 3)))
    build(model, tmp_path / "s", words=words, title="<i>Ours</i>")
    phone = {"viewport": {"width": 320, "height": 568}, "has_touch": True, "is_mobile": True}
    page = visit(tmp_path / "s", **phone)
    assert page.inner_text("#welcome h1") == "<i>Ours</i>"
    page.tap("#welcome button")
    page.tap("#intro-intruder button")
    assert sorted(page.locator("bdi").all_inner_texts()) == sorted(words)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert all(option.bounding_box()["height"] >= 44 for option in page.locator(".option").all())
    page.dblclick(".option >> nth=1")
    page.get_by_text("2 of 4").wait_for()
    page.tap("#finish")
    assert page.inner_text("#missing") == "3 of 4 left unanswered."
    with page.expect_download() as download:
        page.tap("#download")
    assert [row["answer"] for row in rows_of(download.value.path())] == ["B", "", "", ""]
    page.tap("#complete")
    assert page.inner_text("#count") == "2 of 4"


def test_a_second_person_starts_afresh(folder, visit):
    page = visit(folder)
    press(page, "Enter", "Enter", "a")
    page.click("#finish")
    first = page.input_value("#text").splitlines()[1].split(",")
    page.on("dialog", lambda dialog: dialog.accept())
    page.click("#restart")
    press(page, "Enter", "Enter")
    page.click("#finish")
    second = page.input_value("#text").splitlines()[1].split(",")
    assert (first[2], second[2]) == ("A", "")
    assert first[0] != second[0]


def test_without_storage_the_page_works_and_says_so(folder, visit):
    page = visit(folder, "Object.defineProperty(window, 'localStorage', {get() { throw 1 }})")
    press(page, "Enter", "Enter", "a")
    assert page.inner_text("#count").startswith("2 of")
    assert page.is_visible("#unsaved")
