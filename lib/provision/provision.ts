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
  request: Request;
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
  return readAndPlan(found.map((each) => choose(each, config, machine)), setup, request);
}

function readAndPlan(choices: Choice[], setup: Setup, request: Request): Survey {
  const unwanted = request.config.enabled ? "remove" : "purge";
  const wishes = CLIENTS.map((client): Wish => {
    const verdict = choices.find((choice) => choice.client === client)?.verdict;
    const goal = verdict === undefined ? "keep" : verdict === "wanted" ? "add" : unwanted;
    return { targets: readTargets(client, setup, request.machine), goal };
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
  return { request, setup, clients, shim: { ...steps.shim, target } };
}

/**
 * Carries out a survey's plan, planning again when a file changed in between. Returns the files as
 * they then are, with the changes that were made and the problems that remain.
 */
export function carryOut(planned: Survey, round = 1): Survey {
  const { request, setup, clients, shim } = planned;
  if (round === 1) {
    const targets = [shim.target, ...clients.flatMap(({ targets }) => targets)];
    new Set(targets.map(({ file }) => dirname(file.real))).forEach(sweep);
  }
  if ([shim, ...clients].every(({ changes }) => changes.length === 0)) return planned;

  // The shim comes first, and without it no entry is written that would call it.
  const shimDone = apply(shim);
  const clientsDone = clients.map((client) =>
    apply(
      shimDone.problems.length > 0 && client.verdict === "wanted"
        ? { ...client, changes: [] }
        : client,
    )
  );

  const again = round < MAX_ROUNDS && [shimDone, ...clientsDone].some(({ stale }) => stale);
  const fresh = readAndPlan(clients, setup, request);
  const last = again ? carryOut(fresh, round + 1) : fresh;
  const merge = <T extends Steps>(now: T, { changes, problems }: Steps): T =>
    again ? { ...now, changes: [...changes, ...now.changes] } : { ...now, changes, problems };
  return {
    ...last,
    shim: merge(last.shim, shimDone),
    clients: last.clients.map((client, at) => merge(client, clientsDone[at])),
  };
}
