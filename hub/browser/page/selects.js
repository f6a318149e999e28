// Playwright's mouse does not reach the list of a native <select>, which is a window of its own.
// This has Chromium draw the list in the page.
{
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`
    select:not([multiple], [size]), ::picker(select) { appearance: base-select !important }
    :where(select) { align-items: center; white-space: nowrap }
  `);
  document.adoptedStyleSheets.push(sheet);
  globalThis.cuaDesk.onShadow = (root) => root.adoptedStyleSheets.push(sheet);
}
