// Turns a person's mouse and keys over a screenshot into the engine's actions.

// Milliseconds with no input, after which a gesture is over: a click is not the first of two.
const PAUSE = 350;
const HOVER = 600;
// A press that moves no further than this, in pixels, is a click.
const SLIP = 4;
const BUTTONS = ["left", "middle", "right"];
const MODIFIERS = ["Alt", "Control", "Meta", "Shift"];
const PIXELS_BY_WHEEL_UNIT = [1, 40, 600];

export function watchGestures({ screen, keys, sendsHovers, send }) {
  let pending = null;
  let pressed = null;
  let timer = 0;
  let hoverTimer = 0;

  function flush() {
    clearTimeout(timer);
    clearTimeout(hoverTimer);
    if (pending) send(pending);
    pending = null;
  }

  // `extend` adds to the action that is held back, and says whether it could.
  function hold(action, extend) {
    if (!(pending?.type === action.type && extend(pending))) {
      flush();
      pending = action;
    }
    clearTimeout(timer);
    timer = setTimeout(flush, PAUSE);
  }

  function now(action) {
    flush();
    send(action);
  }

  function place(event) {
    const box = screen.getBoundingClientRect();
    const scaled = (offset, shown, real) =>
      Math.max(0, Math.min(real - 1, Math.floor((offset * real) / shown)));
    return {
      x: scaled(event.clientX - box.left, box.width, screen.naturalWidth),
      y: scaled(event.clientY - box.top, box.height, screen.naturalHeight),
      modifiers: held(event),
    };
  }

  function type(text) {
    hold({ type: "type", text }, (typing) => {
      typing.text += text;
      return true;
    });
  }

  screen.addEventListener("contextmenu", (event) => event.preventDefault());
  screen.addEventListener("mousedown", (event) => event.preventDefault());
  screen.addEventListener("pointerdown", (event) => {
    keys.focus({ preventScroll: true });
    screen.setPointerCapture(event.pointerId);
    clearTimeout(hoverTimer);
    pressed = BUTTONS[event.button] && { ...place(event), button: BUTTONS[event.button] };
  });
  screen.addEventListener("pointerup", (event) => {
    if (!pressed) return;
    const [{ button, ...from }, to] = [pressed, place(event)];
    pressed = null;
    if (button === "left" && !isNear(from, to)) {
      now({ type: "drag", ...from, to_x: to.x, to_y: to.y });
      return;
    }
    hold({ type: "click", ...from, button, clicks: 1 }, (click) => {
      const again = isNear(click, from) && click.button === button && click.clicks < 3;
      if (again) click.clicks += 1;
      return again;
    });
  });
  screen.addEventListener("pointermove", (event) => {
    clearTimeout(hoverTimer);
    if (pressed || !sendsHovers()) return;
    hoverTimer = setTimeout(() => now({ type: "move", ...place(event) }), HOVER);
  });
  screen.addEventListener("pointerleave", () => clearTimeout(hoverTimer));
  screen.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const unit = PIXELS_BY_WHEEL_UNIT[event.deltaMode];
      const turn = { ...place(event), dx: event.deltaX * unit, dy: event.deltaY * unit };
      hold({ type: "scroll", ...turn }, (scroll) => {
        if (!isNear(scroll, turn)) return false;
        scroll.dx += turn.dx;
        scroll.dy += turn.dy;
        return true;
      });
    },
    { passive: false },
  );

  // Text comes by `input`, so that accents and input methods work. Other keys come by `keydown`.
  keys.addEventListener("keydown", (event) => {
    const { key } = event;
    const chord = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
    const isText = [...key].length === 1 && !chord;
    const passes = ["Dead", "Process", "Unidentified", "AltGraph", "CapsLock", ...MODIFIERS];
    if (isText || event.isComposing || passes.includes(key)) return;
    event.preventDefault();
    now({ type: "key", text: [...held(event), key === " " ? "Space" : key].join("+") });
  });
  const takeText = (event) => {
    if (event.isComposing || !keys.value) return;
    type(keys.value);
    keys.value = "";
  };
  keys.addEventListener("input", takeText);
  keys.addEventListener("compositionend", takeText);

  return now;
}

// The rollout's browser is on Linux, where Control does what Command does on a Mac.
function held(event) {
  const names = MODIFIERS.filter((name) => event.getModifierState(name));
  return [...new Set(names.map((name) => (name === "Meta" ? "Control" : name)))];
}

function isNear(one, other) {
  return Math.hypot(one.x - other.x, one.y - other.y) <= SLIP;
}
