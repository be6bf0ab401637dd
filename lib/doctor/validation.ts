// Values that make a client drop its whole settings file, and our entry with it.
import { basename } from "node:path";
import { isRecord } from "../base/record.ts";
import type { Client, Validation } from "../clients/client.ts";
import { inert } from "../note/inert.ts";
import type { Issue } from "../sync/step.ts";
import type { Want } from "../sync/wants.ts";
import { withScratch } from "../system/files.ts";
import { folderVariable, type Machine } from "../system/places.ts";
import { type Outcome, runBounded } from "../system/process.ts";
import { readSettings } from "./switches.ts";

/** With `program`, the client itself is asked. Where it does not answer, the known kinds decide. */
export async function invalidValue(
  { site, path }: Want,
  machine: Machine,
  program?: string,
): Promise<Issue[]> {
  const { validation, program: name } = site!.client;
  const settings = validation && readSettings(path);
  if (!validation || !isRecord(settings)) return [];

  const outcome = program && await ask(program, site!.client, basename(path), settings, machine);
  const key = outcome && outcome.code === 0 && validation.answered.test(outcome.stdout)
    ? validation.fault.exec(outcome.stdout)?.[1]
    : knownFault(settings, validation.known);
  return !key ? [] : [{
    code: "invalid-value",
    effect: "silences",
    site,
    path,
    message: `${path}: has an invalid value for ${
      inert(key, 100)
    }, so the client ignores this file`,
    fix: `Correct or remove it; \`${name} ${validation.args.join(" ")}\` says what is expected.`,
  }];
}

/** Has the client check a private copy in an empty home, without the keys that let it sign in. */
function ask(
  program: string,
  client: Client,
  name: string,
  settings: Record<string, unknown>,
  machine: Machine,
): Promise<Outcome | undefined> {
  const { env, apiKeyHelper: _, ...rest } = settings;
  const copy = JSON.stringify(isRecord(env) ? rest : { env, ...rest });
  return withScratch({ [name]: copy }, async (scratch) => {
    if (!scratch) return;
    const { args, env } = client.validation!;
    const homes = ["HOME", "USERPROFILE", "TMPDIR", folderVariable(client)].map((
      key,
    ) => [key, scratch]);
    const kept = ["PATH", "SystemRoot"].map((key) => [key, machine.env(key) ?? ""]);
    const variables = { ...Object.fromEntries([...homes, ...kept]), ...env };
    return await runBounded([program, ...args], { env: variables, clearEnv: true, cwd: scratch });
  });
}

function knownFault(settings: unknown, known: Validation["known"]): string | undefined {
  const find = (
    value: unknown,
    [key, ...rest]: string[],
    rule: string | string[],
  ): string[] | undefined => {
    if (key === undefined) {
      const type = isRecord(value) ? "object" : typeof value === "object" ? "other" : typeof value;
      return (Array.isArray(rule) ? rule.includes(value as string) : type === rule)
        ? undefined
        : [];
    }
    for (const [name, inner] of Object.entries(value ?? {})) {
      const below = (key === "*" || key === name) && find(inner, rest, rule);
      if (below) return [name, ...below];
    }
  };
  return Object.entries(known).map(([key, rule]) => find(settings, key.split("."), rule)).find(
    Boolean,
  )?.join(".");
}
