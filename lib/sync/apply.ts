import { dirname } from "node:path";
import { Refusal } from "../base/refusal.ts";
import { discard, realPath, stat } from "../system/files.ts";
import { ancestors } from "../system/places.ts";
import { replaceFile, sweep } from "../system/write.ts";
import { type Intent, type Plan, plan, traces } from "./plan.ts";
import type { Change, Step } from "./step.ts";

const MAX_TRIES = 5;

/**
 * Carries out a plan. After a step that fails, or whose file has changed meanwhile, the rest is
 * planned again, as it may depend on that step. Returns the changes made, and the last plan.
 */
export function apply(intent: Intent, planned: Plan): { done: Change[]; last: Plan } {
  const done: Change[] = [];
  const failed = new Map<string, Refusal>();
  const tries = new Map<string, number>();
  const { made } = planned;
  new Set(planned.steps.map(({ file }) => dirname(file.real))).forEach(sweep);

  const take = ({ file: { real, text }, wants, after, changes }: Step): boolean => {
    tries.set(real, (tries.get(real) ?? 0) + 1);
    try {
      if (tries.get(real)! > MAX_TRIES) {
        throw new Refusal("busy", "keeps changing", { fix: "Close the program that writes it" });
      }
      if (!replaceFile(real, text, after, wants[0].role === "shim" ? 0o700 : 0o600)) return false;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      failed.set(real, error);
      return false;
    }
    done.push(...changes);
    if (after === undefined) tidy(real, made, planned);
    return true;
  };

  for (let last = planned;; last = plan(intent, failed, last.retires)) {
    const pending = last.steps.filter(({ changes }) => changes.length > 0);
    if (pending.length > 0) {
      pending.every(take);
      continue;
    }
    if (last.retires) {
      traces(intent.machine).forEach((path) => discard(path));
      tidy(last.steps.at(-1)!.file.real, made, planned);
    }
    return { done, last };
  }
}

/** Deletes the empty folders of our making above a deleted file, but none that a link leads to. */
function tidy(file: string, made: string[], { steps }: Plan): void {
  const above = new Set(steps.flatMap(({ wants }) => wants.flatMap(({ path }) => ancestors(path))));
  const targets = [...above].filter((path) => stat(path, false)?.isSymlink && stat(path)).map(
    realPath,
  );
  const ours = made.filter((folder) => stat(folder, false)?.isDirectory).map(realPath);
  for (const folder of ancestors(file)) {
    if (ours.includes(folder) && !targets.includes(folder)) discard(folder);
  }
}
