// Sends the mouse to the hub, and draws the views that come back. The rules are in ../logic.py.

const WIDTH = 1280;
const HEIGHT = 720;
const INK = "#1c2536";
const ACCENT = "#2f62d9";
/** A hand makes a stream of events, so its move ends when it has rested for this long. */
const REST_MILLISECONDS = 150;
const OUTCOMES = { solved: "Solved", failed: "Not solved", "out of turns": "Out of turns" };

/** @param {string} tag @param {object} attributes @param {(Node | string)[]} children */
function element(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** @param {number[]} at @param {Node[]} children */
const placed = (at, ...children) => element("g", { transform: `translate(${at})` }, ...children);

/** @param {number} width @param {number} height @param {object} look */
const box = (width, height, look) =>
  element("rect", { x: -width / 2, y: -height / 2, width, height, rx: 14, ...look });

/** @param {string} stroke @param {number} width */
const edge = (stroke, width) => ({ stroke, "stroke-width": width });

/** @param {{at: number[], size: number, corners: number[][]}} shape @param {object} look */
function polygon({ at, size, corners }, look) {
  const points = corners.flat().map((part) => part * size);
  return placed(at, element("polygon", { points, ...look }));
}

/** @param {{at: [number, number], label: string}} hovered @param {number} size */
function tooltip({ at: [x, y], label }, size) {
  const width = 13 * label.length + 28;
  const middle = Math.min(Math.max(x, width / 2), WIDTH - width / 2);
  const text = element("text", { fill: "white" }, label);
  return placed([middle, y - size / 2 - 26], box(width, 38, { fill: INK }), text);
}

/** @type {Record<string, (view: any) => Node[]>} */
const SCENES = {
  drag: ({ piece, outlines }) => [
    ...outlines.map((/** @type {any} */ each) =>
      polygon(each, { fill: "#e3e7ee", ...edge("#6b7689", 4) }),
    ),
    polygon(piece, { fill: piece.colour, ...edge(INK, piece.held ? 7 : 2) }),
  ],
  ten_choice: ({ icons, size, hovered }) => [
    ...icons.map((/** @type {number[]} */ at) =>
      placed(
        at,
        box(size, size, { fill: `${at}` === `${hovered?.at}` ? "#e2762b" : ACCENT }),
        element("path", { d: "M-25-17h50v36h-50zl25 20 25-20", fill: "none", ...edge("white", 4) }),
      ),
    ),
    ...(hovered ? [tooltip(hovered, size)] : []),
  ],
  rotation({ picture, at: [x, y], size: [width, height], slider }) {
    const [left, level] = slider.at;
    const thumb = { r: slider.thumb_size / 2, fill: slider.held ? "#e2762b" : ACCENT };
    return [
      element("image", { href: picture, x, y, width, height, decoding: "sync" }),
      placed(
        [left + slider.width / 2, level],
        box(slider.width + 24, 48, { fill: "white", ...edge("#c5ccd8", 1) }),
        box(slider.width, 12, { fill: "#c5ccd8", rx: 6 }),
      ),
      placed([slider.thumb_x, level], element("circle", thumb)),
    ];
  },
};

/** @param {any} view */
function draw(view) {
  const outcome = Reflect.get(OUTCOMES, view.outcome);
  const arrow = { d: "M0 0v23l6-5 4 9 4-2-4-9h8z", fill: "white", ...edge("black", 1.5) };
  const halo = { ...edge("#f4f6fa", 6), "paint-order": "stroke" };
  const scene = SCENES[view.family]?.(view) ?? [];
  document
    .querySelector("svg")
    ?.replaceChildren(
      ...scene,
      element("text", { x: WIDTH / 2, y: 28, fill: INK, ...halo }, outcome ?? view.instruction),
      placed(view.pointer, element("path", arrow)),
    );
}

const hub = Reflect.get(globalThis, "cuaHub");
/** The engine sets this: its pointer jumps, so that each event is a whole move. */
const movesAreJumps = Reflect.get(globalThis, "cuaPointerJumps");
/** @type {number[] | null} */
let unsentMove = null;
let restTimer = 0;
let hasMoved = false;

function sendMove() {
  clearTimeout(restTimer);
  if (unsentMove) hub.act(unsentMove).then(draw);
  unsentMove = null;
}

addEventListener("mousemove", ({ clientX: x, clientY: y }) => {
  // Some loads in a headless Chromium report its own idle pointer, which is in the corner.
  hasMoved ||= movesAreJumps || x !== 0 || y !== 0;
  if (!hasMoved) return;
  clearTimeout(restTimer);
  unsentMove = [Math.min(Math.max(x, 0), WIDTH - 1), Math.min(Math.max(y, 0), HEIGHT - 1)];
  if (movesAreJumps) sendMove();
  else restTimer = setTimeout(sendMove, REST_MILLISECONDS);
});

/** @param {"press" | "release"} input */
const sendButton = (input) => (/** @type {MouseEvent} */ event) => {
  if (event.button !== 0) return;
  sendMove();
  hub.act(input).then(draw);
};
addEventListener("mousedown", sendButton("press"));
addEventListener("mouseup", sendButton("release"));
addEventListener("contextmenu", (event) => event.preventDefault());

hub.view().then(draw);
