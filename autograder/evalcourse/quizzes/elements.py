"""XML written as nested calls, so that the code has the shape of the file."""

from xml.dom.minidom import CDATASection, Document, Element

_MAKER = Document()


def element(tag: str, /, *content: Element | CDATASection | str, **attributes: str) -> Element:
    made = _MAKER.createElement(tag)
    for name, value in attributes.items():
        made.setAttribute(name, value)
    for each in content:
        made.appendChild(_MAKER.createTextNode(each) if isinstance(each, str) else each)
    return made


def verbatim(html: str) -> CDATASection:
    return _MAKER.createCDATASection(html)


def document(root: Element) -> bytes:
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{root.toprettyxml("  ")}'.encode()
