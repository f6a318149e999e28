"""The parts of Office files that show one title: those in templates/, with `{title}` filled in."""

import zipfile
from html import escape
from pathlib import Path


def document(title: str) -> dict[str, str]:
    return _parts("title.docx", title)


def workbook(title: str) -> dict[str, str]:
    return _parts("title.xlsx", title)


def presentation(title: str) -> dict[str, str]:
    return _parts("title.pptx", title)


def _parts(template: str, title: str) -> dict[str, str]:
    with zipfile.ZipFile(Path(__file__).with_name("templates") / template) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    return {name: text.replace("{title}", escape(title)) for name, text in parts.items()}
