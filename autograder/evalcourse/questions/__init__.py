"""What a course's question files are written with. It holds no content.

Each file in a course's autograder/questions/ belongs to one unit. `bank` reads those files,
`drawing` turns a question into variants, and `judging` marks a typed answer to a variant.
"""

from evalcourse.questions.markup import code, shown, table
from evalcourse.questions.variant import Criterion, Mistake, Picture, Variant
from evalcourse.questions.writing import (
    Change,
    Option,
    arithmetic,
    choice,
    judgement,
    number,
    require,
    what_happens,
    written,
)

__all__ = [
    "Change",
    "Criterion",
    "Mistake",
    "Option",
    "Picture",
    "Variant",
    "arithmetic",
    "choice",
    "code",
    "judgement",
    "number",
    "require",
    "shown",
    "table",
    "what_happens",
    "written",
]
