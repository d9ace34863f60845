"""What a statement that did not run could have changed."""

import pytest

from nlpeval.notebook.statements import Flow, statements_in

GIVEN = """
import os
words, other = set(), []
def fill():
    words.add(1)
def replace():
    global words
    words = {1}
class Loader:
    def load(self):
        fill()
loader = Loader()
def answer(other):
    return other in words
"""


def changes_the_answer(lost, above=""):
    flow = Flow(statements_in(above + GIVEN) + statements_in(lost))
    changed = {name for each in statements_in(lost) for name in flow.changed_by(each)}
    return bool(changed & flow.behind(["answer", "*"]))


@pytest.mark.parametrize("above", ["", "len?\n", "%%time\n", "%%capture out\n", "!ls \\\n -l\n"])
@pytest.mark.parametrize(
    "lost",
    [
        "words = open('x').read()",
        "words.update(open('x'))",
        "words['a'] = 1",
        "read_into(words)",
        "fill()",
        "replace()",
        "loader.load()",
        "with open('x') as words: pass",
        "words = !cat x",
        "%time words = 1",
        "%run mine.py",
        "if IN_COLAB:\n    %run mine.py",
        "exec(open('mine.py').read())",
        "from mine import answer",
        "from mine import *",
        "words = (",
    ],
)
def test_it_could_have_changed_the_answer(lost, above):
    assert changes_the_answer(lost, above)


@pytest.mark.parametrize(
    "lost",
    [
        "from google.colab import drive",
        "drive.mount('/content/drive')",
        "other = input()",
        "os.chdir('/content')",
        "print(answer(1), len(words))",
        "[words for words in open('x')]",
        "%%writefile mine.py\nwords = 1",
        "%autosave 60",
    ],
)
def test_it_could_not(lost):
    assert not changes_the_answer(lost)
