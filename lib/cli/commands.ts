// What each command does.
import type { Client } from "../clients/client.ts";
import { type Config, DEFAULTS } from "../config/config.ts";
import { loadConfig } from "../config/load.ts";
import { apply } from "../sync/apply.ts";
import { pendingChanges, plan } from "../sync/plan.ts";
import { select } from "../sync/select.ts";
import type { Intent } from "../sync/types.ts";
import { refuseOthersHome } from "../system/access.ts";
import { type Machine, thisMachine } from "../system/places.ts";
import { ownProgram } from "../system/programs.ts";
import { renderStatus } from "./render_status.ts";
import { renderSync } from "./render_sync.ts";
import { statusReport, syncReport } from "./report.ts";
import type { Output } from "./text.ts";

export interface Options {
  /** The clients given with `--client`. */
  client?: Client[];
  dryRun?: boolean;
}

export async function sync(options: Options): Promise<Output> {
  const machine = thisMachine();
  refuseOthersHome(machine.home);
  const intent = await intentOf(machine, await loadConfig(machine), options);
  return carryOut(intent, { isUninstall: false, isDryRun: options.dryRun ?? false });
}

/** The config is not read: a broken one must not stand between a user and uninstalling. */
export async function uninstall(options: Options): Promise<Output> {
  const intent = await intentOf(thisMachine(), { ...DEFAULTS, enabled: false }, options);
  return carryOut(intent, { isUninstall: true, isDryRun: options.dryRun ?? false });
}

export async function status(options: Options): Promise<Output> {
  const machine = thisMachine();
  const intent = await intentOf(machine, await loadConfig(machine), options);
  const report = await statusReport(intent, plan(intent));
  return { text: renderStatus(report, intent), data: report, ok: report.ok };
}

async function intentOf(
  machine: Machine,
  config: Config,
  options: Options,
): Promise<Intent> {
  const request = { machine, config, named: options.client ?? [] };
  return { ...request, choices: await select(request), program: ownProgram(machine) };
}

function carryOut(intent: Intent, how: { isUninstall: boolean; isDryRun: boolean }): Output {
  const first = plan(intent);
  const { done, last } = how.isDryRun
    ? { done: pendingChanges(first), last: first }
    : apply(intent, first);
  const report = syncReport(intent, last, done);
  const call = { ...how, hasNamed: intent.named.length > 0, home: intent.machine.home };
  return { text: renderSync(report, call), data: report, ok: report.ok };
}
