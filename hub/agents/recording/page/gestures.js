// Turns a person's mouse and keys over a screenshot into the engine's actions.

// Milliseconds with no input, after which a gesture is over: a click is not the first of two.
const PAUSE = 350;
const HOVER = 600;
// A press that lasts this long is a hold: the button goes down, and the picture follows it.
const HOLD = 400;
// A press that moves no further than this, in pixels, is a click.
const SLIP = 4;
const BUTTONS = ["left", "middle", "right"];
const MODIFIERS = ["Alt", "Control", "Meta", "Shift"];
const PIXELS_BY_WHEEL_UNIT = [1, 40, 600];

// `stepsLeft` is Infinity where there is no limit. `typesElsewhere` is for the page's own fields.
export function watchGestures(page) {
  const { screen, keys, sendsHovers, stepsLeft, isBusy, typesElsewhere, send } = page;
  let pending = null;
  // Where the button went down, where it is `at` now, and whether the rollout's `isDown` too.
  let pressed = null;
  // Where the rollout's pointer was last sent.
  let pointer = null;
  let timer = 0;
  let hoverTimer = 0;
  let holdTimer = 0;

  // What was begun on one screen must not land on the next.
  function forget() {
    for (const each of [timer, hoverTimer, holdTimer]) clearTimeout(each);
    pending = pressed = pointer = null;
    holdTimer = 0;
    keys.value = "";
  }

  function deliver(action) {
    if ("x" in action) pointer = { x: action.to_x ?? action.x, y: action.to_y ?? action.y };
    send(action);
  }

  function flush() {
    clearTimeout(timer);
    clearTimeout(hoverTimer);
    if (pending) deliver(pending);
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
    deliver(action);
  }

  const hasLeft = (at) => at.x !== pointer?.x || at.y !== pointer?.y;

  // A move and a press are steps of their own, as in every dialect. One step stays for the release.
  function follow() {
    flush();
    // Moves that queued up would show where the pointer was long ago.
    holdTimer = isBusy() ? setTimeout(follow, HOLD) : 0;
    if (holdTimer) return;
    const { from, at, button } = pressed;
    if (!pressed.isDown) {
      if (stepsLeft() < (hasLeft(from) ? 3 : 2)) return;
      if (hasLeft(from)) deliver({ type: "move", ...from });
      deliver({ type: "mouse_down", button, modifiers: from.modifiers });
      pressed.isDown = true;
    }
    if (hasLeft(at) && stepsLeft() > 1) deliver({ type: "move", ...at });
  }

  function release(to) {
    clearTimeout(holdTimer);
    holdTimer = 0;
    const { from, button, isDown } = pressed;
    pressed = null;
    if (isDown) {
      if (hasLeft(to) && stepsLeft() > 1) now({ type: "move", ...to });
      now({ type: "mouse_up", ...(hasLeft(to) ? to : { modifiers: to.modifiers }), button });
    } else if (button === "left" && !isNear(from, to)) {
      now({ type: "drag", ...from, to_x: to.x, to_y: to.y });
    } else {
      hold({ type: "click", ...from, button, clicks: 1 }, (click) => {
        const again = isNear(click, from) && click.button === button && click.clicks < 3;
        if (again) click.clicks += 1;
        return again;
      });
    }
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
    if (pressed || !BUTTONS[event.button] || !stepsLeft()) return;
    screen.setPointerCapture(event.pointerId);
    clearTimeout(hoverTimer);
    pressed = { from: place(event), at: place(event), button: BUTTONS[event.button] };
    holdTimer = setTimeout(follow, HOLD);
  });
  screen.addEventListener("pointerup", (event) => pressed && release(place(event)));
  screen.addEventListener("pointercancel", () => pressed && release(pressed.at));
  screen.addEventListener("pointermove", (event) => {
    clearTimeout(hoverTimer);
    if (pressed) {
      pressed.at = place(event);
      // Where steps are few, only a pause is worth one.
      if (holdTimer && stepsLeft() === Infinity) return;
      clearTimeout(holdTimer);
      holdTimer = setTimeout(follow, HOLD);
    } else if (sendsHovers()) {
      hoverTimer = setTimeout(() => now({ type: "move", ...place(event) }), HOVER);
    }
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
  addEventListener("keydown", (event) => {
    if (typesElsewhere(event)) return;
    keys.focus({ preventScroll: true });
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

  return { act: now, forget };
}

// The rollout's browser is on Linux, where Control does what Command does on a Mac.
function held(event) {
  const names = MODIFIERS.filter((name) => event.getModifierState(name));
  return [...new Set(names.map((name) => (name === "Meta" ? "Control" : name)))];
}

function isNear(one, other) {
  return Math.hypot(one.x - other.x, one.y - other.y) <= SLIP;
}
