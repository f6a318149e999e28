// The characters that the page shows as boxes, because no font has them.
(() => {
  if (!globalThis.cuaDesk) return [];
  // Letters, digits and emoji. Private characters and rare symbols are icons, which a page can lack.
  const NEEDS_GLYPH = /(?![\0-\x7f]|\p{Default_Ignorable_Code_Point})[\p{L}\p{N}\p{Emoji}]/gu;
  const NO_CHARACTER = "\u{3FFFD}";
  const SIZE = 24;

  const desk = globalThis.cuaDesk;
  const hints = desk.all("[placeholder]").filter((field) => field.checkVisibility());
  const isBeyondAscii = (text) => /[^\0-\x7f]/.test(text);
  const shown = desk.texts(() => true, isBeyondAscii);
  const texts = [...shown, ...hints.map((each) => [each.placeholder ?? "", each])];
  const byFont = new Map();
  for (const [text, element] of texts) {
    const characters = text.match(NEEDS_GLYPH);
    if (!characters) continue;
    const { fontFamily } = getComputedStyle(element);
    if (!byFont.has(fontFamily)) byFont.set(fontFamily, new Set());
    for (const character of characters) byFont.get(fontFamily).add(character);
  }
  if (!byFont.size) return [];

  const pen = new OffscreenCanvas(2 * SIZE, 2 * SIZE).getContext("2d", {
    willReadFrequently: true,
  });
  const drawn = (character) => {
    pen.clearRect(0, 0, 2 * SIZE, 2 * SIZE);
    pen.fillText(character, 0, 1.5 * SIZE);
    return pen.getImageData(0, 0, 2 * SIZE, 2 * SIZE).data.join();
  };
  const missing = new Set();
  for (const [family, characters] of byFont) {
    pen.font = `${SIZE}px ${family}`;
    const { width } = pen.measureText(NO_CHARACTER);
    for (const character of characters) {
      if (pen.measureText(character).width === width && drawn(character) === drawn(NO_CHARACTER)) {
        missing.add(character);
      }
    }
  }
  return [...missing];
})();
