// A hash of what the page is made of, but for its episode in addresses that are not shown.
// It is null if the page has parts whose looks its markup does not tell.
(() => {
  const desk = globalThis.cuaDesk;
  if (!desk || desk.roots().length > 1) return null;
  if (document.querySelector("canvas, video, iframe, object, embed")) return null;
  const unshown = /( (?:href|src|action|data-hub)="[^"<>]*\/_hub\/e\/)[\w-]+(?=[^<>]*>)/g;
  const values = desk.all("input, textarea, select").map((field) => field.value);
  const text = JSON.stringify(values) + document.documentElement.outerHTML.replace(unshown, "$1");
  let [one, other] = [1, 2];
  for (let at = 0; at < text.length; at++) {
    one = Math.imul(one ^ text.charCodeAt(at), 16777619);
    other = Math.imul((other >>> 15) + other + text.charCodeAt(at), 1597334677);
  }
  return `${text.length} ${one} ${other}`;
})();
