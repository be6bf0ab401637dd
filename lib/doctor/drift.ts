// Where the machine differs from what was asked for.
import { PROGRAM } from "../base/names.ts";
import type { Client } from "../clients/client.ts";
import type { Choice } from "../sync/select.ts";
import type { Change, Issue } from "../sync/step.ts";
import { inRange } from "../sync/version.ts";
import { holdsOurs, type Want } from "../sync/wants.ts";

/** A pending change, as `status` reports it. */
export function drifted({ wants, before }: Change, named: Client[]): Issue[] {
  const fix = `Run \`${PROGRAM} sync${named.map(({ id }) => ` --client ${id}`).join("")}\`.`;
  return wants.filter(({ role }) => role !== "ledger").map((want) => {
    const { site, role, path, goal, edit, hides } = want;
    const issue = (code: string, state: string, silences = false): Issue => {
      const message = `${path}: the ${
        role === "instructions" ? "instructions text" : role
      } ${state}`;
      return { code, effect: silences ? "silences" : "fails", site, path, message, fix };
    };
    if (hides) return issue("hides", `hides your ${hides}`);
    if (goal === "remove") return issue("unwanted", "should no longer be there");
    if (!holdsOurs(want)) return issue("missing", "is missing", role !== "instructions");
    // The trial judges a shim that is there.
    const { drift, works } = edit.drift(before!);
    return issue(drift.replaceAll(" ", "-"), `is ${drift}`, role === "hook" && !works);
  });
}

/** An entry that stays, though this client should lose it, since another reads the same file. */
export function sharing(hooks: Want[], owners: Map<Want, Want>): Issue[] {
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
        fix: `To remove it, opt both out, or run \`uninstall --client ${
          site!.client.id
        } --client ${id}\`.`,
      };
    },
  );
}

export function versionIssues(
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
