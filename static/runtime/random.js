// Seeded chance: the same text gives the same Math.random() and the same crypto ids.

/** @param {string} text The seed. Give each page load its own, or ids repeat after a reload. */
export function seedRandom(text) {
  const next = randomWords(text);
  Math.random = () => ((next() >>> 5) * 2 ** 26 + (next() >>> 6)) / 2 ** 53;

  // A stream of its own, so that an animation that draws on Math.random() does not shift the ids.
  const nextForCrypto = randomWords(`crypto ${text}`);
  Crypto.prototype.getRandomValues = new Proxy(Crypto.prototype.getRandomValues, {
    apply(target, self, args) {
      // The browser's own call refuses what it should, with its own errors.
      const array = Reflect.apply(target, self, args);
      const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
      bytes.set(bytes.map(nextForCrypto));
      return array;
    },
  });
  Crypto.prototype.randomUUID = uuidFromRandomValues;
}

/** @type {Crypto["randomUUID"]} */
export const uuidFromRandomValues = () => {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  bytes[6] = 0x40 | (Number(bytes[6]) & 0x0f);
  bytes[8] = 0x80 | (Number(bytes[8]) & 0x3f);
  const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20)}`;
};

/**
 * The sfc32 generator of 32-bit words, with the text stirred into its state.
 * @param {string} text
 */
function randomWords(text) {
  let [a, b, c, count] = [0x9e3779b9, 0x243f6a88, 0xb7e15162, 1];
  const next = () => {
    const word = (a + b + count) | 0;
    count = (count + 1) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + word) | 0;
    return word >>> 0;
  };
  for (let at = 0; at < text.length; at++) {
    a ^= text.charCodeAt(at);
    // Twelve rounds spread one changed bit over the whole state.
    for (let round = 0; round < 12; round++) next();
  }
  return next;
}
