import csv
import io
import os
import re
import shutil
import subprocess

import pandas as pd
import pytest
from markdown_it import MarkdownIt

import cluesat

NAMES = ["[a]_b*c*|d", r"\input{x}&%$#~^", '<b>`it\'s`</b> --"Zoë"', "# 1. http://x.org &amp;", "=1+1"]


@pytest.fixture(scope="module")
def results():
    levels = dict.fromkeys(NAMES, "basic") | {NAMES[3]: "basic(without=last-place+last-answer)"}
    return cluesat.bench(levels, players=[2, 3], games=2, jobs=1, inference_levels="basic,clauses")


def test_names_stay_text_in_markdown(results):
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(results.table("markdown"))
    parts = [part for token in tokens for part in token.children or ()]
    assert {part.type for part in parts} == {"text", "strong_open", "strong_close"}
    assert not {token.tag for token in tokens} - {"", "p", "table", "thead", "tbody", "tr", "th", "td"}
    assert {*NAMES, f"{results.rows[0].mean_turns:.2f}"} <= {part.content for part in parts}


@pytest.mark.slow
def test_latex_compiles_and_names_stay_text(results, tmp_path):
    if not shutil.which("pdflatex") and not os.environ.get("CLUESAT_NEEDS_LATEX"):
        pytest.skip("needs pdflatex")
    ablation = cluesat.bench("counting", ablate=True, against="basic", games=1, players=2, jobs=1)
    league = cluesat.league("basic,counting", games=1, jobs=1)
    tables = "".join(one.table("latex") for one in (results, ablation, league))
    tables += results.table("latex", "differences", baseline=NAMES[1], labels={NAMES[1]: r"}\label{x}\bad %"})
    (tmp_path / "t.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{tables}\end{{document}}", "utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "t.tex"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0, (tmp_path / "t.log").read_text()
    labels = re.findall(r"\\newlabel\{(.*?)\}", (tmp_path / "t.aux").read_text())
    assert len(set(labels)) == len(labels) == tables.count(r"\begin{table}")
    assert r"\textbackslash{}input\{x\}\&\%\$\#\textasciitilde{}\textasciicircum{} & " in tables


def test_a_table_keeps_its_latex_label_when_it_gets_more_games_or_other_names():
    def labels_in(games, **options):
        latex = cluesat.bench("basic,clauses", games=games, jobs=1).table("latex", **options)
        return re.findall(r"\\label\{(tab:[a-z0-9-]+)\}", latex)

    rows, *others = labels_in(2)
    assert len({rows, *others}) == 4
    assert labels_in(3, only="rows", labels={"basic": "Theirs"}) == [rows]


@pytest.mark.parametrize("format", ["markdown", "latex", "csv"])
def test_labels_give_the_tables_of_rows_that_were_named_so(format):
    def untimed(levels, **options):
        results = cluesat.bench(levels, against="counting", players=[2, 3], games=2, jobs=1, baseline="basic")
        tables = (results.table(format, only, **options) for only in ("rows", "differences"))
        return re.sub(r"\\label.*", "", "".join(tables))

    renamed = untimed("basic,clauses", labels={"basic": "A & b", "clauses": "=Ours"})
    assert renamed == untimed({"A & b": "basic", "=Ours": "clauses"})


def test_labels_reach_every_table(results):
    assert "=1+1" not in results.table(labels={"=1+1": "two"})
    league = cluesat.league("basic,counting", games=1, jobs=1)
    assert "| Ours |" in league.table(labels={"basic": "Ours"})


@pytest.mark.parametrize(
    ("labels", "words"),
    [
        ({"nobody": "x"}, 'no row "nobody"'),
        ({NAMES[0]: NAMES[1]}, "two rows the name"),
        ({NAMES[0]: 1}, "is text"),
        ({NAMES[0]: " "}, "is empty"),
        (["x"], "maps rows to new names"),
    ],
)
def test_bad_labels_are_refused(results, labels, words):
    with pytest.raises(cluesat.InputError, match=words):
        results.table(labels=labels)


def test_csv_is_one_tidy_table_with_the_figures_whole(results):
    rows = pd.read_csv(io.StringIO(results.table("csv")))
    assert list(rows.player[:5]) == [*NAMES[:4], "'=1+1"]
    assert list(zip(rows.players, rows.mean_turns, strict=True)) == [
        (row.players, row.mean_turns) for row in results.rows
    ]
    differences = pd.read_csv(io.StringIO(results.table("csv", "differences")))
    assert list(differences.turns) == [pair.turns for pair in results.differences]
    assert list(pd.read_csv(io.StringIO(results.table("csv", only="inference"))).level) == ["basic", "clauses"] * 2


def test_a_report_puts_several_folders_side_by_side_and_printing_writes_nothing(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("cluesat.display.documents._plots", lambda results: [])
    one = cluesat.bench("basic", games=3, jobs=1, out="one")
    two = cluesat.bench("bluffer(level=basic)", against="basic", players=5, games=3, jobs=1, out="two")
    (tmp_path / "one/report.html").unlink()
    assert cli("report", "one", "--format", "latex").out == one.table("latex")
    rows = list(csv.DictReader(io.StringIO(cli("report", "one", "two", "--format", "csv").out)))
    assert [(row["folder"], row["players"], row["level"]) for row in rows] == [("one", "4", ""), ("two", "5", "basic")]
    assert (
        f"| bluffer(level=basic) | two | 5 | 5 | {two.rows[0].mean_turns:.2f} |"
        in cli("report", "one", "two", "--format", "md").out
    )
    latex = cli("report", "one", "two", "--format", "latex", "--table", "rows").out
    assert latex.count(r"\begin{table}") == 1
    assert "basic & one & " in latex
    assert "bluffer(level=basic) & two & " in latex
    assert not (tmp_path / "one/report.html").exists()
    assert [row["folder"] for row in cli("report", "one", "two", "--json").json["rows"]] == ["one", "two"]
    assert "no table of inference" in cli("report", "one", "--table", "inference").err


def test_a_narrow_terminal_cuts_no_figure(cli, monkeypatch):
    command = "bench", "--levels", "counting", "--ablate", "--players", "2,3,4", "--games", 2, "--jobs", 1
    figures = re.findall(r"[+-]\d+\.\d\d ± \d+\.\d\d", cli(*command, "--format", "markdown").out)
    monkeypatch.setenv("COLUMNS", "50")
    assert sorted(re.findall(r"[+-]\d+\.\d\d ± \d+\.\d\d", cli(*command).out)) == sorted(figures) != []
