import io
import json
import wave
import zipfile
from xml.etree import ElementTree

import docx
import openpyxl
import pptx
import pypdf
import pytest
from PIL import Image

from hub.bundles.placeholders import placeholder
from hub.catalog import load_catalog

TITLES = {
    "pdf": lambda file: pypdf.PdfReader(file, strict=True).pages[0].extract_text(),
    "docx": lambda file: docx.Document(file).paragraphs[0].text,
    "xlsx": lambda file: openpyxl.load_workbook(file).active["A1"].value,
    "pptx": lambda file: pptx.Presentation(file).slides[0].shapes[0].text_frame.text,
    "json": lambda file: json.load(file)["title"],
    "zip": lambda file: zipfile.ZipFile(file).read("README.txt").decode().strip(),
    "fig": lambda file: json.loads(zipfile.ZipFile(file).read("meta.json"))["title"],
    "txt": lambda file: file.read().decode().strip(),
}
IMAGES = {"png": "PNG", "jpg": "JPEG", "JPEG": "JPEG", "gif": "GIF", "webp": "WEBP", "ico": "ICO"}


@pytest.mark.parametrize("suffix", TITLES)
def test_a_document_opens_in_its_usual_library_and_shows_its_name(suffix):
    file = io.BytesIO(placeholder(f"R&D_<café>_(Q4).{suffix}"))
    assert TITLES[suffix](file) == "R&D <café> (Q4)"


@pytest.mark.parametrize("suffix", IMAGES)
def test_an_image_has_the_format_that_its_name_says(suffix):
    with Image.open(io.BytesIO(placeholder(f"团队.{suffix}"))) as image:
        image.load()
        assert image.format == IMAGES[suffix]


def test_a_drawing_and_a_sound_are_valid():
    assert ElementTree.fromstring(placeholder("a.svg")).get("width") == "640"
    with wave.open(io.BytesIO(placeholder("a.wav"))) as sound:
        assert sound.getnframes() == sound.getframerate()


def test_every_default_file_in_the_catalog_is_of_a_tested_type():
    names = [name for app in load_catalog().values() for name in app.default_files]
    assert names
    assert {name.rpartition(".")[2] for name in names} <= {*TITLES, *IMAGES}


def test_an_archive_does_not_carry_the_time_at_which_it_was_made():
    with zipfile.ZipFile(io.BytesIO(placeholder("a.docx"))) as archive:
        assert {entry.date_time[0] for entry in archive.infolist()} == {1980}
