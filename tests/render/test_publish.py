import base64
import csv
import gzip
import io
import json
import re
from pathlib import Path

import pytest
from lxml import etree, html
from msgspec.structs import replace
from rich.console import Console

import detectrank
from detectrank.render.document import Document, Section, Table
from detectrank.render.latex import to_latex
from detectrank.render.publish import document_of, render
from detectrank.render.terminal import show
from tests.render.samples import EXAMPLES, HOSTILE, SAMPLES, SCANS, page_of, sample


def on_terminal(result, width=80, detail=False):
    screen = io.StringIO()
    console = Console(file=screen, width=width, force_terminal=True, color_system=None)
    show(document_of(result), console, detail)
    return screen.getvalue()


@pytest.mark.parametrize("name", [name for name in SAMPLES if name != "twenty"])
def test_a_saved_result_renders_as_the_fresh_one_did(name, cli, write, tmp_path):
    saved = write("saved.json", sample(name).to_json())
    forms = ("html", "markdown", "csv", "latex")
    run = cli("report", saved, "--json", *(f"--{form}={tmp_path / form}" for form in forms))
    assert run.out == sample(name).to_json()
    assert (tmp_path / "html").read_text() == page_of(name)
    for form in forms[1:]:
        assert (tmp_path / form).read_text() == render(sample(name), form)


def test_charts_are_written_as_svg_and_png_inside_their_folder(tmp_path):
    detectrank.report(sample("hostile"), charts=tmp_path / "a/b")
    files = sorted(path for path in tmp_path.rglob("*") if path.is_file())
    assert {path.parent for path in files} == {tmp_path / "a/b"}
    assert len(files) == 12
    for png, svg in zip(files[::2], files[1::2], strict=True):
        assert png.read_bytes().startswith(b"\x89PNG")
        assert "constructor" in "".join(etree.parse(svg).getroot().itertext())


def test_no_file_is_written_where_a_chart_would_replace_the_input(cli, write, tmp_path):
    saved = write("checks.svg", sample("gate").to_json())
    run = cli("report", saved, "--charts", tmp_path, "--html", tmp_path / "page.html")
    assert "overwrite an input" in run.refusal
    assert list(tmp_path.iterdir()) == [saved]


def test_charts_need_a_folder_and_a_result_that_has_some(cli, write, tmp_path):
    saved, file = write("saved.json", sample("gate").to_json()), write("file", "kept")
    assert "cannot be written" in cli("report", saved, "--charts", file).refusal
    saved = write("saved.json", sample("explained").to_json())
    assert "no charts" in cli("report", saved, "--charts", tmp_path / "charts").refusal


def test_a_page_has_its_provenance_and_no_path_or_code():
    page = page_of("scanners")
    assert all(each.sha256 in page for each in sample("scanners").inputs)
    assert "related policy" in page
    assert f"Bandit {sample('scanners').tool('Bandit').version}" in page
    packed = html.fromstring(page).get_element_by_id("cases").get("data-packed")
    data = gzip.decompress(base64.b64decode(packed)).decode()
    finding = json.loads(SCANS[0].read_text())["runs"][0]["results"][0]
    code = finding["locations"][0]["physicalLocation"]["region"]["snippet"]["text"].strip()
    assert finding["ruleId"] in data
    for private in (str(EXAMPLES), finding["message"]["text"][:30], code[:12]):
        assert private not in page + data


def test_an_incomplete_scan_is_marked_wherever_it_appears():
    result = sample("scanners")
    result = replace(result, tools=[replace(tool, incomplete=True) for tool in result.tools])
    page = html.fromstring(result.to_html())
    for text in (" ".join(page.itertext()), result.to_markdown(), result.to_latex()):
        assert not re.search(r"Bandit(?! \(incomplete\)| and Semgrep: what)", text)
    assert all("(incomplete)" in chart.text_content() for chart in page.iter("svg"))


@pytest.mark.parametrize("name", ["one scanner", "scanners", "twenty", "tuned detectors", "gate"])
def test_the_terminal_fits_80_columns_and_breaks_no_figure(name):
    narrow, wide = (on_terminal(sample(name), width) for width in (80, 300))
    assert max(map(len, narrow.splitlines())) <= 80
    assert set(re.findall(r"\d[\d.,]*%?", wide)) == set(re.findall(r"\d[\d.,]*%?", narrow))


def test_the_first_screen_says_who_wins_why_and_which_pair_does_better():
    screen = " ".join(" ".join(on_terminal(sample("scanners")).splitlines()[:24]).split())
    assert "Semgrep comes first in every scenario" in screen
    assert all(each.scenario in screen for each in sample("scanners").rankings)
    assert "Runner-up: Bandit with all findings catches 18, with 13 false alarms" in screen
    assert "either Bandit with all findings or Semgrep with all findings. That catches 25" in screen


def test_the_terminal_aligns_wide_letters_and_wraps_only_words():
    rows = [["検出器", "1.5", "one two three four five six"], ["b", "10.25", ""]]
    table = Table(["Tool", "Score", "Peers"], rows, left=(0, 2))
    screen = io.StringIO()
    console = Console(file=screen, width=36, force_terminal=True, color_system=None)
    show(Document("", [Section("Units", [table])], []), console)
    assert screen.getvalue().splitlines()[1:] == [
        "Tool    Score  Peers",
        "─" * 36,
        "検出器    1.5  one two three four",
        "               five six",
        "b       10.25",
    ]


def test_a_long_table_keeps_each_row_on_its_own_lines():
    rows = [[f"u{at}", "word " * (at % 7 or 12) + "end", f"{at}.5"] for at in range(450)]
    screen = io.StringIO()
    console = Console(file=screen, width=60, force_terminal=True, color_system=None)
    table = Table(["Unit", "Peers", "Score"], rows, left=(0, 1))
    show(Document("", [Section("Units", [table])], []), console, detail=True)
    lines = screen.getvalue().splitlines()[3:]
    led = [line.split() for line in lines if line.startswith("u")]
    assert [(words[0], words[-1]) for words in led] == [(row[0], row[2]) for row in rows]
    assert all(line and line == line.rstrip() for line in lines)


def test_tied_tools_stand_in_one_order_in_the_table_and_the_chart(write):
    counts = write("counts.csv", "tool,tp,fp,fn,tn\nz,9,1,1,9\na,9,1,1,9\nm,9,1,1,9\n")
    result = detectrank.compare(counts, intervals=False)
    (scores,) = (each for each in document_of(result).sections if each.title == "Scores")
    table = scores.blocks[-1]
    for ranking in result.rankings:
        assert [row[0] for row in table.rows[:3]] == [each.tool for each in ranking.order]


def test_format_1_rankings_show_their_winners_and_say_that_their_counts_are_cross_fitted():
    saved = detectrank.report(Path(__file__).parents[1] / "saved/format-1/compare-scanners.json")
    text = " ".join(on_terminal(saved, detail=True).split())
    assert "Semgrep comes first in every scenario" in text
    assert "the weighted sum" in text
    assert all(f"{p.score:.3f}" in text for ranking in saved.rankings for p in ranking.order)
    assert "on unseen cases" in text
    assert "on unseen cases" not in str(sample("scanners"))


def test_hostile_names_stay_text_in_the_terminal_markdown_and_csv():
    result = sample("hostile")
    screen = on_terminal(result, 300, detail=True)
    assert "[bold]" in screen
    assert "\x1b" not in screen
    assert not re.search(r"(?<!\\)[<\[$]", result.to_markdown())
    cells = [cell for row in csv.reader(io.StringIO(result.to_csv())) for cell in row]
    assert any(cell.startswith("'=") for cell in cells)
    assert not any(cell.startswith("=") for cell in cells)


def test_latex_is_booktabs_with_every_special_character_escaped():
    table = Table(["Tool", "F1"], [[HOSTILE[2], "1"], ["[a]--b", "2"]])
    lines = to_latex(Document("", [Section("R&D", [table])], [])).splitlines()
    assert lines[4:-2] == [
        r"\caption{R\&D}\smallskip",
        r"\begin{tabular}{p{0.92\linewidth}r}",
        r"\toprule",
        r"Tool & F1 \\",
        r"\midrule",
        r"\textbackslash{}input\{x\} \$a\_b\$ 50\% \#1 \& \textasciitilde{}\textasciicircum{} "
        r"\textbar{} {*}x{*} & 1 \\",
        r"{[}a{]}-{}-{}b & 2 \\",
        r"\bottomrule",
    ]


def test_a_long_latex_table_runs_over_pages():
    latex = to_latex(Document("", [Section("Units", [Table(["Unit"], [["a"]] * 99)])], []))
    assert latex.startswith(r"% Needs \usepackage{booktabs,longtable}")
    assert latex.count(r"a \\") == 99


@pytest.mark.parametrize("name", ["twenty", "hostile", "panel"])
def test_a_notebook_gets_tables_and_charts_with_no_script_or_leaking_style(name, capsys):
    output = sample(name)._repr_html_()
    cell = html.fromstring(output)
    assert cell.xpath("//table")
    assert {image.get("src")[:18] for image in cell.iter("img")} == {"data:image/svg+xml"}
    assert not cell.xpath("//script")
    assert all(rule.startswith(".detectrank ") for rule in cell.findtext("style").splitlines())
    assert len(output) < 400_000
    assert repr(sample(name))
    assert capsys.readouterr() == ("", "")
