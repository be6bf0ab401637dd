import { basename, dirname, join } from "node:path";
import { PROGRAM, SHIM_NAME } from "../base/names.ts";
import { Refusal } from "../base/refusal.ts";
import type { Edit } from "../edit/edit.ts";
import { reserved } from "../edit/own_file.ts";
import { LOG_FILES } from "../hook/log.ts";
import { listFolder, readFile } from "../system/files.ts";
import { obstacle } from "../system/obstacle.ts";
import { dataFolder, locate, type Machine, markPath, shimPath } from "../system/places.ts";
import type { Program } from "../system/programs.ts";
import { shimFile } from "./contents.ts";
import { ledgerPath, ledgerText, nextLedger, readLedger } from "./ledger.ts";
import type { Request, Site } from "./select.ts";
import { type Obstacle, planFile, type Step, stillHolds } from "./step.ts";
import { type Want, wantsOf } from "./wants.ts";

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

const NO_SHIM = new Refusal("no-shim", "is left as it is, for want of the shim", {
  fix: "Mend that first",
});

/**
 * Reads the files and decides each. A plan that follows a part of another gets the files that a
 * write `failed` on, and whether that one was `retiring` the shim.
 */
export function plan(intent: Intent, failed = new Map<string, Refusal>(), retiring = false): Plan {
  const { machine, config, sites, program } = intent;
  const foresee: Obstacle = ({ real }, after) =>
    failed.get(real) ?? obstacle(real, after === undefined, machine.home);
  const own = (role: Want["role"], path: string, edit: Edit, goal: Want["goal"]): Step =>
    planFile([{ role, path, file: readFile(path), edit, goal }], foresee);
  const byFile = Object.groupBy(
    wantsOf(sites, machine, config),
    ({ file }) => file.real,
  );
  const planClients = (isBlocked: boolean): Step[] =>
    Object.values(byFile).map((wants) =>
      planFile(
        wants!,
        isBlocked && wants!.some(({ goal }) => goal === "add") ? () => NO_SHIM : foresee,
      )
    );

  const installs = sites.some(({ goal }) => goal === "add");
  const shimEdit = shimFile(shimPath(machine), program, config);
  const shim = own("shim", shimPath(machine), shimEdit, installs ? "add" : "keep");
  let clients = planClients(shim.issues.length > 0);
  const known = readLedger(machine);
  const next = nextLedger(known, [shim, ...clients]);

  const hooksOf = (step: Step): Want[] => step.wants.filter(({ role }) => role === "hook");
  const isCalled = clients.some((step) => hooksOf(step).some((want) => stillHolds(step, want)));
  const removes = clients.some((step) => step.changes.some(({ owner }) => owner.role === "hook"));
  // Not seeing a client is no reason to pull the shim from under it.
  if (!installs && !isCalled && (retiring || removes || !config.enabled)) {
    // Release 0.1 followed XDG_DATA_HOME.
    const earlier = join(
      locate("$XDG_DATA_HOME|~/.local/share", machine),
      PROGRAM,
      `${SHIM_NAME}.sh`,
    );
    const shims = [...new Set([earlier, shimPath(machine)])];
    const steps = [
      ...clients,
      ...shims.map((path) => own("shim", path, shimEdit, "remove")),
      own("ledger", ledgerPath(machine), reserved(""), "remove"),
    ];
    return { steps, made: [...next.made, ...shims.map((path) => dirname(path))], retires: true };
  }

  const goal = installs || known ? "add" : "keep";
  const ledger = own("ledger", ledgerPath(machine), reserved(ledgerText(next, machine)), goal);
  // A folder is on the list before anything is written to it, and until nothing of ours is left.
  const listed = [...Object.values(known?.profiles ?? {}).flat(), ...known?.made ?? []];
  const grows = [...Object.values(next.profiles).flat(), ...next.made].some((folder) =>
    !listed.includes(folder)
  );
  if (grows && ledger.issues.length > 0) clients = planClients(true);
  const steps = grows ? [ledger, shim, ...clients] : [shim, ...clients, ledger];
  return { steps, made: next.made, retires: false };
}

/** The marks and the log. The shim writes these, so they are no part of a plan. */
export function traces(machine: Machine): string[] {
  return listFolder(dataFolder(machine)).filter((path) =>
    path.startsWith(markPath(machine, "")) || LOG_FILES.includes(basename(path))
  );
}
