// All that happens to one real file.
import { notUtf8, Refusal, unlessRefused } from "../edit/edit.ts";
import { checkNoneLeft } from "../edit/hook_list.ts";
import type { Snapshot } from "../system/files.ts";
import type { Site } from "./select.ts";
import { holdsOurs, type Want } from "./wants.ts";

/** Something that is wrong, and the step that mends it. */
export interface Issue {
  code: string;
  /** `silences` also fails the command. */
  effect: "silences" | "fails" | "warns";
  /** Whom it concerns. Without one, it is about the shim, and concerns all. */
  site?: Site;
  path?: string;
  message: string;
  fix: string;
  /** Our entry, for a person to put in or take out. */
  entry?: string;
}

/** What happens to one slot. */
export interface Change {
  wants: Want[];
  /** The one whose edit is made, and whose client the entry names. */
  owner: Want;
  before: string | undefined;
  after: string | undefined;
}

export interface Step {
  file: Snapshot;
  wants: Want[];
  /** The file's text afterwards. Undefined means no file. */
  after: string | undefined;
  changes: Change[];
  /** For each want that stays, the one whose entry serves it. */
  owners: Map<Want, Want>;
  issues: Issue[];
}

/** Why the file cannot be given this text, or be deleted, if it cannot. */
export type Obstacle = (file: Snapshot, after: string | undefined) => Refusal | undefined;

/** Decides a file once, for all the `wants` that lead to it. */
export function planFile(wants: Want[], obstacle: Obstacle): Step {
  const [{ file }] = wants;
  const linked = wants.some((want) => want.file.linked);
  const step: Step = { file, wants, after: file.text, changes: [], owners: new Map(), issues: [] };
  const attempt = (
    want: Want,
    action: () => string | undefined,
  ): [string | undefined] | undefined => {
    try {
      return [action()];
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      step.issues.push(refused(want, error));
    }
  };
  const add = ({ edit, role }: Want): string => {
    if (file.unreadable) throw new Refusal("unreadable", file.unreadable);
    if (!file.utf8 && (role === "hook" || role === "instructions")) throw notUtf8();
    return edit.add({ text: step.after, linked });
  };
  const remove = ({ edit, role, keys }: Want): string | undefined => {
    if (file.opaque && role === "hook") throw new Refusal("unreadable", file.unreadable!);
    if (step.after === undefined || !edit.holds(step.after)) return step.after;
    if (!file.utf8 && edit.where) throw notUtf8();
    const rest = edit.remove({ text: step.after, linked });
    const isLast = wants.every((other) => other.goal === "remove") &&
      wants.findLast((other) => other.keys)?.edit.where === edit.where;
    if (keys && isLast && rest !== undefined) {
      attempt(wants.at(-1)!, () => void checkNoneLeft(rest));
    }
    return rest;
  };

  for (const where of new Set(wants.map(({ edit }) => edit.where))) {
    const slot = wants.filter(({ edit }) => edit.where === where);
    const before = step.after;
    const isAdding = slot.some(({ goal }) => goal === "add");
    const offers = slot.flatMap((want) => {
      if (want.goal === "remove") return [];
      if (want.goal === "add") {
        return attempt(want, () => add(want))?.map((after) => ({ want, after })) ?? [];
      }
      // One that was not asked about keeps an entry that is its own, and changes nothing.
      return !isAdding || unlessRefused(() => add(want)) === before
        ? [{ want, after: before }]
        : [];
    });
    // Each client that shares a list hears the JSON channel, and exit 2 would harm some.
    let chosen = offers.find(({ want }) => !exitsWith2(want)) ?? offers.at(0);
    if (!chosen && !isAdding) {
      const outcomes = slot.map((want) => attempt(want, () => remove(want)));
      if (outcomes[0]) chosen = { want: slot[0], after: outcomes[0][0] };
    }
    if (!chosen) continue;
    const { want: owner, after } = chosen;
    for (const { want } of offers) step.owners.set(want, owner);
    // Whoever calls the shim by its path needs it executable.
    const lacksMode = owner.role === "shim" && owner.goal === "add" && file.mode !== undefined &&
      !(file.mode & 0o100);
    if (after === before && !lacksMode) continue;
    step.changes.push({
      wants: slot.filter(({ goal }) => goal === owner.goal),
      owner,
      before,
      after,
    });
    step.after = after;
  }

  const refusal = step.changes.length > 0 && obstacle(file, step.after);
  if (!refusal) return step;
  const issues = step.changes.flatMap((change) =>
    change.wants.map((want) => refused(want, refusal, change))
  );
  return { ...step, after: file.text, changes: [], issues: [...step.issues, ...issues] };
}

function exitsWith2({ site, keys }: Want): boolean {
  return Boolean(keys) && site!.client.hook.kind === "command" &&
    site!.client.hook.channel === "stderr";
}

/** Our part of a file before and after a change. */
export function ourParts({ owner: { edit }, before, after }: Change): string[] {
  return [before, after].map((text) =>
    text !== undefined && edit.holds(text) ? edit.show(text) : ""
  );
}

function refused(want: Want, refusal: Refusal, change?: Change): Issue {
  const { site, role, path, goal, edit } = want;
  const fix = `${refusal.detail.fix ?? "Correct that"}, then run this again`;
  // An entry that only cannot be brought up to date goes on working.
  const works = change && holdsOurs(want) && edit.drift(change.before!).works;
  const effect = goal === "add" && (role === "hook" || role === "shim") && !works
    ? "silences"
    : "fails";
  const issue: Issue = {
    code: refusal.code,
    effect,
    site,
    path,
    message: refusal.about(path),
    fix: `${fix}.`,
  };
  if (!change || !edit.where || refusal.code === "no-shim") return issue;
  const [before, after] = ourParts(change);
  const place = want.keys ? `the list ${edit.where}` : "it";
  const byHand = after ? `put this in ${place}` : `take this out of ${place}`;
  return { ...issue, fix: `${fix}; or ${byHand} yourself:`, entry: after || before };
}
