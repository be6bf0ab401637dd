// What is known to keep an installed hook from firing, or to make it fire twice.
import type { Issue } from "../base/issue.ts";
import type { Check, InstalledHook } from "../clients/client.ts";
import { handlersOf } from "../clients/entry.ts";
import type { ClientWant, Plan } from "../sync/types.ts";
import { checkCopies, checkUsersHooks } from "./copies.ts";
import { checkSwitches } from "./switches.ts";

/** These are for every client. A declaration can bring more. */
const CHECKS: Check[] = [checkSwitches, checkCopies, checkUsersHooks];

export function runChecks({ site, path, file, edit, keys }: ClientWant, { steps }: Plan): Issue[] {
  const handlers = keys ? handlersOf(file.text, keys) : [];
  const hook: InstalledHook = {
    profile: site,
    path,
    edit,
    handler: handlers.find(({ isOurs }) => isOurs),
    usersCommands: handlers.flatMap(({ isOurs, commands }) => isOurs ? [] : commands),
    managed: steps.map((step) => step.file.real),
  };
  return [...CHECKS, ...site.client.checks ?? []].flatMap((check) => check(hook));
}
