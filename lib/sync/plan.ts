import { dirname, join } from "node:path";
import { type Edit, PROGRAM, Refusal, SHIM_NAME } from "../edit/edit.ts";
import { LOG_FILES } from "../hook/log.ts";
import { listFolder, readFile, stat } from "../system/files.ts";
import { ancestors, dataFolder, locate, shimPath } from "../system/places.ts";
import type { Program } from "../system/programs.ts";
import { obstacle } from "../system/write.ts";
import { shimFile } from "./contents.ts";
import { type Ledger, ledgerPath, ledgerText, parseLedger } from "./ledger.ts";
import type { Request, Site } from "./select.ts";
import { type Obstacle, planFile, type Step } from "./step.ts";
import { holdsOurs, isOwnFile, type Want, wantsOf } from "./wants.ts";

/** All that a plan is made from, but for the files. */
export interface Intent extends Request {
  sites: Site[];
  program: Program;
}

export interface Plan {
  /** In the order to take them: no entry comes before the shim, or stays after it. */
  steps: Step[];
  /** Folders of our making, which go once they are empty. */
  made: string[];
  /** Whether the shim goes, with its marks and its log. */
  retires: boolean;
}

const NO_SHIM = new Refusal(
  "no-shim",
  "is left as it is while the shim's folder cannot be written",
  {
    fix: "Mend that first",
  },
);

/** Reads the files and decides each. `failed` has those that a write has already failed on. */
export function plan(intent: Intent, failed = new Map<string, Refusal>(), retiring = false): Plan {
  const { machine, config, sites, program } = intent;
  const foresee: Obstacle = ({ real }, after) =>
    failed.get(real) ?? obstacle(real, after === undefined, machine.home);
  const own = (role: Want["role"], path: string, edit: Edit, goal: Want["goal"]): Step =>
    planFile([{ role, path, file: readFile(path), edit, goal }], foresee);

  const wants = wantsOf(sites, machine, config.extraTools);
  const byFile = new Map<string, Want[]>();
  for (const want of wants) byFile.set(want.file.real, [...byFile.get(want.file.real) ?? [], want]);
  const planClients = (isBlocked: boolean): Step[] =>
    [...byFile.values()].map((group) =>
      planFile(
        group,
        isBlocked && group.some(({ goal }) => goal === "add") ? () => NO_SHIM : foresee,
      )
    );

  const installs = sites.some(({ goal }) => goal === "add");
  const shimEdit = shimFile(shimPath(machine), program, config);
  const shim = own("shim", shimPath(machine), shimEdit, installs ? "add" : "keep");
  let clients = planClients(shim.issues.length > 0);

  const recorded = readFile(ledgerPath(machine)).text;
  const known = parseLedger(recorded ?? "", machine);
  // Release 0.1 kept no list, and made the folders around its own files.
  const adopted = recorded !== undefined ? [] : [...wants, ...shim.wants]
    .filter((want) => holdsOurs(want) && isOwnFile(want.path))
    .map(({ path }) => dirname(path));
  const missing = [shim, ...clients].filter(({ file, after }) =>
    file.text === undefined && after !== undefined
  )
    .flatMap(({ file }) => ancestors(file.real).filter((folder) => !stat(folder)));
  const made = [...known.made, ...adopted, ...missing];

  const hooks = clients.flatMap((step) =>
    step.wants.filter(({ role }) => role === "hook").map((want) => ({ step, want }))
  );
  const remaining = hooks.filter(({ step: { file, after }, want }) =>
    file.opaque || after !== undefined && want.edit.holds(after)
  );
  const removes = hooks.some(({ step }) => step.changes.length > 0);
  // Not seeing a client is no reason to pull the shim from under it.
  const retires = !installs && remaining.length === 0 && (retiring || removes || !config.enabled);
  if (retires) {
    // Release 0.1 followed XDG_DATA_HOME.
    const earlier = join(
      locate("$XDG_DATA_HOME|~/.local/share", machine),
      PROGRAM,
      `${SHIM_NAME}.sh`,
    );
    const shims = [...new Set([earlier, shimPath(machine)])].map((path) =>
      own("shim", path, shimEdit, "remove")
    );
    const ledger = own("ledger", ledgerPath(machine), wholeFile(""), "remove");
    return {
      steps: [...clients, ...shims, ledger],
      made: [...made, dirname(earlier), dataFolder(machine)],
      retires,
    };
  }

  // A profile stays on the list while anything of ours is in it, or while it is out of sight.
  const profiles: Ledger["profiles"] = {};
  for (const site of sites.filter(({ moved }) => moved)) {
    const isListed = known.profiles[site.client.id]?.includes(site.folder);
    const isUsed = clients.some(({ file, wants, after }) =>
      wants.some((want) =>
        want.site === site && want.path.startsWith(site.folder) &&
        (file.opaque || after !== undefined && want.edit.holds(after))
      )
    );
    if (isUsed || isListed && !stat(site.folder)) {
      (profiles[site.client.id] ??= []).push(site.folder);
    }
  }
  const goal = installs || recorded !== undefined ? "add" : "keep";
  const ledger = own(
    "ledger",
    ledgerPath(machine),
    wholeFile(ledgerText({ profiles, made }, machine)),
    goal,
  );
  const grows = Object.entries(profiles).some(([id, list]) =>
    list.some((folder) => !known.profiles[id]?.includes(folder))
  );
  if (grows && ledger.issues.length > 0) clients = planClients(true);
  const steps = grows || missing.length > 0
    ? [ledger, shim, ...clients]
    : [shim, ...clients, ledger];
  return { steps, made, retires };
}

/** The marks and the log. The shim writes these, so they are no part of a plan. */
export function traces(folder: string): string[] {
  return listFolder(folder).filter((path) =>
    path.startsWith(join(folder, "called-")) ||
    LOG_FILES.some((name) => path === join(folder, name))
  );
}

/** A file in our own folder, whatever it holds. */
function wholeFile(content: string): Edit {
  return {
    add: () => content,
    remove: ({ text, linked }) => linked ? text : undefined,
    holds: () => true,
    show: (text) => text === content ? text : "",
    drift: () => ({ drift: "out of date", works: true }),
  };
}
