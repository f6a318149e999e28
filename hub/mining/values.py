"""What to type into a field, by what kind of field it is."""

import re
from datetime import date, timedelta
from random import Random

from hub.mining.view import Step

_FIRST = """Amber Birch Cedar Coral Delta Ember Fern Flint Hazel Indigo Jade Kelp Lunar Maple Nova
Oak Pearl Quartz Raven Sage Slate Tidal Umber Velvet Willow Zinc""".split()  # noqa: SIM905
_SECOND = """audit batch brief check demo draft drill intake launch memo notes pilot plan recap
review rota sample sprint survey sync trial update visit""".split()  # noqa: SIM905
_FIRST_DAY = date(2031, 1, 1)
_ENDS = re.compile(r"\b(ends?|to|until|due|target|return|out)\b|结束|截止", re.IGNORECASE)
#: The first whose pattern is in a field's type or label decides.
_FORMS = {
    "email": r"^email\b|e-?mail|\b(to|cc|bcc|recipients?)$|@\w+\.|邮箱",
    "phone": r"^tel\b|phone|mobile|手机|电话",
    "link": r"^url\b|\burl\b|website|https?:",
    "day": r"mm/dd(?!/)",
    "written date": r"\bdate\b|birthday|mm/dd",
    "zip": r"\bzip\b|postal",
    "number": r"^number\b|amount|price|quantity|\bqty\b|\brate\b|hours|budget|\b0\.00\b|金额",
}


def form_of(field: Step) -> str:
    """`words` for a field that takes any."""
    if field.type in ("date", "time", "datetime-local"):
        return field.type
    told = f"{field.type} {field.label}".lower()
    if re.fullmatch(r"[\d.,]+", field.held):
        return "number"
    return next((form for form, pattern in _FORMS.items() if re.search(pattern, told)), "words")


def value_for(field: Step, chance: Random) -> str:
    """As the field then holds it. An end comes after any start."""
    is_end = bool(_ENDS.search(field.label))
    first, second = chance.choice(_FIRST), chance.choice(_SECOND)
    day = _FIRST_DAY + timedelta(days=30 * is_end + chance.randrange(28))
    hour = f"{11 if is_end else 9:02}:{chance.choice((15, 30, 45))}"
    return {
        "email": f"{first.lower()}.{second}@example.com",
        "phone": f"555{chance.randrange(10**6, 10**7)}",
        "link": f"https://example.com/{first.lower()}",
        "zip": str(chance.randrange(10**4, 10**5)),
        "number": str(chance.randrange(12, 60)),
        "date": day.isoformat(),
        "day": f"{day:%m/%d}",
        "written date": f"{day:%m/%d/%Y}",
        "time": hour,
        "datetime-local": f"{day}T{hour}",
        "words": f"{first} {second}",
    }[form_of(field)]


def keys_for(field: Step) -> str:
    """What is typed to give the field its `text`. Dates and times are typed as en-US has them."""
    day, _, hour = field.text.rpartition("T") if field.type == "datetime-local" else ("", "", "")
    day = field.text if field.type == "date" else day
    hour = field.text if field.type == "time" else hour
    keys = [day[5:7] + day[8:] + day[:4]] if day else []
    if hour:
        number = int(hour[:2])
        keys.append(f"{(number - 1) % 12 + 1:02}{hour[3:]}{'P' if number >= 12 else 'A'}")
    return "\t".join(keys) or field.text
