// CSS and Web Animations, which stand still between actions. One that draws something is shown
// whole. One that is the life of something, such as a toast, takes its time.
{
  const desk = globalThis.cuaDesk;
  /** Up to this many milliseconds, an animation is only a way in or out. */
  const LONGEST_EXIT = 1000;
  /** The page may take the end of a longer one for the end of a life, so that comes in its time. */
  const LONGEST_DRAWING = 2000;
  /** At a rate of 0, one that has yet to begin would no longer be listed. */
  const STANDSTILL = 1e-6;
  /** For each that takes its time: how far it has come, when, and at what rate it would play. */
  const progress = new WeakMap();

  const endOf = (animation) => animation.effect?.getComputedTiming().endTime;

  function showsAt(animation, time) {
    const { target, pseudoElement } = animation.effect;
    if (!target) return false;
    animation.currentTime = time;
    const { opacity, visibility, display } = getComputedStyle(target, pseudoElement);
    const box = target.getBoundingClientRect();
    const size = (target instanceof SVGElement ? Math.max : Math.min)(box.width, box.height);
    const isDrawn = opacity > 0.05 && visibility === "visible" && display !== "none";
    return isDrawn && size >= 1 && desk.isOnScreen(box);
  }

  /** Returns whether it looks different now. */
  function play(animation, now) {
    const shown = animation.currentTime;
    const last = progress.get(animation) ?? { time: 0, at: now, rate: animation.playbackRate };
    const end = endOf(animation);
    const time = last.time + (last.isPaused ? 0 : (now - last.at) * last.rate);
    const almostOver = end - 0.01;
    const vanishes =
      time < end &&
      !showsAt(animation, almostOver) &&
      (showsAt(animation, time) || showsAt(animation, (time + end) / 2));
    if (time >= end || (!vanishes && end <= LONGEST_DRAWING)) return finish(animation);
    progress.set(animation, { time, at: now, rate: last.rate });
    // Under a Playwright agent, the page's animations would otherwise run on in real time.
    animation.playbackRate = STANDSTILL;
    animation.currentTime = vanishes ? time : almostOver;
    return Math.abs(animation.currentTime - shown) > 1;
  }

  function finish(animation) {
    if (progress.has(animation)) animation.playbackRate = progress.get(animation).rate;
    progress.delete(animation);
    animation.finish();
    return true;
  }

  /**
   * Bring them to `now`, which is null in real time. Returns whether any has moved.
   * One that never ends stays at its start.
   */
  desk.playAnimations = (now) => {
    const long = [];
    let moved = false;
    for (const animation of desk.roots().flatMap((root) => root.getAnimations())) {
      const last = progress.get(animation);
      const rate = last?.rate ?? animation.playbackRate;
      if (animation.playState === "paused" && last) last.isPaused = true;
      if (animation.playState !== "running" || !rate) continue;
      if (!Number.isFinite(endOf(animation))) continue;
      if (rate < 0 || endOf(animation) <= LONGEST_EXIT) moved = finish(animation);
      else long.push(animation);
    }
    for (const animation of long) {
      if (now !== null) moved = play(animation, now) || moved;
      else if (endOf(animation) <= LONGEST_DRAWING) moved = finish(animation);
    }
    return moved;
  };
}
