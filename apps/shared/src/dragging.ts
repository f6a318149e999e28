/** For dnd-kit, which by default scrolls the outer fifth of a list away from under a drop. */
export const EDGE_SCROLL = { threshold: { x: 0.02, y: 0.02 } };
