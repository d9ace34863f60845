import matplotlib.pyplot as plt
from bs4 import BeautifulSoup

from nlpeval.plots import with_alt_text


def plot(alt):
    figure, axes = plt.subplots()
    axes.plot([0, 1], [1, 0], "o-")
    axes.set(xlabel="recall", ylabel="precision")
    return with_alt_text(figure, alt)


def test_a_plot_is_the_same_on_every_run_and_keeps_its_labels_as_text():
    assert plot("a line").svg == plot("a line").svg
    assert b">recall</text>" in plot("a line").svg


def test_a_plot_is_shown_once_with_its_alt_text():
    alt, open_before = 'Precision <b>falls</b> as "recall" rises.', plt.get_fignums()
    shown = plot(alt)
    assert BeautifulSoup(shown._repr_html_(), "html.parser").img["alt"] == repr(shown) == alt
    assert plt.get_fignums() == open_before
