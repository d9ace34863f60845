"""A QTI 1.2 zip, laid out as Canvas exports one: a group for each question, picking one variant."""

from collections.abc import Iterable
from pathlib import Path
from xml.dom.minidom import Element

from evalcourse.errors import CourseError
from evalcourse.files import write_zip
from evalcourse.questions.markup import inline_html, shown
from evalcourse.questions.variant import Kind, Variant
from evalcourse.quizzes import content
from evalcourse.quizzes.content import Pool, Quiz, decimal
from evalcourse.quizzes.elements import document, element

NEXT_STEPS = (
    'In Canvas, choose Settings, Import Course Content, "QTI .zip file". Preview the quiz before '
    "you publish it: this format follows the source of Canvas's importer, but was not tried live."
)
MOST_PLACES = 4  # Canvas rounds what is typed into a numerical question to this many
_PICTURES = "pictures"
_RESPONSE = "response1"


def write(quiz: Quiz, out: Path) -> None:
    name = f"quiz_{quiz.code}"
    variants = [variant for pool in quiz.pools for variant in pool.variants]
    pictures = {
        f"{_PICTURES}/{content.picture_name(each)}": each.picture.svg.encode()
        for each in variants
        if each.picture
    }
    groups = [_group(pool, f"{name}_{number}") for number, pool in enumerate(quiz.pools, 1)]
    assessment = element(
        "assessment",
        element("section", *groups, ident="root_section"),
        ident=name,
        title=quiz.title,
    )
    qti = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
    documents = {
        "imsmanifest.xml": _manifest(name, pictures),
        f"{name}/{name}.xml": element("questestinterop", assessment, xmlns=qti),
        f"{name}/assessment_meta.xml": _settings(quiz, name),
    }
    write_zip(out, {path: document(root) for path, root in documents.items()} | pictures)


def _manifest(name: str, pictures: Iterable[str]) -> Element:
    def resource(identifier: str, kind: str, path: str, *more: Element, **others: str) -> Element:
        file = element("file", href=path)
        return element("resource", file, *more, identifier=identifier, type=kind, **others)

    settings, settings_path = f"{name}_settings", f"{name}/assessment_meta.xml"
    needs_settings = element("dependency", identifierref=settings)
    application = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
    resources = element(
        "resources",
        resource(name, "imsqti_xmlv1p2", f"{name}/{name}.xml", needs_settings),
        resource(settings, application, settings_path, href=settings_path),
        *(resource(f"picture_{Path(p).stem}", "webcontent", p, href=p) for p in pictures),
    )
    return element(
        "manifest",
        element("metadata", element("schema", "IMS Content"), element("schemaversion", "1.1.3")),
        element("organizations"),
        resources,
        identifier=f"{name}_manifest",
        xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1",
    )


def _settings(quiz: Quiz, name: str) -> Element:
    settings = {
        "title": quiz.title,
        "quiz_type": "assignment",
        "points_possible": str(quiz.points),
        "allowed_attempts": "1",
        "shuffle_answers": "false",
        "hide_results": "always",  # or the first to finish could pass on the worked solutions
        "available": "false",
    }
    return element(
        "quiz",
        *(element(tag, value) for tag, value in settings.items()),
        identifier=name,
        xmlns="http://canvas.instructure.com/xsd/cccv1p0",
    )


def _group(pool: Pool, name: str) -> Element:
    points = element("selection_extension", element("points_per_item", str(pool.about.points)))
    pick_one = element("selection", element("selection_number", "1"), points)
    items = [_item(variant, name, number) for number, variant in enumerate(pool.variants, 1)]
    ordering = element("selection_ordering", pick_one)
    return element("section", ordering, *items, ident=name, title=pool.about.id)


def _material(html: str) -> Element:
    return element("material", element("mattext", html, texttype="text/html"))


def _condition(test: Element, feedback: str = "", scores: bool = False) -> Element:
    """A condition that scores is the last one to be tried."""
    condition = element("respcondition", element("conditionvar", test))
    condition.setAttribute("continue", "No" if scores else "Yes")
    if scores:
        condition.appendChild(element("setvar", "100", action="Set", varname="SCORE"))
    if feedback:
        condition.appendChild(
            element("displayfeedback", feedbacktype="Response", linkrefid=feedback)
        )
    return condition


def _is(comparison: str, value: str) -> Element:
    return element(comparison, value, respident=_RESPONSE)


def _typed_response(**attributes: str) -> Element:
    field = element("render_fib", element("response_label", ident="answer1"), **attributes)
    return element("response_str", field, ident=_RESPONSE, rcardinality="Single")


# A question's type, its field, its conditions, and its feedback by the name that Canvas knows.
_Parts = tuple[str, Element, list[Element], dict[str, str]]


def _number(variant: Variant) -> _Parts:
    assert variant.answer is not None
    if variant.places > MOST_PLACES:
        raise CourseError(
            f"{variant.about.id} asks for {variant.places} decimal places, "
            f"and Canvas takes {MOST_PLACES} at most."
        )
    low, high = (decimal(variant.answer + side * variant.tolerance) for side in (-1, 1))
    within = element("and", _is("vargte", low), _is("varlte", high))
    conditions = [
        _condition(element("or", _is("varequal", decimal(variant.answer)), within), scores=True)
    ]
    # Canvas gives full marks for every number that has a condition, whatever its score. So the
    # mistakes have none, and are listed to anyone whose answer is wrong.
    feedback = {}
    if variant.mistakes:
        conditions.append(_condition(element("other"), "general_incorrect_fb"))
        feedback["general_incorrect_fb"] = "".join(
            f"<p>Did you get {shown(each.value, variant.places)}? {content.mistake_html(each)}</p>"
            for each in variant.mistakes
        )
    return "numerical_question", _typed_response(fibtype="Decimal"), conditions, feedback


def _choice(variant: Variant) -> _Parts:
    choices = {str(number): each for number, each in enumerate(variant.choices, 1)}
    labels = [
        element("response_label", _material(f"<p>{inline_html(each.text)}</p>"), ident=number)
        for number, each in choices.items()
    ]
    field = element(
        "response_lid", element("render_choice", *labels), ident=_RESPONSE, rcardinality="Single"
    )
    # An option takes its score from the last condition that names it.
    conditions = [_condition(_is("varequal", number), f"{number}_fb") for number in choices]
    conditions += [_condition(_is("varequal", n), scores=True) for n in choices if choices[n].right]
    feedback = {f"{n}_fb": f"<p>{content.reason_html(each)}</p>" for n, each in choices.items()}
    return "multiple_choice_question", field, conditions, feedback


def _written(variant: Variant) -> _Parts:
    return "essay_question", _typed_response(), [], {}


_KINDS = {Kind.NUMBER: _number, Kind.CHOICE: _choice, Kind.WRITTEN: _written}


def _item(variant: Variant, group: str, number: int) -> Element:
    kind, field, conditions, feedback = _KINDS[variant.kind](variant)
    rubric = content.rubric_html(variant) if variant.rubric else ""
    feedback["general_fb"] = content.solution_html(variant) + rubric
    metadata = [
        element("qtimetadatafield", element("fieldlabel", label), element("fieldentry", entry))
        for label, entry in [
            ("question_type", kind),
            ("points_possible", str(variant.about.points)),
        ]
    ]
    score = element("decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
    always = _condition(element("other"), "general_fb")
    return element(
        "item",
        element("itemmetadata", element("qtimetadata", *metadata)),
        element("presentation", _material(content.question_html(variant, _PICTURES)), field),
        element("resprocessing", element("outcomes", score), always, *conditions),
        *(
            element("itemfeedback", element("flow_mat", _material(html)), ident=name)
            for name, html in feedback.items()
        ),
        ident=f"{group}_{number}",
        title=f"{variant.about.id}, variant {number}",
    )
