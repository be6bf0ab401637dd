import { join } from "node:path";
import { diffLines } from "diff";
import { PROGRAM } from "../edit/edit.ts";
import type { Intent, Plan } from "../sync/plan.ts";
import { type Choice, inRange, type Site, type Verdict } from "../sync/select.ts";
import { type Change, type Issue, ourParts } from "../sync/step.ts";
import { holdsOurs, isOwnFile, type Want } from "../sync/wants.ts";
import { stat } from "../system/files.ts";
import { dataFolder, shimPath } from "../system/places.ts";
import { checks } from "./checks.ts";
import { trialRunner } from "./trial.ts";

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

const SYNC = `Run \`${PROGRAM} sync\`.`;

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
  const wants = steps.flatMap((step) => step.wants);
  const owners = new Map(steps.flatMap((step) => [...step.owners]));
  const managed = steps.map(({ file }) => file.real);
  const planIssues = [
    ...steps.flatMap((step) => step.issues),
    ...isStatus ? pending.flatMap(drifted) : [],
  ];
  const shimIssues = planIssues.filter(({ site }) => !site);
  const isShimCurrent = shimIssues.length === 0 &&
    !pending.some(({ owner }) => owner.role === "shim");
  const trial = trialRunner(machine);

  async function examine(
    site: Site,
    { program, version }: Choice,
  ): Promise<State & { folder: string; issues: Issue[] }> {
    const hooks = wants.filter((want) => want.site === site && want.role === "hook");
    const installed = hooks.some(holdsOurs);
    const hook = hooks.find(({ goal }) => goal === "add") ??
      (isStatus ? hooks.find(holdsOurs) : undefined);
    const canAsk = isStatus && installed && inRange(site.client, version);
    const found = hook
      ? await Promise.all([
        isStatus && installed ? trial(site.client) : [],
        checks(hook, machine, managed, canAsk ? program : undefined),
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
        ? installed && Boolean(stat(shimPath(machine))) &&
          ![...issues, ...shimIssues].some(({ effect }) => effect === "silences")
        : null,
      issues,
    };
  }

  const clients = await Promise.all(
    choices.filter(({ selected }) => selected).map(async (choice): Promise<ClientReport> => {
      const { client, detected, version, verdict, reason, sites } = choice;
      const examined = await Promise.all(sites.map((site) => examine(site, choice)));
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
      const marks = callers.map((id) =>
        stat(join(dataFolder(machine), `called-${id}`))?.mtime?.toISOString()
      );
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

/** A pending change, as `status` reports it. */
function drifted({ wants, before }: Change): Issue[] {
  return wants.filter(({ role }) => role !== "ledger").map((want) => {
    const { site, role, path, goal, edit, hides } = want;
    const subject = `${path}: the ${role === "instructions" ? "instructions text" : role}`;
    if (goal === "remove") {
      const message = `${subject} ${hides ? `hides your ${hides}` : "should no longer be there"}`;
      return {
        code: hides ? "hides" : "unwanted",
        effect: "fails",
        site,
        path,
        message,
        fix: SYNC,
      };
    }
    const { drift, works } = holdsOurs(want)
      ? edit.drift(before!)
      : { drift: "missing", works: false };
    // The trial judges a shim that is there.
    const silences = !works && (role === "hook" || role === "shim" && drift === "missing");
    return {
      code: drift.replaceAll(" ", "-"),
      effect: silences ? "silences" : "fails",
      site,
      path,
      message: `${subject} is ${drift}`,
      fix: SYNC,
    };
  });
}

/** An entry that stays, though this client should lose it, since another reads the same file. */
function sharing(hooks: Want[], owners: Map<Want, Want>): Issue[] {
  return hooks.filter((want) => want.goal === "remove" && holdsOurs(want)).flatMap(
    ({ site, path, file, edit }) => {
      const other = [...owners.keys()].find((want) =>
        want.file.real === file.real && want.edit.where === edit.where
      );
      if (!other || other.site!.client === site!.client) return [];
      const { id, name } = other.site!.client;
      const message = `${path} keeps the hook, since ${name} reads the same file`;
      return {
        code: "shared",
        effect: "warns" as const,
        site,
        path,
        message,
        fix: `To remove it, remove ${id} as well.`,
      };
    },
  );
}

function versionIssues(
  { client, version, verdict, reason }: Choice,
  choices: Choice[],
  isNamed: boolean,
): Issue[] {
  const isServed = choices.some((other) =>
    other.selected && other.client.program === client.program && other.verdict === "wanted"
  );
  if (isNamed && verdict === "other version" && !isServed) {
    const fix = `Install that version of ${client.program} first, since its plugin depends on it.`;
    return [{ code: "version", effect: "fails", message: reason!, fix }];
  }
  if (verdict !== "wanted" || !version || inRange(client, version)) return [];
  const message = `version ${version} is outside the declared range ${client.range}`;
  return [{
    code: "unprobed",
    effect: "warns",
    message,
    fix: `It may work all the same; \`${PROGRAM} clients\` lists the versions that were probed.`,
  }];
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
