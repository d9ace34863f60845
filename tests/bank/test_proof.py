"""Reading, drawing and proving an instructor's own questions."""

import os
import re
import subprocess
import sys
import zipfile

import pytest

from courses import OTHER_UNIT, ROOT
from evalcourse.authoring import shipped, upgrade, verify
from evalcourse.errors import CourseError
from evalcourse.questions import code, markup, table
from evalcourse.questions.bank import load
from evalcourse.questions.drawing import draw, practice_variants, unseen_variants
from evalcourse.questions.proof import faults_of, prove, stray_question_files

FILE = "autograder/questions/unit03_f1.py"
OWN = """\
from evalcourse.questions import *
@arithmetic(objective=1, section="The harmonic mean", points=1, minutes=1)
def own(rng):
    n = rng.randrange(500)
    return {}
"""
SOUND = 'number(f"{n}?", answer=n, places=0, solution="", mistakes=[])'


def write(root, source):
    (root / FILE).parent.mkdir(parents=True, exist_ok=True)
    (root / FILE).write_text(source, "utf-8")


def own(root, returned=SOUND):
    write(root, OWN.format(returned))
    return load(root, [OTHER_UNIT])[0]


def choosing(*options):
    listed = ", ".join(f"Option({option}, '', '')" for option in options)
    return f'choice(f"{{n}}?", options=[{listed}], solution="", shuffle=rng)'


CLASH = SOUND.replace("[]", "[Mistake('rounded up', n + (n % 50 > 0), '')]")
FAULTS = {
    SOUND.replace("=n", "=500 // n"): "unit03_f1.py, line 5: ZeroDivisionError",
    SOUND.replace("=n", "=float('nan')"): "not a finite number",
    SOUND.replace("=n", "=n + 0.5"): "rounded as the question asks, is outside the tolerance",
    SOUND.replace("=n", "=7"): "always answering 7 is right in 1000 of 1000",
    SOUND.replace("{n}", "{n % 50}"): "only 50 of 1000 draws differ",
    SOUND.replace("{n}", "# {n}"): "holds a heading",
    SOUND.replace("[]", "[], picture=Picture('<svg>', '')"): "not well-formed SVG",
    CLASH: "'rounded up' is within the tolerance of the answer",
    SOUND.replace("[]", "[Mistake(m, -1, '') for m in 'ab']"): "'b' is within the tolerance of 'a'",
    choosing("'a', n <= 250", "'b', n >= 250"): "choices tie",
    choosing("'a', n < 250", "'b', n > 250"): "no choice is right",
    choosing("shown(n / 1e6), n % 2", "'0.00', not n % 2"): "two choices print alike",
    choosing("'a', True", "'b', False"): 'always choosing "a"',
    choosing("f'yes, {n}', True", "'no', False"): "choosing the longest option",
    'written(f"{n}?", solution="", rubric=[Criterion(2, "")])': "do not add up",
    f"{SOUND} if n % 2 else " + choosing("'a', True", "'b', False"): "not all of one kind",
    "require(n < 0)": "turned down 500 draws in a row",
    "None": "a question returns number",
}


@pytest.mark.parametrize(("returned", "fault"), FAULTS.items(), ids=FAULTS.values())
def test_each_fault_is_named_and_no_other(tmp_path, returned, fault):
    (found,) = faults_of(own(tmp_path, returned))
    assert fault in found


def test_a_clash_that_is_meant_is_no_fault_and_none_is_ever_set(tmp_path):
    assert faults_of(own(tmp_path, CLASH[:-1] + ", redraw_if_close=True)")) == []
    often = own(tmp_path, SOUND.replace("[]", "[Mistake('odd', n | 1, '')]"))
    assert {draw(often, seed).answer % 2 for seed in range(50)} == {0}


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("x = (", "line 1: SyntaxError"),
        ("\nimport absent", "line 2: ModuleNotFoundError"),
        (OWN.format(SOUND) * 2, "line 8: own is defined twice"),
        (OWN.format(SOUND).replace("points=1", "points=0.5"), "line 2: ValueError: points must"),
        (OWN.format("1 / 0"), "03-own cannot be drawn. autograder/questions/unit03_f1.py, line 5"),
    ],
    ids=["syntax", "import", "copied", "points", "crash"],
)
def test_a_broken_file_is_refused_with_its_line(tmp_path, source, said):
    write(tmp_path, source)
    with pytest.raises(CourseError, match=said):
        draw(load(tmp_path, [OTHER_UNIT])[0], 1)


def test_a_question_is_held_against_its_lesson_and_a_file_against_the_units(scratch):
    source = OWN.format(SOUND).replace("objective=1", "objective=9").replace("harmonic", "golden")
    write(scratch.root, source)
    proof = prove(scratch.course, OTHER_UNIT)
    assert [fault.partition(" has no ")[2] for fault in proof.faults] == [
        'heading "The golden mean"',
        "objective 9",
    ]
    assert len(proof.notes) == 5 and "0 of its questions' 1 points" in proof.notes[-1]
    (scratch.root / FILE).rename(scratch.root / FILE.replace("f1", "f2"))
    assert "unit03_f2.py" in stray_question_files(scratch.course)[0]
    assert prove(scratch.course, OTHER_UNIT).questions == 0


def test_unseen_variants_are_all_the_draws_that_practice_lacks(tmp_path):
    question = own(tmp_path, SOUND.replace("{n}", "{n % 40}"))
    practice, unseen = practice_variants(question), unseen_variants(question, "practice", 10)
    assert len(practice) == 30 and len({each.text for each in [*practice, *unseen]}) == 40
    assert unseen_variants(question, "practice", 4) == unseen[:4] != unseen_variants(question, 1, 4)
    assert unseen_variants(question, 1, 1, avoid=unseen[1:])[0].text == unseen[0].text
    with pytest.raises(CourseError, match="03-own has only 40 different draws"):
        unseen_variants(question, 1, 11)


@pytest.mark.slow
def test_the_draws_are_the_same_in_every_process():
    """Python orders a set of strings differently in each."""
    script = """
from pathlib import Path
from evalcourse.questions import bank, drawing
for question in bank.load(Path(), sorted(path.name for path in Path("source").iterdir())):
    print([ascii(drawing.draw(question, seed)) for seed in range(5)])
"""
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script], cwd=ROOT, env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert first.count(b"\n") >= 72 and first.splitlines() == second.splitlines()


def test_a_python_string_becomes_markdown_that_keeps_text_as_text():
    source = code("def f():\n    return 1")
    text = markup.tidy(f"""
        One <b>line</b>,
        wrapped.

        {table(["a|b"], [1])}

        {source}

        - An item,
          wrapped.
        """)
    assert text.startswith("One <b>line</b>, wrapped.\n\n|") and not markup.unsupported(text)
    assert text.endswith(f"{source}\n\n- An item, wrapped.")
    assert "&lt;b&gt;line" in markup.html(text) and "<th>a|b</th>" in markup.html(text)


def test_upgrade_renews_questions_of_a_unit_in_use_unless_they_were_edited(scratch, monkeypatch):
    first = "autograder/questions/unit01_positives_negatives.py"
    newer = [
        file._replace(content=file.content + b"# newer\n") if "/questions/" in file.name else file
        for file in shipped.shipped_files()
    ]
    monkeypatch.setattr(upgrade, "shipped_files", lambda: newer)
    scratch.hand_in("101", scratch.notebook())
    write(scratch.root, "# mine\n")
    fates = upgrade.upgrade(scratch.course)
    assert fates[upgrade.Fate.REPLACED] == [first] and fates[upgrade.Fate.EDITED] == [FILE]
    assert (scratch.root / first).read_bytes().endswith(b"# newer\n")


def test_the_tutorial_word_for_word(scratch, capsys, monkeypatch):
    # Proving the master takes seconds, and has its own tests.
    monkeypatch.setattr(verify, "verify", lambda *_: verify.Proof(1, 0, 0, []))
    page = (ROOT / "docs/author/writing-questions.md").read_text("utf-8")
    before, path = len(load(scratch.root, [OTHER_UNIT])), scratch.root / FILE
    for prose, language, block in re.findall(r"(?s)(.*?)```(\w+)\n(.*?)```", page):
        if language == "sh":
            status = scratch.run(*block.split()[1:])
        elif language == "text":
            assert block.strip() in capsys.readouterr().out
            assert status == int("finds a fault" in prose)
        elif after := re.search(r"after `(.+?)`:", prose):
            start, line, end = path.read_text("utf-8").rpartition(after[1] + "\n")
            write(scratch.root, start + line + block + end)
        else:
            assert f"the end of `{FILE}`" in " ".join(prose.split())
            write(scratch.root, f"{path.read_text('utf-8')}\n\n{block}")
    added = [each.about.id for each in load(scratch.root, [OTHER_UNIT])[before:]]
    assert added == ["03-f1-of-a-name-finder", "03-where-to-improve"]


def test_nothing_that_goes_to_students_holds_a_question(scratch, tmp_path):
    assert scratch.run("handout", "3", "--out", tmp_path / "handout.zip") == 0
    assert scratch.run("gradescope", "3", "--out", tmp_path / "gradescope.zip") == 0
    for route in ("handout.zip", "gradescope.zip"):
        with zipfile.ZipFile(tmp_path / route) as archive:
            held = b"".join(map(archive.read, archive.namelist()))
        assert b"f1_from_counts" in held and b"redraw_if_close" not in held
    assert b"redraw_if_close" in (scratch.root / FILE).read_bytes()
    assert (scratch.root / FILE).parent in scratch.course.secrets()
