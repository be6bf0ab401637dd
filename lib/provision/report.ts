import { diffLines } from "diff";
import { PROGRAM } from "../artifacts/artifact.ts";
import type { Choice } from "./choose.ts";
import { type Change, ourParts, type Problem } from "./plan.ts";
import type { Survey } from "./provision.ts";
import { selfTester } from "./self_test.ts";
import { duplicates, silencers } from "./silencers.ts";
import { hasHook, holdsOurs } from "./targets.ts";

/** The outcome of a command, as `--json` prints it. */
export interface Report {
  ok: boolean;
  shim: { path: string; changes: FileChange[]; problems: Problem[] };
  clients: ClientReport[];
}

export interface ClientReport {
  id: string;
  name: string;
  detected: boolean;
  version: string | null;
  verdict: Choice["verdict"];
  reason: string | null;
  installed: boolean;
  current: boolean;
  /** Null unless the hook was tried, which only `status` does. */
  fires: boolean | null;
  changes: FileChange[];
  problems: Problem[];
  /** What the user should know that does not make the command fail. */
  warnings: Problem[];
}

export interface FileChange {
  path: string;
  action: "create" | "update" | "delete";
  /** Lines of our own part of the file, each after "+", "-" or a space. */
  diff: string[];
}

/** Describes a survey: its changes `done`, only `planned`, or with each hook `tried` as well. */
export async function report(
  { clients, shim, setup, request: { machine } }: Survey,
  mode: "done" | "planned" | "tried",
): Promise<Report> {
  const selfTest = selfTester(setup);
  const pending = (changes: Change[]): Problem[] => mode === "tried" ? changes.map(outOfDate) : [];

  const reports = await Promise.all(clients.map(async (each): Promise<ClientReport> => {
    const { client, detected, version, inRange, verdict, reason, targets, changes, problems } =
      each;
    const [hook] = targets;
    const wanted = verdict === "wanted";
    const silenced = wanted ? await silencers(client, hook, machine) : [];
    const obstacles = [...silenced, ...wanted ? duplicates(client, hook, machine) : []];
    const isTried = mode === "tried" && holdsOurs(hook);
    const failed = isTried ? await selfTest(client, hook) : [];
    const unprobed = !wanted || !version || inRange ? [] : [{
      message: `version ${version} is outside the declared range ${client.range}`,
      fix: `It may work all the same; ${client.probed} is the version that was probed.`,
    }];
    // A stale entry has just been tried, but an edited plugin or a refused file has not.
    const hookIsSound = !problems.some(({ message }) => message.startsWith(hook.path)) &&
      !changes.some(({ target }) => target === hook && !hook.keys);
    return {
      id: client.id,
      name: client.name,
      detected,
      version: version ?? null,
      verdict,
      reason: reason ?? null,
      installed: hasHook(targets),
      current: [each, ...wanted ? [shim] : []]
        .every((steps) =>
          steps.problems.length === 0 && (mode === "done" || steps.changes.length === 0)
        ),
      fires: mode === "tried"
        ? isTried && hookIsSound && silenced.length + failed.length === 0
        : null,
      changes: changes.map(describe),
      problems: [...problems, ...pending(changes), ...failed, ...mode === "tried" ? obstacles : []],
      warnings: [...mode === "tried" ? [] : obstacles, ...unprobed],
    };
  }));

  const shimProblems = [...shim.problems, ...pending(shim.changes)];
  return {
    ok: shimProblems.length === 0 && reports.every(({ problems }) => problems.length === 0),
    shim: { path: setup.shim, changes: shim.changes.map(describe), problems: shimProblems },
    clients: reports,
  };
}

function outOfDate(change: Change): Problem {
  const { role, path } = change.target;
  const [before, after] = ourParts(change);
  const state = !after
    ? "should no longer be there"
    : before
    ? "is edited, duplicated or out of date"
    : "is missing";
  const subject = role === "instructions" ? "the instructions text" : `the ${role}`;
  return { message: `${path}: ${subject} ${state}`, fix: `Run \`${PROGRAM} sync\`.` };
}

function describe(change: Change): FileChange {
  const [before, after] = ourParts(change).map((part) => part && `${part.trimEnd()}\n`);
  const diff = diffLines(before, after, { stripTrailingCr: true }).flatMap((
    { added, removed, value },
  ) => value.slice(0, -1).split("\n").map((line) => (added ? "+" : removed ? "-" : " ") + line));
  const action = change.before === undefined
    ? "create"
    : change.after === undefined
    ? "delete"
    : "update";
  return { path: change.target.path, action, diff };
}
