// A clipboard for this window alone. Chromium has one for all its contexts, so none is read from it.
{
  const desk = globalThis.cuaDesk;
  /** The copy that is under way, or was last made: what it holds is known only after its event. */
  let copying = null;
  /** Text by media type. The engine keeps it the same in all the window's tabs. */
  desk.clipboard = {};
  /** How many more characters the rollout may paste. The engine keeps this too. */
  desk.pasteRoom = 0;

  const hold = (content) => {
    if (!Object.keys(content).length) return;
    desk.clipboard = content;
    desk.tell("clipboard", content);
  };
  const finishCopy = () => {
    if (copying) hold(copying.event.defaultPrevented ? copying.written : copying.selected);
    copying = null;
  };
  const selected = () => {
    const field = document.activeElement;
    if (field?.type === "password") return {};
    const selection = getSelection();
    const text = selection.toString();
    if (!text) return {};
    if (field?.matches("input, textarea")) return { "text/plain": text };
    const holder = document.implementation.createHTMLDocument().body;
    holder.append(selection.getRangeAt(0).cloneContents());
    return { "text/plain": text, "text/html": holder.innerHTML };
  };

  const afterEvent = new MessageChannel();
  afterEvent.port1.onmessage = finishCopy;
  const onCopy = (event) => {
    if (!event.isTrusted) return;
    finishCopy();
    copying = { event, selected: selected(), written: {} };
    afterEvent.port2.postMessage(null);
  };
  DataTransfer.prototype.setData = new Proxy(DataTransfer.prototype.setData, {
    apply(original, transfer, [type, value]) {
      if (transfer === copying?.event.clipboardData) {
        copying.written[/^text$/i.test(type) ? "text/plain" : type] = `${value}`;
      }
      return original.call(transfer, type, value);
    },
  });

  let isShiftDown = false;
  const onKey = (event) => (isShiftDown = event.shiftKey && (event.ctrlKey || event.metaKey));
  desk.paste = (target = document.activeElement) => {
    finishCopy();
    const { "text/plain": text = "", "text/html": html } = desk.clipboard;
    const isRich = html && !isShiftDown && document.activeElement.isContentEditable;
    const { length } = isRich ? html : text;
    const fits = length <= desk.pasteRoom;
    desk.tell("paste", length);
    if (!fits) return;
    const clipboardData = new DataTransfer();
    const content = isShiftDown ? { "text/plain": text } : desk.clipboard;
    for (const [type, value] of Object.entries(content)) clipboardData.setData(type, value);
    const how = { clipboardData, bubbles: true, cancelable: true, composed: true };
    if (!target.dispatchEvent(new ClipboardEvent("paste", how))) return;
    if (isRich) document.execCommand("insertHTML", false, html);
    else if (text) document.execCommand("insertText", false, text);
  };
  const onPaste = (event) => {
    if (!event.isTrusted) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    desk.paste(event.composedPath()[0]);
  };
  const listen = () => {
    addEventListener("copy", onCopy, true);
    addEventListener("cut", onCopy, true);
    addEventListener("paste", onPaste, true);
    addEventListener("keydown", onKey, true);
  };
  listen();
  // A document that is written anew, as by `document.write`, loses its listeners.
  new MutationObserver(listen).observe(document, { childList: true });

  // On plain http there is no such class, and the page runtime supplies one that copies as above.
  Object.assign(globalThis.Clipboard?.prototype ?? {}, {
    writeText: async (text) => hold({ "text/plain": `${text}` }),
    readText: async () => desk.clipboard["text/plain"] ?? "",
    read: async () =>
      Object.keys(desk.clipboard).length ? [new ClipboardItem(desk.clipboard)] : [],
    async write([item]) {
      const content = {};
      for (const type of item.types.filter((each) => each.startsWith("text/"))) {
        content[type] = await (await item.getType(type)).text();
      }
      hold(content);
    },
  });
}
