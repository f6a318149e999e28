/**
 * The replies that the dashboard reads; schemas/openapi.json has them in full.
 *
 * @typedef {object} App
 * @property {string} name
 * @property {string[]} aliases
 * @property {string} category
 * @property {"mounted" | "built_in" | "stand_in" | "missing"} kind
 * @property {string | null} built_in
 * @property {boolean} has_default
 * @property {boolean} blank_on_load
 *
 * @typedef {{old?: unknown, new?: unknown}} Change
 * @typedef {Record<string, Change>} Diff
 * @typedef {{app: string, sid: string, rev: number, flags: string[]}} SessionEntry
 * @typedef {{op: string, path: string, value?: unknown}} Operation
 * @typedef {{rev: number, time: number, source: string, action: string, patch: Operation[]}} Revision
 *
 * @typedef {object} AuditEvent
 * @property {number} time
 * @property {string} kind
 * @property {string} app
 * @property {string} sid
 * @property {string} detail
 * @property {boolean} offence
 *
 * @typedef {object} EpisodeEntry
 * @property {string} id
 * @property {number} created
 * @property {string | null} parent
 * @property {boolean} sealed
 * @property {string | null} compat
 * @property {string | null} clock
 * @property {string | null} timezone
 * @property {number | null} seed
 *
 * @typedef {object} EpisodeContents
 * @property {string} harness_url
 * @property {string} page_url
 * @property {(SessionEntry & {state_diff: Diff})[]} sessions
 * @property {AuditEvent[]} events
 *
 * @typedef {EpisodeEntry & EpisodeContents} Episode
 * @typedef {EpisodeEntry & {apps: string[], offences: number | null}} ListedEpisode
 * @typedef {SessionEntry & {used: number, episode: string | null}} ListedSession
 */

export {};
