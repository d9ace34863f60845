"""Pictures pasted into Markdown cells. JupyterLab attaches them; Colab writes them inline."""

import re
from typing import Any
from urllib.parse import unquote

_ADDRESS = r"data:image/(?:png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+"
INLINE = re.compile(rf"!\[([\w .,()-]{{0,200}})\]\(({_ADDRESS})\)")
_REFERENCE = re.compile(
    r"""!\[[^\]\n]{0,200}\]\(<?attachment:((?:[^()\n">]|\([^()\n]{0,20}\)){1,300})(?:"[^"\n]{0,200}")?>?\)"""
    r"""|<img\b[^>]{0,200}?src=["']attachment:([^"'\n]{1,300})["'][^>]{0,200}>"""
)
MISSING = "*(a picture that cannot be shown here)*"


def attached(cell: dict[str, Any]) -> dict[str, str]:
    """Each attachment's name and its data address. SVG is left out, as it can hold a script."""
    attachments, found = cell.get("attachments"), {}
    for name, forms in attachments.items() if isinstance(attachments, dict) else []:
        for kind, content in forms.items() if isinstance(forms, dict) else []:
            address = f"data:{kind};base64,{''.join(''.join(content).split())}"
            if re.fullmatch(_ADDRESS, address):
                found[name] = address
    return found


def taken_out(text: str, pictures: dict[str, str]) -> str:
    """The text with its inline pictures moved into `pictures`, so that it stays short."""

    def attach(address: re.Match[str]) -> str:
        name = f"inline-{len(pictures)}"
        pictures[name] = address[0]
        return f"attachment:{name}"

    return re.sub(_ADDRESS, attach, text)


def put_in(text: str, pictures: dict[str, str]) -> str:
    """The text with each attached picture inline, once, so that it needs nothing else."""
    shown = set()

    def inline(reference: re.Match[str]) -> str:
        name = (reference[1] or reference[2]).strip()
        address = pictures.get(name) or pictures.get(unquote(name))
        if not address:
            return MISSING
        if address in shown:
            return "*(the same picture again)*"
        shown.add(address)
        return f"![A pasted picture]({address})"

    return _REFERENCE.sub(inline, text) if "attachment:" in text else text
