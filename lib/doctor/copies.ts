// What makes the note come twice.
import type { Issue } from "../base/issue.ts";
import { PROGRAM, SHIM_NAME } from "../base/names.ts";
import type { InstalledHook } from "../clients/client.ts";
import { handlersOf } from "../clients/entry.ts";
import { pathsIn } from "../clients/place.ts";
import { listFolder, realPath, textOf } from "../system/files.ts";

/** Part of any path to our shim. The Go client has the same name in another folder. */
const SHIM_IN_FOLDER = `${PROGRAM}/${SHIM_NAME}.`;

/** Copies of our hook in the other places that the client loads. */
export function checkCopies(hook: InstalledHook): Issue[] {
  const { profile } = hook;
  return (profile.client.alsoLoads ?? []).flatMap((place) => pathsIn(profile, place))
    .flatMap((path) => /\.(json|toml)$/.test(path) ? path : listFolder(path))
    .filter((path) => /\.(json|toml|js|ts)$/.test(path) && isCopy(path, hook))
    .map((path) => ({
      code: "duplicated",
      effect: "fails",
      path,
      message: `${path} has a duplicate of the hook, so the note may come twice`,
      fix: `Remove the copy there; ${PROGRAM} manages only ${hook.path}.`,
    }));
}

function isCopy(path: string, { profile, edit, handler, managed }: InstalledHook): boolean {
  const { hook } = profile.client;
  const text = textOf(path);
  if (!text || managed.includes(realPath(path))) return false;
  if (hook.kind === "plugin") return edit.holds(text);
  if (path.endsWith(".toml")) return text.includes(SHIM_IN_FOLDER);
  if (!edit.holds(text)) return false;
  const lists = [hook, ...hook.hiddenBy ?? []];
  return lists.flatMap(({ keys }) => handlersOf(text, keys)).some(({ isOurs, commands }) => {
    const runsOnce = hook.dedupes && commands[0] === handler?.commands[0];
    return isOurs && !runsOnce;
  });
}

/** A hook that the user wrote around the shim. It is theirs, so this is only a warning. */
export function checkUsersHooks({ profile, path, usersCommands }: InstalledHook): Issue[] {
  if (!usersCommands.some((command) => command.includes(SHIM_IN_FOLDER))) return [];
  return [{
    code: "users-hook",
    effect: "warns",
    path,
    message: `${path} has a hook of yours that mentions the shim, so the note may come twice`,
    fix: `If so, take the shim out of it, or opt ${profile.client.id} out.`,
  }];
}
