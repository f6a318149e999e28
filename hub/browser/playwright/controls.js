// Chooses what to click or type into next: the control most likely to change the app's state.
(() => {
  const CONTROLS =
    "a[href], button, input, select, summary, textarea, [contenteditable], [role=button], " +
    "[role=checkbox], [role=menuitem], [role=option], [role=switch], [role=tab]";
  const NEVER =
    /log ?out|sign ?out|\breset\b|download|export|print|upload|import|inspector|debug|退出|重置/;
  const RETREATS = /cancel|close|\bback\b|dismiss|discard|lucide x\b|^[×✕]|取消|关闭|返回/;
  const LOOKS = /search|filter|sort|help|select all|搜索/;
  const FLIPS =
    /\b(star|like|favou?rite|heart|bookmark|follow|upvote|vote|pin|thumbs|toggle|switch|watchlist|to cart|mark|acknowledge|approve|resolve|archive)\b|赞|收藏|关注|已读/;
  const SUBMITS =
    /\b(save|submit|send|create|add|post|apply|confirm|done|ok|update|publish|continue|next|delete|yes)\b|保存|确定|确认|发送|提交|发布/;
  const CREATES = /\b(new|create|add|compose|plus|write|blank|reply)\b|新建|添加|创建|新增/;
  const EDITS = /\b(edit|rename|settings?|preferences|notifications?|bell|profile)\b|设置|编辑/;
  const KEYS = { number: "7", date: "01152030", time: "1030A", tel: "5550100123" };

  let seen = new WeakSet();
  const used = new WeakSet();

  function kindOf(element) {
    if (element.matches("select")) return "choose";
    if (element.matches("input[type=checkbox], input[type=radio]")) return "click";
    if (element.matches("input[type=button], input[type=submit]")) return "click";
    if (element.matches("input[type=file], input[type=color], input[type=range]")) return null;
    if (element.matches("input, textarea")) return element.readOnly ? null : "type";
    return element.isContentEditable ? "type" : "click";
  }

  function leadsAway(element) {
    const link = element.closest("a[href]");
    if (!link) return false;
    const url = URL.parse(link.href);
    const elsewhere = url?.origin !== location.origin || link.target === "_blank";
    return elsewhere || link.hasAttribute("download") || /\/go\/?(\?|$)/.test(link.href);
  }

  function describe(element, kind) {
    const named = ["aria-label", "title", "placeholder", "name"].map((a) =>
      element.getAttribute(a),
    );
    const own = kind === "click" ? element.textContent.trim().slice(0, 60) : "";
    // Marks differ from seed to seed, and counts from click to click.
    const name = (named.find(Boolean) ?? own).replace(/zq[0-9a-f]{4}/g, "").replace(/\s+/g, " ");
    const icon = own.length < 30 ? element.querySelector("svg")?.getAttribute("class") : "";
    const style = element.getAttribute("class") ?? "";
    const words = `${name} ${own.length < 30 ? own : ""} ${icon ?? ""} ${style}`;
    // Links that look alike still differ if they lead to different kinds of page.
    const route = element.pathname?.replace(/[^/]*\d[^/]*/g, "") ?? "";
    return {
      name: name || /lucide-([a-z-]+)/.exec(icon)?.[1] || element.localName,
      words: words.replace(/[-_]/g, " ").toLowerCase(),
      shape: `${element.localName} ${style} ${element.type ?? ""} ${route} ${own ? "" : (icon ?? "")}`,
      marked: /zq[0-9a-f]{4}/.test(element.textContent),
      short: own.length < 30,
    };
  }

  function promise(element, { kind, words, marked, short, fresh }, typed) {
    if (kind !== "click") {
      const empty = !(element.value ?? element.textContent);
      if (LOOKS.test(words) || element.type === "search") return 5;
      if (element.required && empty) return 110;
      if (kind === "choose") return fresh && empty ? 85 : 25;
      return (fresh ? 90 : 55) - (empty ? 0 : 10);
    }
    const link = element.matches("a[href]");
    if (short && RETREATS.test(words)) return 1;
    if (short && !link && typed && SUBMITS.test(words)) return fresh ? 105 : 65;
    if (short && !link && FLIPS.test(words)) return fresh ? 88 : 80;
    if (element.matches("[type=checkbox], [role=checkbox], [role=switch]")) {
      return element.closest("tr, [role=row]") ? 20 : 70;
    }
    if (short && LOOKS.test(words)) return 5;
    if (short && CREATES.test(words)) return fresh ? 75 : 60;
    if (short && !link && SUBMITS.test(words)) return fresh ? 70 : 35;
    if (short && EDITS.test(words)) return 50;
    return (marked ? 45 : link ? 35 : 25) + (fresh ? 15 : 0);
  }

  const tagsAbove = ({ parentElement: outer }) =>
    outer ? `${tagsAbove(outer)}/${outer.localName}` : "";

  /** A point at which a click reaches the element, scrolling to it if need be. */
  function aim(element) {
    for (const scroll of [false, true]) {
      if (scroll) element.scrollIntoView({ block: "center", behavior: "instant" });
      const { left, top, width, height } = element.getBoundingClientRect();
      const [x, y] = [left + width / 2, top + Math.min(height / 2, 40)];
      const hit = document.elementFromPoint(x, y);
      if (element.contains(hit) || hit?.closest("label")?.control === element) {
        return leadsAway(hit) ? null : { x, y };
      }
      if (hit) return null;
    }
    return null;
  }

  function controls() {
    const counts = new Map();
    const found = [];
    for (const element of document.body.querySelectorAll("*")) {
      // React gives `onclick` to each element that it handles clicks for.
      if (!element.onclick && !element.matches(CONTROLS)) continue;
      const kind = kindOf(element);
      if (!kind || element.disabled || !element.checkVisibility() || leadsAway(element)) continue;
      const about = describe(element, kind);
      if (about.short && NEVER.test(about.words)) continue;
      const label = `${element.localName} ${about.name.replace(/\d+/g, "")}`;
      counts.set(label, (counts.get(label) ?? 0) + 1);
      found.push({ element, kind, ...about, label, key: `${label} #${counts.get(label)}` });
    }
    return found;
  }

  /**
   * `tried` counts the uses of keys and shapes; `wanted` is a key to take if it is there.
   * With `browsing`, links and rows come first, to find a page that shows the data.
   * With `broad`, to find many kinds of change, each form is filled in though its fields are called
   * as another's are, and a row's button is not tried in every row.
   */
  function next({ tried, wanted, typed, moved, browsing, broad }) {
    const found = controls();
    // What the last step brought up, such as a menu or a form, is "fresh" until the page changes.
    if (moved) seen = new WeakSet(found.map(({ element }) => element));
    for (const control of found) {
      control.fresh = !seen.has(control.element);
      // In an app that is styled inline, only its place tells one kind of control from another.
      if (broad && control.kind === "click") control.shape += tagsAbove(control.element);
      const link = control.element.matches("a[href]");
      const base = browsing ? (link ? 60 : 30) : promise(control.element, control, typed);
      let again = base > 100 && typed ? 0 : (tried[control.key] ?? 0);
      let alike = base > 100 ? 0 : (tried[control.shape] ?? 0);
      const inForm = control.kind === "type" || (typed && SUBMITS.test(control.words));
      if (broad && inForm && !used.has(control.element)) [again, alike] = [again / 12, alike / 8];
      else if (broad && base <= 100) again = Math.max(again, (tried[control.label] ?? 0) / 2);
      // A broad search comes to every untried control before it repeats one.
      const sameness = broad && !inForm ? Math.min((base * alike) / 6, base + alike) : 12 * alike;
      control.score = control.key === wanted ? 1000 : base - 100 * again - sameness;
    }
    for (const control of found.sort((a, b) => b.score - a.score)) {
      const { element, kind, key, label, shape, name, score } = control;
      const isBackdrop =
        element.offsetWidth * element.offsetHeight > (innerWidth * innerHeight) / 2;
      const point = broad && kind === "click" && isBackdrop ? null : aim(element);
      if (!point) continue;
      const text = element.type === "email" || /e ?mail|^to\b/.test(control.words);
      const keys = KEYS[element.type] ?? (text ? "check@example.com" : null);
      used.add(element);
      return { kind, key, label, shape, name, score, keys, ...point };
    }
    return null;
  }

  globalThis.cuaCheck.next = next;
})();
