import pytest

START = 1_772_960_400_000  # 2026-03-08T09:00:00Z
CLOCK = ("clock", "fixClock", START)

# Every reading and writing of local time, around each change of offset in three years.
OBSERVE = """zone => {
  const HOUR = 3600e3, seen = {};
  const offsets = new Intl.DateTimeFormat("en", { timeZone: zone, timeZoneName: "longOffset" });
  const offset = (time) => offsets.format(time).split(" ")[1];
  const times = [Date.UTC(2026, 0, 15, 3, 4, 5, 6), Date.UTC(2026, 6, 31, 23, 59, 59, 999)];
  for (const year of [2011, 2018, 2026])
    for (let time = Date.UTC(year, 0); time < Date.UTC(year + 1, 0); time += 24 * HOUR)
      if (offset(time) !== offset(time + 24 * HOUR))
        for (let step = -28; step < 76; step++) times.push(time + (step * HOUR) / 2);

  const fields = ["FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds"];
  for (const time of [...times, 0, -4e12, 4e12, NaN]) {
    const date = new Date(time), utc = fields.map((field) => date[`getUTC${field}`]());
    const iso = (date.toJSON() ?? "").slice(0, -1);
    seen[time] = [
      ...[...fields, "Day", "Year", "TimezoneOffset"].map((field) => date[`get${field}`]()),
      ...fields.map((field) => new Date(time)[`set${field}`](date[`get${field}`]() + 1)),
      new Date(time).setHours(2, 30), new Date(time).setHours(0, 0, 0, 0),
      new Date(time).setFullYear(2026, 2, 8), new Date(time).setYear(99),
      +new Date(...utc), +new Date(iso), Date.parse(iso.replace("T", " ")),
      date.toDateString(), date.toString().split(" (")[0],
    ].join("|");
  }
  for (const time of times.slice(0, 2)) {
    const date = new Date(time);
    seen[`text ${time}`] = [
      `${date}`, date.toTimeString(), date.toLocaleString(), date.toLocaleDateString("de"),
      date.toLocaleTimeString("en", { timeZoneName: "short" }),
      date.toLocaleString("en", { timeZone: "Asia/Tokyo" }),
      Intl.DateTimeFormat("en", Object.freeze({ timeStyle: "full" })).format(date),
      Date.parse(`${date}`), +new Date(date),
    ].join("|");
  }
  for (const text of [
    "2026", "2026-03", "2026-03-08", "2026-3-8", "2026-03-08T02:30", "2026-03-08T02:30Z",
    "2026-03-08T02:30:00.5+05:30", "2026-03-08 02:30 -0800", "2026/11/01 01:30", "3/8/2026",
    "March 8, 2026", "Mar 8 2026 2:30 PM", "Mar 8 2026 2:30 PM EST", "8 Oct 2026 10:00 (GMT)",
    "Sun, 08 Mar 2026 02:30:00 GMT", "Mar 8 2026 10:00 GMT+2", "03-08-2026", " 2026-03-08",
    "Mar 8 2026 2:30 PM +0100", "10:00 8 Aug 2026", "2026-03-08T24:00", "soon", "",
  ]) seen[`parse ${text}`] = `${Date.parse(text)}|${+new Date(text)}`;
  seen.zone = new Intl.DateTimeFormat().resolvedOptions().timeZone;
  seen.now = Date().split("GMT")[1];
  return seen;
}"""


@pytest.mark.parametrize(
    "zone",
    [
        "UTC",
        "Asia/Shanghai",
        "America/New_York",
        "America/Sao_Paulo",  # Skipped midnight until 2018.
        "Australia/Lord_Howe",  # Changes by half an hour.
        "Pacific/Apia",  # Skipped a whole day in 2011.
    ],
)
def test_a_fixed_timezone_agrees_with_the_browsers_own(plain_page, zone):
    expected = plain_page(timezone_id=zone).evaluate(OBSERVE, zone)
    page = plain_page(("timezone", "fixTimezone", zone), timezone_id="Europe/London")
    seen = page.evaluate(OBSERVE, zone)
    assert {key: (seen[key], value) for key, value in expected.items() if seen[key] != value} == {}


def test_a_browser_that_has_the_timezone_keeps_its_own_dates(plain_page):
    page = plain_page(("timezone", "fixTimezone", "Asia/Tokyo"), timezone_id="Asia/Tokyo")
    assert page.evaluate("new Date(0).getHours()") == 9
    if page.evaluate("'Temporal' in globalThis"):
        assert "[native code]" in page.evaluate("`${Date.prototype.getHours}`")


def test_a_fixed_clock_starts_where_told_and_runs_on(plain_page):
    page = plain_page(CLOCK)
    readings = page.evaluate(
        """[Date.now(), +new Date(), +new (new Date().constructor)(), Date.parse(Date()),
            performance.timeOrigin + performance.now(), new File([], "a").lastModified]"""
    )
    assert all(abs(reading - START) < 120_000 for reading in readings), readings
    page.wait_for_function("first => Date.now() > first", arg=readings[0])


def test_today_follows_the_fixed_clock_and_timezone_together(plain_page):
    page = plain_page(CLOCK, ("timezone", "fixTimezone", "Pacific/Honolulu"))
    assert page.evaluate(
        """[new Date().getDate(), Date().slice(0, 18), new Intl.DateTimeFormat("en-US").format(),
            new Intl.DateTimeFormat("en-US").formatToParts()[2].value]"""
    ) == [7, "Sat Mar 07 2026 23", "3/7/2026", "7"]
    if page.evaluate("'Temporal' in globalThis"):
        assert page.evaluate("`${Temporal.Now.plainDateISO()}`") == "2026-03-07"


def test_dates_stay_ordinary_objects(plain_page):
    page = plain_page(CLOCK, ("timezone", "fixTimezone", "Asia/Shanghai"))
    assert page.evaluate(
        """() => {
          class Day extends Date {}
          const day = new Day(2026, 0, 1);
          return [day instanceof Day, structuredClone(day) instanceof Date, JSON.stringify(day),
                  Date.name, new Date().constructor === Date, +new Date(null),
                  `${new Date(undefined)}`, Object.keys(Date.prototype).length];
        }"""
    ) == [True, True, '"2025-12-31T16:00:00.000Z"', "Date", True, 0, "Invalid Date", 0]
