"""Results as HTML that needs no script, since a saved notebook may run none."""

import json
import re
import tempfile
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from typing import Any

from ._native import Error
from ._program import call

PICTURED = 4


def _cell(value: Any) -> str:
    """With its dollar signs apart, or the notebook would set what is between them as a formula."""
    if isinstance(value, list):
        return " to ".join(map(_cell, value))
    text = "-" if value is None else f"{value:.4g}" if isinstance(value, float) else str(value)
    return escape(text).replace("$", "<span>$</span>")


def table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    lines = ["".join(f"<th>{_cell(name)}</th>" for name in header)]
    lines += ["".join(f"<td>{_cell(value)}</td>" for value in row) for row in rows]
    return f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"


def paragraph(text: str) -> str:
    return f"<p>{_cell(text)}</p>"


def _card(card: Any, data: Any) -> str:
    view: Any = next((score["view"] for score in card["scores"] if "view" in score), {"panels": []})
    images = "".join(f'<img width="160" src="{data["gallery"]["pictures"][place]}"> ' for place in view["panels"])
    lines = [f"<b>{_cell(card['key'])}</b> {_cell(card['editor'])}", _cell(card["instruction"])]
    for metric, score in zip(data["metrics"], card["scores"], strict=True):
        since = f" from {_cell(score['baseline'])}" if "baseline" in score else ""
        lines.append(
            f"{_cell(metric['name'])} <b>{_cell(score.get('value'))}</b>{since} {_cell(score.get('reason', ''))}"
        )
    cells = images or _cell(card.get("caveat")), "<br>".join(filter(None, lines))
    return "<tr>{}</tr>".format("".join(f'<td style="text-align: left">{cell}</td>' for cell in cells))


def pictures(*words: str) -> str:
    """The first cards of what `editgauge report` draws for these arguments."""
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "report.html")
        try:
            call("report", f"--out={page}", f"--pictures={PICTURED}", *words, quiet=True)
        except Error as fault:
            return paragraph(f"There are no pictures: {fault}")
        data = json.loads(re.findall('id="data">(.*?)</script>', page.read_text(encoding="utf-8"), re.DOTALL)[0])
    cards = "".join(_card(card, data) for card in data["gallery"]["cards"][:PICTURED])
    return paragraph("The pairs most worth a look: reference, edit, and what differs.") + f"<table>{cards}</table>"
