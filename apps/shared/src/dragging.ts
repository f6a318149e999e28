// What the apps' uses of dnd-kit have in common.
import {
  type DragEndEvent,
  PointerSensor,
  type PointerSensorProps,
  useSensor,
} from "@dnd-kit/core";
import { flushSync } from "react-dom";

/** By default, the outer fifth of a list scrolls away from under a drop. */
export const EDGE_SCROLL = { threshold: { x: 0.02, y: 0.02 } };

// A shorter move is a click.
const ACTIVATION = { activationConstraint: { distance: 6 } };

/**
 * An agent's pointer jumps: it presses, moves once and lets go, with no time between. PointerSensor
 * would spend that move on starting the drag, and drop the piece where it was last drawn.
 */
class JumpSensor extends PointerSensor {
  constructor(props: PointerSensorProps) {
    const onMove: typeof props.onMove = (to) => flushSync(() => props.onMove(to));
    super({
      ...props,
      onMove,
      onStart(from) {
        flushSync(() => props.onStart(from));
        // The move that starts the drag is still on its way up to the window.
        const follow = ({ clientX: x, clientY: y }: PointerEvent) => onMove({ x, y });
        window.addEventListener("pointermove", follow, { once: true });
      },
    });
  }
}

export const usePointerDrag = () => useSensor(JumpSensor, ACTIVATION);

/** The data of what lies under a drop, by `pointerWithin`. The event's `over` lags a render behind. */
export const droppedOn = ({ collisions }: DragEndEvent) =>
  collisions?.[0]?.data?.droppableContainer.data.current;
