// All that happens to one real file.
import { notUtf8, Refusal } from "../base/refusal.ts";
import { findLeftOver } from "../edit/hook_list.ts";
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
  const file = { ...wants[0].file, linked: wants.some((want) => want.file.linked) };
  const step: Step = { file, wants, after: file.text, changes: [], owners: new Map(), issues: [] };
  const wishes = wants.filter(({ goal }) => goal !== "none");
  for (const where of new Set(wishes.map(({ edit }) => edit.where))) {
    planSlot(step, wishes.filter(({ edit }) => edit.where === where));
  }
  const list = wishes.find(({ keys }) => keys);
  if (list && step.issues.length === 0 && wishes.every(({ goal }) => goal === "remove")) {
    const leftOver = findLeftOver(step.after ?? "");
    if (leftOver) step.issues.push(refused(list, leftOver));
  }

  const refusal = step.changes.length > 0 && obstacle(file, step.after);
  if (!refusal) return step;
  const issues = step.changes.flatMap((change) =>
    change.wants.map((want) => refused(want, refusal, change))
  );
  return { ...step, after: file.text, changes: [], issues: [...step.issues, ...issues] };
}

/** Takes `step` further by one slot. What one client needs stays, whoever else wants it gone. */
function planSlot(step: Step, slot: Want[]): void {
  const { file, after: before } = step;
  const isAdding = slot.some(({ goal }) => goal === "add");
  const staying = slot.filter(({ goal }) => goal !== "remove");

  const offers = (staying.length > 0 ? staying : slot).flatMap((want) => {
    try {
      const after = want.goal === "keep" && !isAdding
        ? before
        : edited(want, { ...file, text: before });
      // One that was not asked about holds on to an entry that is its own, and changes nothing.
      return want.goal === "keep" && after !== before ? [] : [{ want, after }];
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (want.goal !== "keep") step.issues.push(refused(want, error));
      return [];
    }
  });
  if (offers.length === 0) return;
  // Each client that shares a list hears the JSON channel, and exit 2 would harm some.
  const { want: owner, after } = offers.find(({ want }) => !exitsWith2(want)) ?? offers[0];
  if (staying.length > 0) offers.forEach(({ want }) => step.owners.set(want, owner));

  if (after === before) return;
  const wants = offers.flatMap(({ want }) => want.goal === owner.goal ? want : []);
  step.changes.push({ wants, owner, before, after });
  step.after = after;
}

/** The file's text as `want` would have it. */
function edited({ edit, role, goal, site }: Want, file: Snapshot): string | undefined {
  const { text, unreadable, opaque, utf8 } = file;
  const isRemoving = goal === "remove";
  if (unreadable && (!isRemoving || opaque && role === "hook")) {
    throw new Refusal("unreadable", unreadable);
  }
  if (isRemoving && (text === undefined || !edit.holds(text))) return text;
  if (!utf8 && site && (edit.where || !isRemoving)) throw notUtf8();
  return isRemoving ? edit.remove({ ...file, text: text! }) : edit.add(file);
}

/** Whether something of `want`'s is in its file after the step, or may be. */
export function stillHolds({ file, after }: Step, { edit }: Want): boolean {
  return Boolean(file.opaque) || after !== undefined && edit.holds(after);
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
