import itertools
import json
import random

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import detectrank


@pytest.fixture
def opened(page, tmp_path):
    def opened(**options):
        page.goto(detectrank.survey(tmp_path / "q.html", **options).as_uri())
        return json.loads(page.text_content("#setup"))

    return opened


def pick(page, field, value):
    page.check(f'[name="{field}"][value="{value}"]')


def introduce(page, setup, name="Respondent 1"):
    page.fill("#expert", name)
    page.click("#next")
    for index in range(len(setup["criteria"])):
        pick(page, f"known-{index}", 3)
    page.click("#next")


def answer(page, scenario, pair, lean):
    """Prefer the first criterion `lean` times, or the second where it is negative."""
    pick(page, f"side-{scenario}-{pair}", 0 if abs(lean) == 1 else 1 if lean > 0 else -1)
    if abs(lean) > 1:
        pick(page, f"times-{scenario}-{pair}", abs(lean))


def saved(page, folder, press=None):
    with page.expect_download() as download:
        page.keyboard.press(press) if press else page.click("#save")
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def test_a_filled_in_questionnaire_goes_through_weights_to_a_ranking(
    page, opened, cli, write, tmp_path
):
    setup = opened(scenarios=["business-critical", "minimum-effort"])
    introduce(page, setup)
    for scenario, lead in enumerate((0, 1)):
        for pair, (i, j) in enumerate(setup["pairs"]):
            answer(page, scenario, pair, 5 if i == lead else -5 if j == lead else 1)
        expect(page.locator("#consistency")).to_contain_text("Consistent (0.00")
        page.click("#next")
    assert cli("weights", saved(page, tmp_path), "--csv", tmp_path / "weights.csv").status == 0

    counts = write("counts.csv", "tool,tp,fp,fn,tn\neager,95,40,5,60\ncareful,50,1,50,99\n")
    run = cli("compare", counts, "--weights", tmp_path / "weights.csv", "--json")
    critical, frugal = run.json["rankings"]
    leads = [critical["weights"]["recall"], frugal["weights"]["precision"]]
    assert leads == pytest.approx([5 / 9, 5 / 9])
    assert (critical["order"][0]["tool"], frugal["order"][0]["tool"]) == ("eager", "careful")


@pytest.mark.parametrize(("size", "scale"), [(4, "1-5"), (5, "1-5"), (7, "1-9"), (11, "1-9")])
def test_the_scripts_arithmetic_is_pythons(page, opened, size, scale):
    names = [f"c{n}" for n in range(size)]
    random.Random(0).shuffle(names)
    setup, chance = opened(criteria=names, scenarios="s", scale=scale), random.Random(size)
    for _ in range(10):
        asked = setup["pairs"][: chance.choice([None, chance.randint(size, len(setup["pairs"]))])]
        answers = [{"i": i, "j": j, "ratio": chance.choice(setup["steps"])} for i, j in asked]
        matrix = [[None] * size for _ in names]
        for each in answers:
            each["ratio"] **= chance.choice([1, -1])
            matrix[each["i"]][each["j"]] = each["ratio"]
        panel = detectrank.weights(
            matrix, scale=scale, fill_missing=True, cr_limit=99, criteria=names
        )
        (expert,) = panel.scenarios[0].experts
        arguments = [size, answers, setup["randomIndex"], setup["steps"], setup["byName"]]
        found = page.evaluate("(given) => assess(...given)", arguments)
        assert found["cr"] == pytest.approx(expert.cr, abs=1e-9)
        assert found["weights"] == pytest.approx(list(expert.priorities.values()), abs=1e-9)
        if expert.reconsider and not expert.missing:
            change = page.evaluate("(given) => bestChange(...given)", arguments)
            assert change["cr"] == pytest.approx(expert.reconsider.cr, abs=1e-9)


def test_a_clash_shows_as_it_happens_and_points_at_an_answer(page, opened, tmp_path):
    introduce(page, opened(criteria="a,b,c,d", scenarios="s"))
    status = page.locator("#consistency")
    for pair in range(3):
        answer(page, 0, pair, 3)
    expect(status).to_be_empty()
    answer(page, 0, 3, 5)
    expect(status).to_contain_text("Some answers clash")
    answer(page, 0, 4, 5)
    answer(page, 0, 5, 5)
    shown = float(status.get_attribute("data-cr"))
    page.click("#show")
    expect(page.locator(".pair.doubted")).to_be_in_viewport()
    expect(page.locator(".pair.doubted")).to_contain_text("a matters 5 times as much as d. Change")
    page.click("#next")
    (expert,) = detectrank.weights(saved(page, tmp_path), cr_limit=9).scenarios[0].experts
    assert shown == pytest.approx(expert.cr, abs=1e-9)


def test_answers_survive_a_reload_until_they_are_cleared(page, opened):
    introduce(page, opened(criteria="a,b,c", scenarios="s"))
    answer(page, 0, 1, -4)
    page.reload()
    expect(page.locator("#pair-0-1 .said")).to_have_text("c matters 4 times as much as b.")
    expect(page.locator('[name="times-0-1"][value="4"]')).to_be_checked()
    page.click("#next")
    expect(page.locator("#todo li")).to_have_text(["s: 2 to go"])
    expect(page.locator("#save")).to_be_disabled()
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#clear")
    page.reload()
    expect(page.locator("#expert")).to_have_value("")
    expect(page.locator("input:checked")).to_have_count(0)


def test_a_second_tab_does_not_undo_the_first(page, opened):
    setup = opened(criteria="a,b", scenarios="s")
    other = page.context.new_page()
    other.goto(page.url)
    page.bring_to_front()
    introduce(page, setup, "first")
    expect(other.locator("#expert")).to_have_value("first")


def test_the_keyboard_alone_is_enough(page, opened, tmp_path):
    opened(criteria="recall,price", scenarios="s")
    page.focus("#expert")
    page.keyboard.type("K")
    familiarity = "Enter Tab Space Tab Space ArrowRight Tab Tab Enter"
    pair = "Tab Space Tab Space ArrowRight Tab Tab Enter"
    for key in f"{familiarity} {pair} Tab".split():
        page.keyboard.press(key)
    (scenario,) = detectrank.weights(saved(page, tmp_path, press="Enter")).scenarios
    assert scenario.weights == pytest.approx({"recall": 3 / 4, "price": 1 / 4})


def test_it_fits_a_small_phone_with_targets_for_fingers(page, opened):
    page.set_viewport_size({"width": 320, "height": 640})
    opened(criteria=["recall", "x" * 80, "markedness"], scenarios=["y" * 80], scale="1-9")
    for step in range(4):
        page.click(f'nav [data-step="{step}"]')
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        boxes = page.locator(".option:visible").evaluate_all(
            "(options) => options.map((each) => Math.min(each.offsetWidth, each.offsetHeight))"
        )
        assert min(boxes, default=44) >= 44


def test_names_stay_text(page, opened, tmp_path):
    odd = '</script><img src=x onerror="throw 1">{{ 7 * 7 }}'
    setup = opened(criteria={odd: odd, "b": ""}, scenarios={odd: odd}, title=odd)
    introduce(page, setup, odd)
    answer(page, 0, 0, 3)
    expect(page.locator(".said")).to_have_text(f"{odd} matters 3 times as much as b.")
    page.click("#next")
    (scenario,) = detectrank.weights(saved(page, tmp_path)).scenarios
    assert (page.title(), scenario.name, scenario.experts[0].id) == (odd, odd, odd)
    assert scenario.weights[odd] == pytest.approx(3 / 4)


def fill(page, opened, leans, name="Respondent 1", criteria="a,b,c,d", **options):
    """Answer the first pairs of one scenario. With four criteria they are ab bc cd da ac bd."""
    introduce(page, opened(criteria=criteria, scenarios="s", **options), name)
    for pair, lean in enumerate(leans):
        answer(page, 0, pair, lean)


CLASHING = [3, 3, 3, 5, 5, 5]


def test_weights_accepts_whom_the_page_called_consistent(page, opened, cli, tmp_path):
    fill(page, opened, [2, 2, 1], criteria="a,b,c", cr_limit=0.35)
    expect(page.locator("#consistency")).to_have_text("Consistent (0.20; aim below 0.35).")
    page.click("#next")
    assert cli("weights", saved(page, tmp_path), "--json").json["procedure"]["cr_limit"] == 0.35


def test_a_circle_is_never_called_consistent(page, opened, tmp_path):
    setup = opened(criteria="a,b,c,d,e", scenarios="s")
    introduce(page, setup)
    circle = {0: 2, 1: 2, setup["pairs"].index([0, 2]): -2}
    status = page.locator("#consistency")
    for pair, lean in circle.items():
        answer(page, 0, pair, lean)
    expect(status).to_have_text("Some answers go in a circle.")
    for pair in set(range(10)) - set(circle):
        answer(page, 0, pair, 1)
    expect(status).to_have_text("Some answers go in a circle, but they will count.")
    expect(page.locator(".pair.doubted")).to_contain_text(["You put a over b over c over a."] * 3)
    page.click("#next")
    expect(page.locator("#left-out")).to_be_hidden()
    assert detectrank.weights(saved(page, tmp_path)).scenarios[0].accepted


@pytest.mark.parametrize("names", ["c,a,b", "b,Z,é,a"])
def test_the_page_and_weights_blame_the_same_answer_even_on_a_tie(page, opened, names):
    setup, names = opened(criteria=names, scenarios="s"), names.split(",")
    sheets = list(itertools.product([3, 1, 1 / 3], repeat=len(setup["pairs"])))
    answers = [
        [{"i": i, "j": j, "ratio": r} for (i, j), r in zip(setup["pairs"], sheet, strict=True)]
        for sheet in sheets
    ]
    matrices = [[[None] * len(names) for _ in names] for _ in sheets]
    for matrix, sheet in zip(matrices, answers, strict=True):
        for each in sheet:
            matrix[each["i"]][each["j"]] = each["ratio"]
    changes = page.evaluate(
        """(sheets) => JSON.parse(sheets).map((each) =>
            bestChange(criteria.length, each, setup.randomIndex, setup.steps, setup.byName))""",
        json.dumps(answers),
    )
    panel = detectrank.weights(matrices, criteria=names, scale="1-5", intervals=False)
    advised = [each for each in panel.scenarios[0].experts if each.reconsider]
    assert len(advised) > len(sheets) / 2
    for expert in advised:
        change, hint = changes[expert.id - 1], expert.reconsider
        assert (names[change["i"]], names[change["j"]]) == (hint.a, hint.b)
        assert change["ratio"] == pytest.approx(hint.suggested)


def test_the_warning_comes_before_save_and_leads_to_the_answer(page, opened):
    page.set_viewport_size({"width": 360, "height": 640})
    fill(page, opened, CLASHING)
    page.click("#next")
    warning = page.locator("#left-out")
    expect(warning).to_be_in_viewport()
    assert warning.bounding_box()["y"] < page.locator("#save").bounding_box()["y"]
    warning.get_by_role("button", name="Revise s").click()
    expect(page.locator("#pair-0-3 .advice")).to_be_in_viewport()
    expect(page.locator("#pair-0-3 :focus")).to_have_count(1)


def test_what_is_still_to_answer_leads_to_the_missing_answer(page, opened):
    page.set_viewport_size({"width": 360, "height": 640})
    fill(page, opened, [1] * 5, name=" ")
    pick(page, "side-0-5", 1)
    for words, field in (("1 to go", "times-0-5"), ("Your name", "expert")):
        page.click('nav [data-step="3"]')
        page.get_by_role("button", name=words).click()
        expect(page.locator(f'[name="{field}"]:focus')).to_be_in_viewport()


def test_advice_stays_while_an_answer_is_mended_and_the_strength_is_asked_again(page, opened):
    fill(page, opened, CLASHING)
    advice = page.locator("#pair-0-3 .advice")
    pick(page, "side-0-3", -1)
    page.reload()
    expect(page.locator("#pair-0-3 .times :checked")).to_have_count(0)
    expect(advice).to_contain_text("a matters 5 times as much as d")
    pick(page, "times-0-3", 5)
    expect(advice).to_contain_text("That settles it")
    expect(page.locator(".pair.doubted")).to_have_count(0)
    pick(page, "times-0-0", 2)
    expect(advice).to_be_hidden()


def test_the_browsers_back_and_forward_move_between_steps(page, opened):
    fill(page, opened, [3])
    page.reload()
    heading = page.locator("h2:visible")
    for move, title in ((page.go_back, "The criteria"), (page.go_back, "Help us choose")):
        move()
        expect(heading).to_have_text(title)
    page.go_forward()
    page.go_forward()
    expect(page.locator("#pair-0-0 .said")).to_be_visible()
    expect(page.locator("#pair-0-0 .said")).to_have_text("a matters 3 times as much as b.")


def test_a_draft_of_the_first_release_opens_and_says_whose_it_is(page, opened):
    options = {"criteria": "recall,fpr,auc", "scenarios": "s"}
    opened(**options)
    fields = {"expert": "Respondent 1", "side-0-0": "-1", "times-0-0": "4"}
    draft = ["detectrank-3427d42072cc8821", json.dumps({"step": 2, "fields": fields})]
    page.evaluate("(draft) => localStorage.setItem(...draft)", draft)
    page.goto("about:blank")
    opened(**options)
    expect(page.locator('[name="times-0-0"][value="4"]')).to_be_checked()
    expect(page.locator("h2:visible")).to_have_text("s")
    expect(page.locator("#owner")).to_contain_text("These are the answers of Respondent 1.")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Start afresh").click()
    expect(page.locator("input:checked")).to_have_count(0)
    expect(page.locator("#owner")).to_be_hidden()


def test_the_files_name_keeps_a_name_in_any_script(page, opened, tmp_path):
    fill(page, opened, [1], criteria="a,b")
    names = {"विशेषज्ञ दो": "answers-विशेषज्ञ-दो", "Équipe/QA ": "answers-équipe-qa", "?": "answers"}
    for name, stem in names.items():
        page.click('nav [data-step="0"]')
        page.fill("#expert", name)
        page.click('nav [data-step="3"]')
        assert saved(page, tmp_path).name == f"{stem}.json"


@pytest.mark.parametrize(("width", "colours"), [(1100, "light"), (360, "dark")])
def test_axe_finds_no_fault_in_any_step(page, opened, width, colours):
    page.set_viewport_size({"width": width, "height": 700})
    page.emulate_media(color_scheme=colours)
    fill(page, opened, CLASHING, criteria="recall,fpr,auc,price")
    for step in range(4):
        page.click(f'nav [data-step="{step}"]')
        found = Axe().run(page)
        assert not found.violations_count, found.generate_report()
