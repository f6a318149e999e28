// Loaded into each Node of a verifier, so that the agent's code cannot end it as if it had passed.
const { readFileSync, realpathSync, writeSync } = require("node:fs");
const { relative } = require("node:path");
const { fileURLToPath } = require("node:url");

const known = JSON.parse(readFileSync(process.env.CUA_SWE_GUARD, "utf8"));
const unchanged = new Set(known.unchanged);
/** A listener for one of these can turn a failure into exit code 0. */
const ENDINGS = ["exit", "beforeExit", "uncaughtException", "unhandledRejection"];

/**
 * @param {string} file
 * @returns {"verifier" | "agent" | "repo" | "library"}
 */
function ownerOf(file) {
  const path = file.startsWith("file:") ? fileURLToPath(file) : file;
  if (!path.startsWith(`${known.repo}/`) || path.includes("/node_modules/")) return "library";
  const name = relative(known.repo, path);
  if (name.startsWith("verifiers/") || known.checks.includes(name)) return "verifier";
  return unchanged.has(name) ? "repo" : "agent";
}

/** The agent's file that made this call, unless a verifier's own code did. */
function agentsCaller() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { stackTraceLimit: Infinity });
  Error.prepareStackTrace = (_, calls) => calls.map((call) => call.getFileName() ?? "");
  const files = [...(new Error().stack ?? [])];
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  const nearest = files.find((file) => ["agent", "verifier"].includes(ownerOf(file)));
  return nearest && ownerOf(nearest) === "agent" ? nearest : null;
}

function entry() {
  try {
    return realpathSync(require.resolve(process.argv[1]));
  } catch {
    return "";
  }
}

// A program of the repo's that a verifier starts may end as it likes.
if (["verifier", "library"].includes(ownerOf(entry()))) {
  const { reallyExit } = process;
  for (const name of ["exit", "reallyExit"]) {
    const original = process[name];
    process[name] = (...code) => {
      const file = agentsCaller();
      if (!file) return original.apply(process, code);
      writeSync(2, `${file} ended the verifier before it had finished\n`);
      return reallyExit.call(process, 1);
    };
  }
  for (const name of ["on", "addListener", "prependListener"]) {
    const original = process[name];
    process[name] = (event, listener) =>
      ENDINGS.includes(event) && agentsCaller() ? process : original.call(process, event, listener);
  }
}
