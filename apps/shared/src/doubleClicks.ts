const CONTROL = 'button, a, label, input, textarea, li, [contenteditable="true"]';

/**
 * Makes a double click act once. Its second click was aimed at the screen as it stood before the
 * first, and may land on the next row's bin or on a dialog that has just opened. A control inside
 * `data-repeats`, such as a stepper, takes every click for as long as it stays under the pointer.
 */
export function guardDoubleClicks(): void {
  let aimedAt: Element | undefined;

  function guard(event: MouseEvent): void {
    if (!(event.target instanceof Element)) return;
    const control = event.target.closest(CONTROL) ?? event.target;
    if (event.detail < 2) {
      aimedAt = control;
    } else if (
      control !== aimedAt ||
      (event.type === "click" && !control.closest("[data-repeats]"))
    ) {
      event.preventDefault();
      event.stopPropagation();
    }
  }

  for (const type of ["mousedown", "click", "dblclick"] as const) {
    window.addEventListener(type, guard, true);
  }
}
