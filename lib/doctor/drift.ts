// A change that `sync` has yet to make, as `status` reports it.
import type { Issue } from "../base/issue.ts";
import { PROGRAM } from "../base/names.ts";
import { holdsOurs } from "../sync/parts.ts";
import type { Request, Want } from "../sync/types.ts";

export function driftIssue(want: Want, { named }: Request): Issue {
  const { role, path, file, edit } = want;
  const fix = `Run \`${PROGRAM} sync${named.map(({ id }) => ` --client ${id}`).join("")}\`.`;
  const subject = `the ${role === "instructions" ? "instructions text" : role}`;
  const issue = (code: string, message: string, silences = false): Issue => {
    return { code, effect: silences ? "silences" : "fails", path, message, fix };
  };

  if (want.site && want.hides) {
    return issue("hides", `${path}: ${subject} hides your ${want.hides}`);
  }
  if (want.goal === "remove") {
    return issue("unwanted", `${path}: ${subject} should no longer be there`);
  }
  // Where `sync` simply has to write, the path adds nothing, and clients can share the message.
  if (!holdsOurs(want)) return issue("missing", `${subject} is missing`, role !== "instructions");
  const { kind, works } = edit.drift(file.text ?? "");
  // Whether a shim that is there works is for the trial to say.
  const silences = role === "hook" && !works;
  if (kind === "out of date") return issue("out-of-date", `${subject} is out of date`, silences);
  return issue(kind, `${path}: ${subject} is ${kind}`, silences);
}
