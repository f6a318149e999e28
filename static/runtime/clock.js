// A fixed clock: the page's time starts at a chosen moment and runs on, as apps make ids from it.

/** @param {number} nowMs What `Date.now()` is to be at this moment. */
export function fixClock(nowMs) {
  const realNow = Date.now;
  const shift = Math.round(nowMs) - realNow();
  replaceClock(() => realNow() + shift, performance.timeOrigin + shift);
}

/**
 * @param {() => number} now Takes the place of `Date.now`, wherever the page reads the date.
 * @param {number} timeOrigin
 */
export function replaceClock(now, timeOrigin) {
  const RealDate = Date;
  RealDate.now = now;
  replaceDate({
    apply: () => new RealDate(now()).toString(),
    construct: (target, args, kind) =>
      Reflect.construct(target, args.length ? args : [now()], kind),
  });
  Object.defineProperty(performance, "timeOrigin", { value: timeOrigin });

  const formats = Intl.DateTimeFormat.prototype;
  const realFormat = Object.getOwnPropertyDescriptor(formats, "format")?.get;
  const realParts = formats.formatToParts;
  Object.defineProperty(formats, "format", {
    get() {
      const format = realFormat?.call(this);
      return (date = now()) => format(date);
    },
  });
  formats.formatToParts = function (date = now()) {
    return realParts.call(this, date);
  };

  globalThis.File = new Proxy(File, {
    construct: (target, [bits, name, options], kind) => {
      const dated = { ...options, lastModified: options?.lastModified ?? now() };
      return Reflect.construct(target, [bits, name, dated], kind);
    },
  });
  fixTemporalClock(now);
}

/**
 * Wrap the constructor, so that `instanceof`, subclasses and the statics work as before.
 * @param {ProxyHandler<DateConstructor>} traps
 */
export function replaceDate(traps) {
  globalThis.Date = new Proxy(Date, traps);
  Date.prototype.constructor = Date;
}

/** @param {() => number} now */
function fixTemporalClock(now) {
  const temporal = Reflect.get(globalThis, "Temporal");
  if (!temporal) return;
  const instant = () => temporal.Instant.fromEpochMilliseconds(now());
  const zoned = (zone = temporal.Now.timeZoneId()) => instant().toZonedDateTimeISO(zone);
  Object.assign(temporal.Now, {
    instant,
    zonedDateTimeISO: zoned,
    plainDateTimeISO: (/** @type {string=} */ zone) => zoned(zone).toPlainDateTime(),
    plainDateISO: (/** @type {string=} */ zone) => zoned(zone).toPlainDate(),
    plainTimeISO: (/** @type {string=} */ zone) => zoned(zone).toPlainTime(),
  });
}
