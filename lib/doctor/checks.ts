// What keeps an installed hook from firing, or makes it fire twice.
import { basename, dirname, join } from "node:path";
import { PROGRAM, SHIM_NAME } from "../base/names.ts";
import { approval, hasOwnHooks } from "../clients/codex.ts";
import { type Handler, handlersIn } from "../edit/hook_list.ts";
import { parseIfValid } from "../edit/json_text.ts";
import type { Issue } from "../sync/step.ts";
import type { Want } from "../sync/wants.ts";
import { listFolder, realPath, textOf } from "../system/files.ts";
import { folderVariable, locate, type Machine } from "../system/places.ts";
import { filesAt, readSettings, switchedOff } from "./switches.ts";
import { invalidValue } from "./validation.ts";

/** Part of any path to our shim. The Go client has the same name in another folder. */
const SHIM_IN_FOLDER = `${PROGRAM}/${SHIM_NAME}.`;

/** `managed` has the real files that `sync` looks after. */
export function checks(
  hook: Want,
  machine: Machine,
  managed: string[],
): Issue[] {
  const handlers = handlersOf(hook.file.text, hook);
  const ours = handlers.find(({ isOurs }) => isOurs);
  return [
    ...switchedOff(hook, machine),
    ...trust(hook, ours, machine),
    ...invalidValue(hook),
    ...copies(hook, ours, machine, managed),
    ...handlers.some(({ isOurs, commands }) => !isOurs && commands.join().includes(SHIM_IN_FOLDER))
      ? [{
        code: "users-hook",
        effect: "warns" as const,
        site: hook.site,
        path: hook.path,
        message:
          `${hook.path} has a hook of yours that mentions the shim, so the note may come twice`,
        fix: `If so, take the shim out of it, or opt ${hook.site!.client.id} out.`,
      }]
      : [],
  ];
}

function handlersOf(text = "", { keys }: Want): Handler[] {
  return keys && text.includes(SHIM_NAME) ? handlersIn(parseIfValid(text), keys) : [];
}

/** Copies of our hook in the other places that the client loads. */
function copies(
  hook: Want,
  ours: Handler | undefined,
  machine: Machine,
  managed: string[],
): Issue[] {
  const { client } = hook.site!;
  const dedupes = client.hook.kind === "command" && client.hook.dedupes;
  const isCopy = (path: string): boolean => {
    const text = textOf(path);
    if (!text || managed.includes(realPath(path))) return false;
    if (!hook.keys) return hook.edit.holds(text);
    if (path.endsWith(".toml")) return text.includes(SHIM_IN_FOLDER);
    return handlersOf(text, hook).some((copy) =>
      copy.isOurs && !(dedupes && copy.commands[0] === ours?.commands[0])
    );
  };
  return (client.alsoLoads ?? []).flatMap((place) => filesAt(place, hook, machine))
    .flatMap((path) => /\.(json|toml)$/.test(path) ? path : listFolder(path))
    .filter((path) => /\.(json|toml|js|ts)$/.test(path) && isCopy(path))
    .map((path) => ({
      code: "duplicated",
      effect: "fails",
      site: hook.site,
      path,
      message: `${path} has a duplicate of the hook, so the note may come twice`,
      fix: `Remove the copy there; ${PROGRAM} manages only ${hook.path}.`,
    }));
}

/** The user's approval, for a client that asks for one. */
function trust(
  { site, path: hookPath }: Want,
  ours: Handler | undefined,
  machine: Machine,
): Issue[] {
  const { hook, name, program } = site!.client;
  if (hook.kind !== "command" || !hook.trust || !ours) return [];
  const path = locate(hook.trust, machine, site);
  const issue = (
    code: string,
    message: string,
    fix: string,
    effect: Issue["effect"] = "silences",
  ): Issue => ({ code, effect, site, path, message, fix });
  const config = readSettings(path);
  if (!config) {
    return [issue("syntax", `${path} is not valid TOML`, `Run \`${program}\` to see where.`)];
  }

  // The key has the file's path: with links resolved if a variable named the folder, else without.
  const isNamed = site!.moved || machine.env(folderVariable(site!.client));
  const file = isNamed ? join(realPath(dirname(hookPath)), basename(hookPath)) : hookPath;
  const open = `Start \`${program}\`, open /hooks and`;
  const issues = {
    trusted: [],
    untrusted: [
      issue(
        "untrusted",
        `${name} skips the hook in ${hookPath} until you trust it`,
        `${open} approve ${PROGRAM}.`,
      ),
    ],
    disabled: [
      issue(
        "switched-off",
        `${path} has the hook disabled (enabled = false)`,
        `${open} enable it.`,
      ),
    ],
  }[approval(config, file, ours, machine.os === "windows")];
  if (!hasOwnHooks(config)) return issues;
  const message = `${path} has hooks too, so ${name} warns at each start; all of them run`;
  return [
    ...issues,
    issue("two-files", message, `To end the warning, move those to ${hookPath}.`, "warns"),
  ];
}
