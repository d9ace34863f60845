"""Quiz files, read by the rules in the LMSs' source. These readers are not live systems."""

import base64
import re
import shutil
import zipfile
from dataclasses import replace
from decimal import Decimal
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup

from evalcourse.errors import CourseError
from evalcourse.questions import Mistake, number
from evalcourse.questions.bank import QUESTIONS
from evalcourse.questions.drawing import practice_variants, unseen_variants
from evalcourse.questions.judging import Outcome, judge
from evalcourse.questions.markup import html, inline_html
from evalcourse.questions.variant import Kind, rounded
from evalcourse.quizzes import canvas, draw_quiz, moodle
from evalcourse.quizzes.content import Pool, Quiz
from sites import UNITS, questions

pytestmark = pytest.mark.xdist_group("quizzes")


@pytest.fixture(scope="module")
def quiz():
    return draw_quiz(questions(), 2, "fixed")


def variants_of(quiz):
    return [variant for pool in quiz.pools for variant in pool.variants]


def words(markup):
    return " ".join(BeautifulSoup(markup, "html.parser").get_text().split())


def tries(variant):
    """The key, each mistake, and the numbers on either side of them."""
    targets = [variant.answer, *(mistake.value for mistake in variant.mistakes)]
    steps = [step * 10**-variant.places for step in (-2, -1, 0, 1, 2)]
    return [rounded(target + step, variant.places) for target in targets for step in steps]


def moodle_questions(quiz, folder):
    moodle.write(quiz, folder / "quiz.xml")
    category, found = None, []
    for question in ElementTree.parse(folder / "quiz.xml").getroot():
        if question.get("type") == "category":
            category = question.findtext("category/text")
        else:
            found.append((category, question))
    return found


def moodle_marks(question, typed):
    """The first answer within whose tolerance the number lies decides."""
    for answer in question.iter("answer"):
        distance = abs(Decimal(typed) - Decimal(answer.findtext("text")))
        if distance <= Decimal(answer.findtext("tolerance")):
            return answer.get("fraction") == "100", words(answer.findtext("feedback/text"))
    return False, ""


def canvas_files(quiz, folder):
    canvas.write(quiz, folder / "quiz.zip")
    with zipfile.ZipFile(folder / "quiz.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    manifest = ElementTree.fromstring(files["imsmanifest.xml"])
    listed = {each.get("href") for each in manifest.iterfind(".//{*}file")}
    assert listed == files.keys() - {"imsmanifest.xml"}
    path = manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file").get("href")
    assessment = ElementTree.fromstring(re.sub(rb' xmlns="[^"]*"', b"", files[path]))[0]
    assert f"{assessment.get('ident')}/assessment_meta.xml" in files
    return assessment, files


def canvas_accepts(item, typed):
    """Canvas gives full marks for any condition on a number, even one that sets no score."""
    return any(
        abs(Decimal(typed) - (exact := Decimal(each.findtext(".//varequal"))))
        <= Decimal(each.findtext(".//varlte")) - exact
        for each in item.iter("conditionvar")
        if each.find("other") is None
    )


def test_moodle_marks_and_names_mistakes_as_the_bank_does(quiz, tmp_path):
    found = moodle_questions(quiz, tmp_path)
    assert len({category for category, _ in found}) == len(questions())
    for variant, (category, question) in zip(variants_of(quiz), found, strict=True):
        assert f"/{variant.about.id} ({variant.about.points} point" in category
        assert question.findtext("defaultgrade") == str(variant.about.points)
        text = question.findtext("questiontext/text")
        assert words(html(variant.text)) in words(text)
        assert words(html(variant.solution)) in words(question.findtext("generalfeedback/text"))
        if variant.picture:
            file = question.find("questiontext/file")
            assert base64.b64decode(file.text).decode() == variant.picture.svg
            assert f'src="@@PLUGINFILE@@/{file.get("name")}"' in text
        if variant.kind is Kind.NUMBER:
            assert question.findtext("answer/text") == variant.key
            for typed in tries(variant):
                verdict, (right, told) = judge(variant, typed), moodle_marks(question, typed)
                assert right == (verdict.outcome is Outcome.RIGHT), (variant.about.id, typed)
                assert bool(told) == bool(verdict.mistake)
                assert words(inline_html(verdict.mistake)) in told
        elif variant.kind is Kind.CHOICE:
            for choice, answer in zip(variant.choices, question.iter("answer"), strict=True):
                assert words(answer.findtext("text")) == words(inline_html(choice.text))
                assert answer.get("fraction") == ("100" if choice.right else "0")
                assert words(inline_html(choice.reason)) in words(answer.findtext("feedback/text"))
        else:
            assert question.findtext("graderinfo/text").count("<li>") == len(variant.rubric)


def test_canvas_marks_as_the_bank_does_and_never_rewards_a_mistake(quiz, tmp_path):
    assessment, files = canvas_files(quiz, tmp_path)
    groups = assessment.findall("section/section")
    for pool, group in zip(quiz.pools, groups, strict=True):
        assert group.findtext(".//selection_number") == "1"
        assert group.findtext(".//points_per_item") == str(pool.about.points)
    items = list(assessment.iter("item"))
    assert len({item.get("ident") for item in items}) == len(items)
    for variant, item in zip(variants_of(quiz), items, strict=True):
        told = {f.get("ident"): words(f.findtext(".//mattext")) for f in item.iter("itemfeedback")}
        assert {each.get("linkrefid") for each in item.iter("displayfeedback")} == told.keys()
        assert words(html(variant.solution)) in told["general_fb"]
        if variant.picture:
            path = re.search('src="(.*?)"', item.findtext("presentation/material/mattext"))[1]
            assert files[path].decode() == variant.picture.svg
        if variant.kind is Kind.NUMBER:
            for typed in tries(variant):
                right = judge(variant, typed).outcome is Outcome.RIGHT
                assert canvas_accepts(item, typed) == right, (variant.about.id, typed)
            for mistake in variant.mistakes:
                assert words(inline_html(mistake.message)) in told["general_incorrect_fb"]
        elif variant.kind is Kind.CHOICE:
            last = {each.findtext(".//varequal"): each for each in item.iter("respcondition")}
            for choice, label in zip(variant.choices, item.iter("response_label"), strict=True):
                name = label.get("ident")
                assert words(label.findtext(".//mattext")) == words(inline_html(choice.text))
                assert (last[name].findtext("setvar") == "100") == choice.right
                assert words(inline_html(choice.reason)) in told[f"{name}_fb"]


def test_no_variant_is_one_of_practice_or_of_an_exam_with_the_same_seed(quiz):
    for question, pool in zip(questions(), quiz.pools, strict=True):
        prints = {variant.fingerprint for variant in pool.variants}
        assert len(prints) == 2
        assert prints.isdisjoint(each.fingerprint for each in practice_variants(question))
    by_the_same_seed = [unseen_variants(question, "fixed", 2) for question in questions()[:3]]
    assert by_the_same_seed != [pool.variants for pool in quiz.pools[:3]]


def one_question(text="?", **options):
    mistakes = [Mistake("a <b> slip", -0.5, "`len(y)` & more")]
    variant = number(text, answer=0.00004, solution="x", mistakes=mistakes, **options)
    return Quiz([Pool([replace(variant, about=questions()[0].about)])])


def test_a_questions_text_stays_text_and_out_of_moodles_filters(tmp_path):
    text = "Is <script>x</script> ]]> `f(n)` & κ :-)?"
    ((_, question),) = moodle_questions(one_question(text, places=5), tmp_path)
    shown = BeautifulSoup(question.findtext("questiontext/text"), "html.parser")
    assert shown.p.get_text() == text.replace("`", "")
    assert all(each.parent.get("class") == ["nolink"] for each in shown.strings if each.strip())
    # Moodle would join **two** *words* that were not in CDATA.
    assert "<text><![CDATA[<p>" in (tmp_path / "quiz.xml").read_text(encoding="utf-8")
    assert moodle_marks(question, "0.00004") == (True, "")
    assert moodle_marks(question, "-0.5") == (False, "Likely mistake: a <b> slip. len(y) & more")


def test_canvas_is_refused_more_places_than_it_lets_a_student_type(tmp_path):
    with pytest.raises(CourseError, match="5 decimal places"):
        canvas.write(one_question(places=5), tmp_path / "quiz.zip")
    assert not list(tmp_path.iterdir())


@pytest.fixture
def course(scratch):
    """Only the first unit has questions."""
    shutil.rmtree(scratch.root / QUESTIONS, ignore_errors=True)
    (scratch.root / QUESTIONS).mkdir()
    shutil.copy(questions()[0].path, scratch.root / QUESTIONS)
    return scratch


@pytest.mark.parametrize("lms, suffix", [("moodle", ".xml"), ("Canvas", ".zip")])
def test_the_seed_is_random_unless_given_and_repeats_the_file(course, capsys, lms, suffix):
    def written(*options):
        out = course.root / f"quiz{suffix}"
        assert course.run("quiz", 1, UNITS[0], "--format", lms, "--out", out, *options) == 0
        return out.read_bytes(), re.search(r"seed too: (\w+)", capsys.readouterr().out)[1]

    (first, seed), (second, _) = written(), written()
    assert first != second and len(seed) >= 16
    assert written("--seed", seed) == (first, seed)
    assert seed.encode() not in first


def test_all_takes_the_units_that_have_questions_and_a_short_seed_is_warned_of(course, capsys):
    assert course.run("quiz", "all", "--format", "moodle", "--seed", 42, "--out", "quiz.xml") == 0
    assert "could guess" in capsys.readouterr().out
    assert "Quiz on unit 01 (" in (course.root / "quiz.xml").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("1 --format moodle --out quiz.zip", "must name a .xml file"),
        ("1 --format canvas --out quiz.xml", "must name a .zip file"),
        ("1 3 --format moodle --out quiz.xml", "no questions for 03-f1"),
        ("99 --format moodle --out quiz.xml", "There is no unit '99'"),
        ("1 --format moodle --variants 5000 --out quiz.xml", "200 at most"),
    ],
)
def test_a_bad_call_names_its_cause_and_writes_nothing(course, capsys, arguments, cause):
    assert course.run("quiz", *arguments.split()) == 2
    assert cause in capsys.readouterr().err
    assert not list(course.root.glob("quiz.*"))
