import { diffLines } from "diff";
import { checks } from "../doctor/checks.ts";
import { drifted, sharing, versionIssues } from "../doctor/drift.ts";
import { trialRunner } from "../doctor/trial.ts";
import type { Intent, Plan } from "../sync/plan.ts";
import type { Choice, Site, Verdict } from "../sync/select.ts";
import { type Change, type Issue, ourParts } from "../sync/step.ts";
import { holdsOurs, isOwnFile, type Want } from "../sync/wants.ts";
import { stat } from "../system/files.ts";
import { markPath, shimPath } from "../system/places.ts";

/** The outcome of a command, as `--json` prints it. `docs/commands.md` describes each field. */
export interface Report {
  ok: boolean;
  muted: string[];
  log: boolean;
  shim: { path: string; changes: FileChange[]; problems: Problem[] };
  clients: ClientReport[];
}

export type Problem = Omit<Issue, "site">;

export interface State {
  installed: boolean;
  current: boolean;
  fires: boolean | null;
}

export interface ClientReport extends State {
  id: string;
  name: string;
  detected: boolean;
  version: string | null;
  verdict: Verdict;
  reason: string | null;
  lastCalled: string | null;
  profiles: (State & { folder: string })[];
  changes: FileChange[];
  problems: Problem[];
  warnings: Problem[];
}

export interface FileChange {
  path: string;
  action: "create" | "update" | "delete";
  where: string | null;
  diff: string[];
}

/** Describes a plan with the changes that are `done` or, without those, the ones that it holds. */
export async function report(
  intent: Intent,
  choices: Choice[],
  { steps }: Plan,
  { done, isStatus }: { done?: Change[]; isStatus: boolean },
): Promise<Report> {
  const { machine, config, named } = intent;
  const pending = steps.flatMap((step) => step.changes);
  const changes = done ?? pending;
  const wants = steps.flatMap((step) => step.wants).filter(({ goal }) => goal !== "none");
  const owners = new Map(steps.flatMap((step) => [...step.owners]));
  const managed = steps.map(({ file }) => file.real);
  const planIssues = [
    // Opting one client out has to work even where its files may not be read.
    ...steps.flatMap((step) => step.issues).map((issue): Issue =>
      issue.code === "unreadable" && issue.site?.goal === "remove" && config.enabled &&
        named.length === 0
        ? { ...issue, effect: "warns" }
        : issue
    ),
    ...isStatus ? pending.flatMap((change) => drifted(change, named)) : [],
  ];
  const shimIssues = planIssues.filter(({ site }) => !site);
  const isShimCurrent = shimIssues.length === 0 &&
    !pending.some(({ owner }) => owner.role === "shim");
  const trial = trialRunner(machine);

  async function examine(
    site: Site,
  ): Promise<State & { folder: string; issues: Issue[] }> {
    const hooks = wants.filter((want) => want.site === site && want.role === "hook");
    const installed = hooks.some(holdsOurs);
    const hook = hooks.find(({ goal }) => goal === "add") ??
      (isStatus ? hooks.find(holdsOurs) : undefined);
    const found = hook
      ? await Promise.all([
        isStatus && installed ? trial(site.client) : [],
        checks(hook, machine, managed),
      ])
      : [];
    const own = planIssues.filter((issue) => issue.site === site);
    // What the checks find is for the user to mend, and does not fail a `sync`.
    const issues = [
      ...own,
      ...sharing(hooks, owners),
      ...found.flat().map((issue): Issue => isStatus ? issue : { ...issue, effect: "warns" }),
    ];
    const isPending = pending.some((change) => change.wants.some((want) => want.site === site));
    return {
      folder: site.folder,
      installed,
      current: own.length === 0 && !isPending && (site.goal !== "add" || isShimCurrent),
      fires: isStatus
        ? installed &&
          ![...issues, ...shimIssues].some(({ effect }) => effect === "silences")
        : null,
      issues,
    };
  }

  const clients = await Promise.all(
    choices.filter(({ selected }) => selected).map(async (choice): Promise<ClientReport> => {
      const { client, detected, version, verdict, reason, sites } = choice;
      const examined = await Promise.all(sites.map((site) => examine(site)));
      const profiles = examined.filter((state, at) =>
        state.installed || !state.current || sites[at].goal === "add"
      );
      const issues = [
        ...examined.flatMap((state) => state.issues),
        ...versionIssues(choice, choices, named.includes(client)),
      ];
      const problems = (isWarning: boolean): Problem[] =>
        distinct(issues.filter(({ effect }) => (effect === "warns") === isWarning).map(toProblem));

      // A shared entry makes the mark of the client that it names.
      const callers = wants.filter((want) => want.site?.client === client && want.role === "hook")
        .map((want) => (owners.get(want) ?? want).site!.client.id);
      const marks = callers.map((id) => stat(markPath(machine, id))?.mtime?.toISOString());
      const isInUse = profiles.length > 0;
      return {
        id: client.id,
        name: client.name,
        detected,
        version: version ?? null,
        verdict,
        reason: reason ?? null,
        installed: profiles.some(({ installed }) => installed),
        current: profiles.every(({ current }) => current),
        fires: isStatus ? isInUse && profiles.every(({ fires }) => fires) : null,
        lastCalled: marks.filter(Boolean).sort().at(-1) ?? null,
        profiles: profiles.map(({ issues: _, ...state }) => state),
        changes: distinct(
          changes.flatMap((change) =>
            change.wants.filter(({ site }) => site?.client === client).map((want) =>
              describe(change, want)
            )
          ),
        ),
        problems: problems(false),
        warnings: problems(true),
      };
    }),
  );

  return {
    ok: shimIssues.length === 0 && clients.every(({ problems }) => problems.length === 0),
    muted: config.mute,
    log: config.log,
    shim: {
      path: shimPath(machine),
      changes: changes.filter(({ owner }) => !owner.site).map((change) =>
        describe(change, change.owner)
      ),
      problems: shimIssues.map(toProblem),
    },
    clients,
  };
}

function distinct<T>(list: T[]): T[] {
  return [...new Map(list.map((item) => [JSON.stringify(item), item])).values()];
}

function toProblem({ site: _, ...problem }: Issue): Problem {
  return problem;
}

function describe(change: Change, { path, edit }: Want): FileChange {
  const [before, after] = ourParts(change).map((part) => part && `${part.trimEnd()}\n`);
  const diff = diffLines(before, after, { stripTrailingCr: true }).flatMap((
    { added, removed, value },
  ) => value.slice(0, -1).split("\n").map((line) => (added ? "+" : removed ? "-" : " ") + line));
  const action = change.before === undefined
    ? "create"
    : change.after === undefined
    ? "delete"
    : "update";
  return { path, action, where: isOwnFile(path) ? null : edit.where!, diff };
}
