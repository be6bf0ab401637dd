import { NOT_UTF8, Refusal } from "../artifacts/artifact.ts";
import { attempt } from "./machine.ts";
import { hasHook, type Target } from "./targets.ts";

/** One file's step from `before` to `after`. Undefined means no file. */
export interface Change {
  target: Target;
  before: string | undefined;
  after: string | undefined;
}

/** Something that stands in the way, and the step that clears it. */
export interface Problem {
  message: string;
  fix: string;
}

/** The files of one client, or the shim's, and whether they should hold our part. */
export interface Wish {
  targets: Target[];
  /**
   * "purge" also reports a file that it may not read, where "remove" passes over it so that opting
   * a client out always works. "keep" is for a client that the command was not asked to touch.
   */
  goal: "add" | "remove" | "purge" | "keep";
}

export interface Steps {
  changes: Change[];
  problems: Problem[];
}

/** The changes that bring each client's files, and the shim, to their goal. Pure. */
export function plan(wishes: Wish[], shim: Target): { clients: Steps[]; shim: Steps } {
  const staying = wishes.filter((wish) =>
    wish.goal === "add" || wish.goal === "keep" && hasHook(wish.targets)
  );
  // Clients can share a file, by declaration or by link. Then each edit builds on the last one,
  // and what one client still needs is not removed for another.
  const needed = staying.flatMap(({ targets }) => targets.filter(({ chosen }) => chosen));
  const linked = new Set(
    wishes.flatMap(({ targets }) => targets).flatMap(({ file }) => file.linked ? file.real : []),
  );
  const drafts = new Map<string, string | undefined>();

  const edit = (target: Target, add: boolean): Change[] => {
    const { file, artifact } = target;
    const before = drafts.has(file.real) ? drafts.get(file.real) : file.text;
    const existing = { text: before, linked: file.linked || linked.has(file.real) };
    if (add && !file.utf8 && !artifact.executable) throw new Refusal(NOT_UTF8);
    const isNeeded = needed.some((other) =>
      other.file.real === file.real && other.artifact === artifact
    );
    if (!add && (before === undefined || isNeeded)) return [];

    const after = add ? artifact.add(existing) : artifact.remove({ ...existing, text: before! });
    if (after === before && !(add && artifact.executable && !file.executable)) return [];
    if (!add && !file.utf8 && after !== undefined) throw new Refusal(NOT_UTF8);
    drafts.set(file.real, after);
    return [{ target, before, after }];
  };

  const stepsFor = ({ targets, goal }: Wish): Steps => {
    const steps: Steps = { changes: [], problems: [] };
    for (const target of goal === "keep" ? [] : targets) {
      const add = goal === "add" && target.chosen;
      const { unreadable, denied } = target.file;
      try {
        if (unreadable && (add || denied && goal === "purge")) throw new Refusal(unreadable);
        steps.changes.push(...edit(target, add));
      } catch (error) {
        steps.problems.push(refused(target, error, add));
      }
    }
    return steps;
  };

  const clients = wishes.map(stepsFor);
  const wanted = wishes.some(({ goal }) => goal === "add");
  const goal = wanted ? "add" : staying.length > 0 ? "keep" : "remove";
  return { clients, shim: stepsFor({ targets: [shim], goal }) };
}

function refused({ path }: Target, error: unknown, add: boolean): Problem {
  // Anything else is the parser giving up, as on nesting too deep for the stack.
  const refusal = error instanceof Refusal ? error : new Refusal(`cannot be parsed: ${error}`);
  return {
    message: refusal.about(path),
    fix: `It was left as it is. Correct that, then run ${add ? "sync" : "this"} again.`,
  };
}

/** Our part of a file before and after a change. */
export function ourParts({ target, before, after }: Change): [before: string, after: string] {
  const part = (text = ""): string => attempt(() => target.artifact.ours(text)) ?? "";
  return [part(before), part(after)];
}
