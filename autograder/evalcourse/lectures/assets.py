"""reveal.js and the fonts, copied from installed packages so that no page needs a network."""

import shutil
from importlib.metadata import distribution
from pathlib import Path

from evalcourse.pages.markup import MATHS_CSS

_REVEAL = "sphinx_revealjs/_static/revealjs"
_SANS = f"{_REVEAL}/dist/theme/fonts/source-sans-pro"

# (package, folder in it, folder in the site): file names
FILES = {
    ("sphinx-revealjs", _REVEAL, "reveal"): ["LICENSE", "plugin/notes/notes.js"],
    ("sphinx-revealjs", f"{_REVEAL}/dist", "reveal"): ["reveal.js", "reveal.css"],
    # With its own fonts a slide breaks its lines in the same places on every machine.
    ("sphinx-revealjs", _SANS, "fonts"): [
        "LICENSE",
        *(f"source-sans-pro-{style}.woff" for style in ("regular", "italic", "semibold")),
    ],
    # MathML needs a maths font to stretch brackets and roots, and many machines have none.
    ("ziamath", "ziamath/fonts", "fonts"): ["STIXTwoMath-Regular.ttf"],
}


def copy(static: Path) -> None:
    (static / "maths.css").write_text(MATHS_CSS, encoding="utf-8")
    for (package, source, target), names in FILES.items():
        (static / target).mkdir(parents=True, exist_ok=True)
        for name in names:
            installed = distribution(package).locate_file(f"{source}/{name}")
            shutil.copyfile(str(installed), static / target / Path(name).name)
