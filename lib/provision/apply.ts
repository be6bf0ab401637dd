import { dirname } from "node:path";
import { Refusal } from "../artifacts/artifact.ts";
import { cause, Conflict, replaceFile } from "./disk.ts";
import { attempt } from "./machine.ts";
import { type Change, ourParts, type Problem, type Steps } from "./plan.ts";

/** Makes the changes and returns those that were made. `stale` says that a new plan may do better. */
export function apply({ changes, problems }: Steps): Steps & { stale: boolean } {
  const done = { changes: [] as Change[], problems: [...problems], stale: false };
  for (const change of changes) {
    const { target: { path, file, artifact }, before, after } = change;
    try {
      replaceFile(file.real, before, after, artifact.executable);
      done.changes.push(change);
      // Removing a folder fails unless it is empty, but removing a link to one would not.
      if (after === undefined && artifact.dropIn) {
        attempt(() => Deno.lstatSync(dirname(path)).isDirectory && Deno.removeSync(dirname(path)));
      }
    } catch (error) {
      // A file that vanished under us is another run's doing, too.
      done.stale ||= error instanceof Conflict || error instanceof Deno.errors.NotFound;
      done.problems.push(notWritten(change, error));
    }
  }
  return done;
}

function notWritten(change: Change, error: unknown): Problem {
  const { path, artifact, keys } = change.target;
  const refusal = error instanceof Refusal
    ? error
    : new Refusal(`cannot be written: ${cause(error)}`);
  const [before, after] = ourParts(change);
  const place = keys ? ` ${after ? "in" : "from"} the list ${keys.join(".")}` : "";
  const byHand = artifact.dropIn && !keys
    ? "."
    : `, or ${after ? "put" : "remove"} this${place} yourself:\n${after || before}`;
  return { message: refusal.about(path), fix: `Make it writable and run this again${byHand}` };
}
