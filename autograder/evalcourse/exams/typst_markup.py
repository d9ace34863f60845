"""A question's Markdown as Typst that a person can edit. Text in the one is text in the other."""

import re
from functools import cache

from markdown_it.tree import SyntaxTreeNode

from evalcourse.errors import CourseError
from evalcourse.questions.markup import tree, unsupported

# Signs that are markup anywhere. Then those that are markup at the start of a line, or that would
# carry on a function call before them.
_MARKUP = re.compile(r"[\\#$*_`\[\]<>@~/]|-(?=[-?])")
_OPENING = re.compile(r"^(\s*\d+(?=\.(?!\d))|\s*)([-+=(;.])")
_NUMBER = re.compile(r"[-+−]?[\d,]*\.?\d+ ?%?")


def quoted(text: str) -> str:
    """A Typst string, in which nothing is markup."""
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text).replace("\n", r"\n") + '"'


def escaped(text: str) -> str:
    one_line = re.sub(r"[\t\n\v\f\r\x85\u2028\u2029]", " ", text)
    return _OPENING.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", one_line))


def _alignment(column: tuple[SyntaxTreeNode, ...]) -> str:
    texts = [cell.children[0].content.strip("*") for cell in column[1:]]
    return "right" if all(_NUMBER.fullmatch(text) for text in texts if text) else "left"


def _table(table: SyntaxTreeNode) -> str:
    rows = [row.children for part in table.children for row in part.children]
    alignments = map(_alignment, zip(*rows, strict=True))
    lines = [f"  ({' '.join(f'[{_inside(cell)}],' for cell in row)})," for row in rows]
    return "\n".join([f"#data-table(\n  ({', '.join(alignments)},),", *lines, ")"])


def _inside(node: SyntaxTreeNode) -> str:
    between = "\n\n" if node.type in ("root", "list_item") else ""
    return between.join(map(_converted, node.children))


def _converted(node: SyntaxTreeNode) -> str:
    match node.type:
        case "text":
            return escaped(node.content)
        case "softbreak":
            return " "
        case "em":
            return f"#emph[{_inside(node)}]"
        case "strong":
            return f"#strong[{_inside(node)}]"
        case "code_inline":
            return f"#raw({quoted(node.content)})"
        case "fence":
            return f"#raw(block: true, {quoted(node.content.rstrip())})"
        case "bullet_list":
            return "#list(\n" + "".join(f"  [{_inside(item)}],\n" for item in node.children) + ")"
        case "table":
            return _table(node)
    return _inside(node)


@cache
def blocks(markdown: str) -> str:
    if kinds := unsupported(markdown) - {"softbreak"}:
        raise CourseError(f"A paper cannot show this Markdown: {', '.join(sorted(kinds))}.")
    return _inside(tree(markdown))


def inline(markdown: str) -> str:
    """One line, such as a choice, in which a leading `-` or `1.` starts no list."""
    # A word in front keeps Markdown from reading the line's start as a block's.
    line = blocks(f"x {markdown}".replace("\n", " ")).removeprefix("x").strip()
    return _OPENING.sub(r"\1\\\2", line)
