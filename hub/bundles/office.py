"""The parts of minimal Office Open XML files (ECMA-376) that show one title."""

from html import escape

_SCHEMAS = "http://schemas.openxmlformats.org"
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_DRAWING = f'xmlns:a="{_SCHEMAS}/drawingml/2006/main"'
_SLIDES = f'xmlns="{_SCHEMAS}/presentationml/2006/main" xmlns:r="{_RELATIONS}" {_DRAWING}'
_SHEETS = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main" xmlns:r="{_RELATIONS}"'
_ACCENTS = [f"accent{number}" for number in range(1, 7)] + ["hlink", "folHlink"]

#: A part's content type, its XML, and its relations as {kind: target}, numbered from rId1.
_Part = tuple[str, str, dict[str, str]]


def document(title: str) -> dict[str, str]:
    body = (
        f'<w:document xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main"><w:body>'
        f"<w:p><w:r><w:t>{escape(title)}</w:t></w:r></w:p></w:body></w:document>"
    )
    return _package({"word/document.xml": ("wordprocessingml.document.main", body, {})})


def workbook(title: str) -> dict[str, str]:
    book = (
        f'<workbook {_SHEETS}><sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets>'
        "</workbook>"
    )
    sheet = (
        f'<worksheet {_SHEETS}><sheetData><row r="1"><c r="A1" t="inlineStr">'
        f"<is><t>{escape(title)}</t></is></c></row></sheetData></worksheet>"
    )
    return _package(
        {
            "xl/workbook.xml": ("spreadsheetml.sheet.main", book, {"worksheet": "sheet.xml"}),
            "xl/sheet.xml": ("spreadsheetml.worksheet", sheet, {}),
        }
    )


def presentation(title: str) -> dict[str, str]:
    deck = (
        f"<presentation {_SLIDES}>"
        '<sldMasterIdLst><sldMasterId id="2147483648" r:id="rId1"/></sldMasterIdLst>'
        '<sldIdLst><sldId id="256" r:id="rId2"/></sldIdLst>'
        '<sldSz cx="9144000" cy="6858000"/><notesSz cx="6858000" cy="9144000"/></presentation>'
    )
    colours = " ".join(f'{name}="{name}"' for name in _ACCENTS)
    master = (
        f"<sldMaster {_SLIDES}>{_shapes('')}"
        f'<clrMap bg1="lt1" tx1="dk1" bg2="lt2" tx2="dk2" {colours}/>'
        '<sldLayoutIdLst><sldLayoutId id="2147483649" r:id="rId1"/></sldLayoutIdLst></sldMaster>'
    )
    layout = f"<sldLayout {_SLIDES}>{_shapes('')}</sldLayout>"
    text_box = (
        '<sp><nvSpPr><cNvPr id="2" name="Title"/><cNvSpPr txBox="1"/><nvPr/></nvSpPr><spPr>'
        '<a:xfrm><a:off x="914400" y="2743200"/><a:ext cx="7315200" cy="914400"/></a:xfrm>'
        '<a:prstGeom prst="rect"/></spPr><txBody><a:bodyPr/><a:p><a:r><a:rPr sz="3600"/>'
        f"<a:t>{escape(title)}</a:t></a:r></a:p></txBody></sp>"
    )
    slide = f"<sld {_SLIDES}>{_shapes(text_box)}</sld>"
    to_master, to_layout = {"slideMaster": "master.xml"}, {"slideLayout": "layout.xml"}
    to_theme, to_slide = {"theme": "theme.xml"}, {"slide": "slide.xml"}
    return _package(
        {
            "ppt/presentation.xml": (
                "presentationml.presentation.main",
                deck,
                to_master | to_slide | to_theme,
            ),
            "ppt/master.xml": ("presentationml.slideMaster", master, to_layout | to_theme),
            "ppt/layout.xml": ("presentationml.slideLayout", layout, to_master),
            "ppt/slide.xml": ("presentationml.slide", slide, to_layout),
            "ppt/theme.xml": ("theme", _theme(), {}),
        }
    )


def _shapes(shapes: str) -> str:
    return (
        '<cSld><spTree><nvGrpSpPr><cNvPr id="1" name=""/><cNvGrpSpPr/><nvPr/></nvGrpSpPr>'
        f"<grpSpPr/>{shapes}</spTree></cSld>"
    )


def _theme() -> str:
    """A presentation must have one, with three entries in each list of styles."""
    palette = {"dk1": "000000", "lt1": "FFFFFF", "dk2": "444444", "lt2": "EEEEEE"}
    palette |= dict.fromkeys(_ACCENTS, "3366AA")
    colours = "".join(f'<a:{k}><a:srgbClr val="{rgb}"/></a:{k}>' for k, rgb in palette.items())
    font = '<a:latin typeface="Arial"/><a:ea typeface=""/><a:cs typeface=""/>'
    fills = '<a:solidFill><a:schemeClr val="phClr"/></a:solidFill>' * 3
    effects = "<a:effectStyle><a:effectLst/></a:effectStyle>" * 3
    return (
        f'<a:theme {_DRAWING} name="Plain"><a:themeElements>'
        f'<a:clrScheme name="Plain">{colours}</a:clrScheme><a:fontScheme name="Plain">'
        f"<a:majorFont>{font}</a:majorFont><a:minorFont>{font}</a:minorFont></a:fontScheme>"
        f'<a:fmtScheme name="Plain"><a:fillStyleLst>{fills}</a:fillStyleLst>'
        f"<a:lnStyleLst>{'<a:ln/>' * 3}</a:lnStyleLst>"
        f"<a:effectStyleLst>{effects}</a:effectStyleLst>"
        f"<a:bgFillStyleLst>{fills}</a:bgFillStyleLst></a:fmtScheme></a:themeElements></a:theme>"
    )


def _package(parts: dict[str, _Part]) -> dict[str, str]:
    """The first part is the main one."""
    types = "".join(
        f'<Override PartName="/{name}"'
        f' ContentType="application/vnd.openxmlformats-officedocument.{kind}+xml"/>'
        for name, (kind, _, _) in parts.items()
    )
    files = {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels"'
        f' ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{types}</Types>',
        "_rels/.rels": _relations({"officeDocument": next(iter(parts))}),
    }
    for name, (_, content, relations) in parts.items():
        files[name] = content
        if relations:
            files[name.replace("/", "/_rels/") + ".rels"] = _relations(relations)
    header = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
    return {name: header + content for name, content in files.items()}


def _relations(targets: dict[str, str]) -> str:
    entries = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATIONS}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(targets.items(), 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{entries}</Relationships>'
