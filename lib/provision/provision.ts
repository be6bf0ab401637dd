import { dirname } from "node:path";
import { type Setup, shimFile } from "../artifacts/shim.ts";
import type { Client } from "../providers/client.ts";
import { CLIENTS } from "../providers/clients.ts";
import { apply } from "./apply.ts";
import { type Choice, choose } from "./choose.ts";
import type { Config } from "./config.ts";
import { detect } from "./detect.ts";
import { readFile, sweep } from "./disk.ts";
import { type Machine, ownCommand, shimPath } from "./machine.ts";
import { plan, type Steps, type Wish } from "./plan.ts";
import { readTargets, type Target } from "./targets.ts";

const MAX_ROUNDS = 5;

/** What a command asks for. */
export interface Request {
  machine: Machine;
  config: Config;
  selected: Client[];
  /** Ask every client for its version, not only those where it decides something. */
  allVersions?: boolean;
}

/** The selected clients and the shim: their files, and the steps planned or taken. */
export interface Survey {
  setup: Setup;
  clients: (Choice & Steps & { targets: Target[] })[];
  shim: Steps & { target: Target };
}

/** Detects, reads and plans. Writes nothing. */
export async function survey(request: Request): Promise<Survey> {
  const { machine, config, selected, allVersions } = request;
  const decides = ({ id, gated }: Client): boolean =>
    Boolean(gated) && config.enabled && config.clients[id] !== false;
  const found = await detect(selected, machine, (client) => allVersions || decides(client));
  const setup = {
    windows: machine.windows,
    shim: shimPath(machine),
    program: ownCommand(machine),
    extraTools: config.extraTools,
  };
  return readAndPlan(found.map((each) => choose(each, config, machine)), setup, machine);
}

function readAndPlan(choices: Choice[], setup: Setup, machine: Machine): Survey {
  const wishes = CLIENTS.map((client): Wish => {
    const verdict = choices.find((choice) => choice.client === client)?.verdict;
    const goal = verdict === undefined ? "keep" : verdict === "wanted" ? "add" : "remove";
    return { targets: readTargets(client, setup, machine), goal };
  });
  const path = setup.shim;
  const target: Target = {
    role: "shim",
    path,
    file: readFile(path),
    artifact: shimFile(setup),
    chosen: true,
  };
  const steps = plan(wishes, target);
  const clients = choices.map((choice) => {
    const at = CLIENTS.indexOf(choice.client);
    return { ...choice, ...steps.clients[at], targets: wishes[at].targets };
  });
  return { setup, clients, shim: { ...steps.shim, target } };
}

/**
 * Carries out a survey's plan, planning again when a file changed in between. Returns the files as
 * they then are, with the changes that were made and the problems that remain.
 */
export function carryOut(first: Survey, machine: Machine): Survey {
  const files = [first.shim.target, ...first.clients.flatMap(({ targets }) => targets)];
  new Set(files.map(({ file }) => dirname(file.real))).forEach(sweep);

  const parts = (each: Survey): Steps[] => [each.shim, ...each.clients];
  const done = parts(first).map((): Steps => ({ changes: [], problems: [] }));
  let now = first;
  for (let round = 0, again = true; again && round < MAX_ROUNDS; round++) {
    again = false;
    for (const [at, steps] of parts(now).entries()) {
      // The shim comes first, and without it no entry is written that would call it.
      const noShim = at > 0 && done[0].problems.length > 0 &&
        now.clients[at - 1].verdict === "wanted";
      const result = apply(noShim ? { changes: [], problems: steps.problems } : steps);
      done[at] = { changes: [...done[at].changes, ...result.changes], problems: result.problems };
      again ||= result.stale;
    }
    if (parts(now).some(({ changes }) => changes.length > 0)) {
      now = readAndPlan(first.clients, first.setup, machine);
    }
  }
  return {
    ...now,
    shim: { ...now.shim, ...done[0] },
    clients: now.clients.map((client, at) => ({ ...client, ...done[at + 1] })),
  };
}
