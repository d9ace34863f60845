"""XML written as nested calls, so that the code has the shape of the file."""

from xml.etree.ElementTree import Element, indent, tostring


def element(tag: str, /, *content: Element | str, **attributes: str) -> Element:
    made = Element(tag, attributes)
    made.text = "".join(each for each in content if isinstance(each, str))
    made.extend([each for each in content if isinstance(each, Element)])
    return made


def document(root: Element) -> bytes:
    indent(root)
    return bytes(tostring(root, encoding="UTF-8", xml_declaration=True))
