"""Show what a student's function makes of the real data, in the notebook and in their feedback."""

import os
import sys
from copy import deepcopy
from typing import Any

from nlpeval.checks.judging.plain import drawing_in, plain
from nlpeval.checks.judging.steps import stoppable
from nlpeval.checks.plots import Plot
from nlpeval.checks.plots.figures import nothing_shown, picture_of

PATIENCE = 20  # seconds, as the real data is larger than a check's cases


def preview(name: str, *arguments: Any) -> None:
    """Call your function on these arguments, and show the table or the figure that it returns."""
    from IPython import get_ipython
    from IPython.display import display

    shell: Any = get_ipython()
    if not (shell and shell.display_formatter.active_types):
        return  # a script, or the grader's hidden run: nobody is looking
    function = sys._getframe(1).f_globals.get(name)
    bundle = None
    try:
        with nothing_shown():
            if not callable(function):
                raise NotImplementedError
            if "NBGRADER_EXECUTION" not in os.environ:  # a grader has a limit of its own
                function = stoppable(function, PATIENCE)
            value = function(*deepcopy(arguments))
            pyplot = sys.modules.get("matplotlib.pyplot")
            only_shown = value is None and pyplot and pyplot.get_fignums()
            if (drawing := drawing_in(pyplot if only_shown else value)) is not None:
                plot = plain(drawing)
                shows = "; ".join(plot.lines()) if isinstance(plot, Plot) else f"a {plot.kind}"
                bundle = picture_of(drawing, f"The figure from {name}, which shows {shows}.")
    except NotImplementedError:
        print(f"Your result will appear here once {name} is written.")
    except Exception as error:  # Run All must reach the checks, which say more
        print(f"{name} raised {type(error).__name__} ({error}). Run the checks below.")
    else:
        if bundle:
            display(bundle, raw=True)
        if value is None:
            said = "drew this, but returned nothing" if bundle else "returned nothing to show"
            print(f"{name} {said}.")
        elif not bundle:
            display(value)
