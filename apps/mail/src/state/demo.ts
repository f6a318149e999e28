import { normalize } from "../model/normalize";
import type { MailState } from "../model/types";

/** Dated around a fixed day, so that a new session equals the shipped default on any day. */
export const demoState = (): MailState => normalize({}, new Date(2026, 2, 12));
