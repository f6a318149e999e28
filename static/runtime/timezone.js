// A fixed timezone, for a browser that the hub did not launch and so cannot configure.

import { replaceDate } from "./clock.js";

const ZONE_DAY_MS = 86_400_000;
const ZONE_LAST_MS = 8.64e15;
const ZONE_FIELDS = ["FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds"];
const ZONE_ISO_DATE = /^([+-]\d{6}|\d{4})(-\d\d(-\d\d)?)?$/;
const ZONE_IN_TEXT = /\d(.*[^a-z])?(z|utc?|gmt|[ecmp][sd]t)(?![a-z])|:[\d.]+\s*([ap]m)?\s*[+-]\d/i;

/**
 * A wall time is what the zone's clocks show, counted in milliseconds as though it were UTC.
 * @typedef {object} Zone
 * @property {(time: number) => number} offset
 * @property {(time: number) => number} toWall
 * @property {(wall: number) => number} fromWall
 */

/** @param {string} name An IANA name, such as Asia/Shanghai. */
export function fixTimezone(name) {
  // The browser's own dates are faster. Unlike Intl, Temporal tells its zone at no cost.
  if (Reflect.get(globalThis, "Temporal")?.Now.timeZoneId() === name) return;
  const zone = zoneNamed(name);
  zoneDateFields(zone);
  zoneDateText(zone, name);
  zoneDateParsing(zone);
  zoneIntlDefaults(name);
}

/**
 * @param {string} timeZone
 * @returns {Zone}
 */
function zoneNamed(timeZone) {
  const { format } = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
  /** @param {number} time */
  const lookUp = (time) => {
    const text = format(Math.max(-ZONE_LAST_MS, Math.min(time, ZONE_LAST_MS)));
    const [, sign, hours, minutes, seconds] = /GMT([+-])(\d+):(\d+):?(\d*)/.exec(text) ?? [];
    if (!sign) return 0;
    const size = (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds)) * 1000;
    return sign === "-" ? -size : size;
  };

  // Intl is slow and calendars read thousands of dates, so only a day of change asks it each time.
  /** @type {Map<number, number>} */
  const midnights = new Map();
  /** @param {number} day */
  const atMidnight = (day) => {
    const found = midnights.get(day) ?? lookUp(day * ZONE_DAY_MS);
    midnights.set(day, found);
    return found;
  };
  /** @param {number} time */
  const offset = (time) => {
    if (Number.isNaN(time)) return time;
    const day = Math.floor(time / ZONE_DAY_MS);
    return atMidnight(day) === atMidnight(day + 1) ? atMidnight(day) : lookUp(time);
  };

  return {
    offset,
    toWall: (time) => time + offset(time),
    // ECMAScript reads a wall time that is skipped or repeated with the offset before the change.
    fromWall(wall) {
      const [before, after] = [offset(wall - ZONE_DAY_MS), offset(wall + ZONE_DAY_MS)];
      const isAfter = offset(wall - before) !== before && offset(wall - after) === after;
      return wall - (isAfter ? after : before);
    },
  };
}

/**
 * Each local getter and setter becomes its UTC twin, applied to the wall time.
 * @param {Zone} zone
 */
function zoneDateFields(zone) {
  /** @type {Record<string, any>} */
  const methods = Date.prototype;
  const { getTime, setTime } = Date.prototype;
  const RealDate = Date;
  /** @param {unknown} date */
  const wallOf = (date) => new RealDate(zone.toWall(getTime.call(date)));

  for (const field of [...ZONE_FIELDS, "Day"]) {
    const get = methods[`getUTC${field}`];
    methods[`get${field}`] = function () {
      return get.call(wallOf(this));
    };
  }
  for (const field of ZONE_FIELDS) {
    const set = methods[`setUTC${field}`];
    methods[`set${field}`] = function (/** @type {unknown[]} */ ...values) {
      return setTime.call(this, zone.fromWall(set.apply(wallOf(this), values)));
    };
  }
  methods.getYear = function () {
    return this.getFullYear() - 1900;
  };
  methods.setYear = function (/** @type {number} */ year) {
    return this.setFullYear(year >= 0 && year < 100 ? 1900 + Math.trunc(year) : year);
  };
  methods.getTimezoneOffset = function () {
    return (0 - zone.offset(getTime.call(this))) / 60_000; // A bare minus would give -0 in UTC.
  };
}

/**
 * @param {Zone} zone
 * @param {string} timeZone
 */
function zoneDateText(zone, timeZone) {
  const names = new Intl.DateTimeFormat(undefined, { timeZone, timeZoneName: "long" });
  /** @param {number} time */
  const wallWords = (time) => new Date(zone.toWall(time)).toUTCString().split(/,? /);
  /** @param {number} time */
  const dateText = (time) => {
    const [weekday, day, month, year] = wallWords(time);
    return `${weekday} ${month} ${day} ${year}`;
  };
  /** @param {number} time */
  const timeText = (time) => {
    const offset = zone.offset(time);
    const digits = new Date(Math.abs(offset)).toISOString().slice(11, 16).replace(":", "");
    const name = names.formatToParts(time).find((part) => part.type === "timeZoneName")?.value;
    return `${wallWords(time)[4]} GMT${offset < 0 ? "-" : "+"}${digits} (${name})`;
  };
  /** @param {(time: number) => string} write */
  const method = (write) =>
    /** @this {Date} */
    function () {
      return Number.isNaN(this.getTime()) ? "Invalid Date" : write(this.getTime());
    };

  Date.prototype.toDateString = method(dateText);
  Date.prototype.toTimeString = method(timeText);
  Date.prototype.toString = method((time) => `${dateText(time)} ${timeText(time)}`);
}

/** @param {Zone} zone */
function zoneDateParsing(zone) {
  const realParse = Date.parse;
  /** @param {unknown} value */
  const parse = (value) => {
    const text = `${value}`;
    const time = realParse(text);
    const bare = text.replace(/\([^)]*\)?/g, " ");
    if (Number.isNaN(time) || ZONE_ISO_DATE.test(text) || ZONE_IN_TEXT.test(bare)) return time;
    return zone.fromWall(realParse(/\dT\d/i.test(bare) ? `${bare}Z` : `${bare} UTC`));
  };
  /** @param {any[]} args */
  const inZone = (args) => {
    if (args.length > 1) return [zone.fromWall(Reflect.apply(Date.UTC, Date, args))];
    const isText = typeof args[0] === "string" || args[0] instanceof String;
    return isText || Array.isArray(args[0]) ? [parse(args[0])] : args;
  };

  Date.parse = parse;
  replaceDate({
    apply: () => new Date().toString(),
    construct: (target, args, kind) => Reflect.construct(target, inZone(args), kind),
  });
}

/** @param {string} timeZone */
function zoneIntlDefaults(timeZone) {
  /** @param {any[]} args The locales and the options. */
  const inZone = ([locales, options]) => [
    locales,
    options?.timeZone === undefined ? { __proto__: options ?? null, timeZone } : options,
  ];
  /** @type {ProxyHandler<any>} */
  const traps = {
    apply: (target, self, args) => Reflect.apply(target, self, inZone(args)),
    construct: (target, args, kind) => Reflect.construct(target, inZone(args), kind),
  };
  Intl.DateTimeFormat = new Proxy(Intl.DateTimeFormat, traps);
  Intl.DateTimeFormat.prototype.constructor = Intl.DateTimeFormat;
  Date.prototype.toLocaleString = new Proxy(Date.prototype.toLocaleString, traps);
  Date.prototype.toLocaleDateString = new Proxy(Date.prototype.toLocaleDateString, traps);
  Date.prototype.toLocaleTimeString = new Proxy(Date.prototype.toLocaleTimeString, traps);

  const now = Reflect.get(globalThis, "Temporal")?.Now;
  if (!now) return;
  now.timeZoneId = () => timeZone;
  for (const name of ["zonedDateTimeISO", "plainDateTimeISO", "plainDateISO", "plainTimeISO"]) {
    const read = now[name];
    now[name] = (zone = timeZone) => read(zone);
  }
}
