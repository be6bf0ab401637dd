// States of a user's files that silence a hook or hide their own text. In each, `status` has to
// predict what the real client then does, which is what proves a declaration's rules.
import { dirname } from "node:path";
import { stringify as toToml } from "smol-toml";
import type { Client, Place } from "../../lib/providers/client.ts";
import { attempt } from "../../lib/provision/machine.ts";

type Locate = (place: Place) => string;

export interface Trap {
  /** Run before `sync`. The model then has to get all of ours, and `USERS_TEXT` as it would without. */
  before?(locate: Locate): void;
  /** Whether the config folder is moved by its variable. */
  moved?: boolean;
  /** Run after `sync`. */
  after?(locate: Locate): void;
}

export const USERS_TEXT = "text-of-the-user";

function edit(path: string, change: (text: string) => string): void {
  Deno.mkdirSync(dirname(path), { recursive: true });
  Deno.writeTextFileSync(path, change(attempt(() => Deno.readTextFileSync(path)) ?? ""));
}

function set(path: string, keys: string[], value: unknown): void {
  const into = (object: Record<string, unknown>): Record<string, unknown> => {
    const parent = keys.slice(0, -1).reduce((at, key) => (at[key] ??= {}) as typeof at, object);
    parent[keys.at(-1)!] = value;
    return object;
  };
  edit(
    path,
    (text) =>
      path.endsWith(".toml")
        ? `${text}\n${toToml(into({}))}`
        : JSON.stringify(into(JSON.parse(text || "{}"))),
  );
}

const usersFile = (place: Place): Trap => ({
  before: (locate) => edit(locate(place), () => `${USERS_TEXT}\n`),
});

/** A hook of the user's before the tool call or after it, which Droid shows to the model. */
const usersHook = (place: Place, keys: string[]): Trap => ({
  before(locate) {
    const command = `echo ${USERS_TEXT} >&2; exit 2`;
    set(locate(place), keys, [{ matcher: ".*", hooks: [{ type: "command", command }] }]);
  },
});

const BY_HAND: Record<string, Record<string, Trap>> = {
  codex: {
    "no approval": {
      after: (locate) => edit(locate("config.toml"), (text) => text.replace("sha256:", "sha256:0")),
    },
    "disabled": {
      after: (locate) => edit(locate("config.toml"), (text) => `${text}\nenabled = false\n`),
    },
    "moved down": {
      after: (locate) => edit(locate("hooks.json"), (text) => text.replace("[", '[{"hooks":[]},')),
    },
    "handler without a command": {
      after: (locate) =>
        set(locate("hooks.json"), ["hooks", "Stop"], [{ hooks: [{ type: "command" }] }]),
    },
    "prompt handler": {
      after: (locate) =>
        set(locate("hooks.json"), ["hooks", "Stop"], [{ hooks: [{ type: "prompt" }] }]),
    },
  },
  kilo: {
    "user's AGENTS.md, folder moved": { ...usersFile("~/.config/kilo/AGENTS.md"), moved: true },
  },
  "opencode-1": {
    "user's AGENTS.md, folder moved": { ...usersFile("~/.config/opencode/AGENTS.md"), moved: true },
  },
  droid: {
    "user's hook in settings.json": usersHook("settings.json", ["hooks", "PostToolUse"]),
    "user's hook in hooks.json": usersHook("hooks.json", ["PostToolUse"]),
    "user's hook in hooks/hooks.json": usersHook("hooks/hooks.json", ["PostToolUse"]),
    "later hooks.json": { after: (locate) => set(locate("hooks.json"), ["PostToolUse"], []) },
    "user's ~/.agents/AGENTS.md": usersFile("~/.agents/AGENTS.md"),
    "user's CLAUDE.md": usersFile("CLAUDE.md"),
  },
};

/** A client's traps by name: most follow from its declaration. */
export function trapsOf({ id, hook, instructions, switches = [] }: Client): Record<string, Trap> {
  const traps = { ...BY_HAND[id] };
  for (const place of "loads" in instructions ? instructions.loads : []) {
    traps[`user's ${place}`] = usersFile(place);
  }
  for (const { files, keys, off } of switches) {
    for (const file of files) {
      const value = typeof off === "string" ? [off] : off;
      traps[`${keys.join(".")} in ${file}`] = { after: (locate) => set(locate(file), keys, value) };
    }
  }
  if (hook.kind !== "command") return traps;

  const damage = (change: (text: string) => string): Trap => ({
    after: (locate) => edit(locate(hook.file), change),
  });
  traps["comment"] = damage((text) => `// note\n${text}`);
  traps["trailing comma"] = damage((text) => text.replace(/\s*\}\s*$/, ",\n}\n"));
  traps["byte order mark"] = damage((text) => `\uFEFF${text}`);
  traps["unknown key"] = { after: (locate) => set(locate(hook.file), ["unheardOf"], 1) };
  for (const key of Object.keys(hook.dialect.types ?? {})) {
    traps[`${key} as a list`] = { after: (locate) => set(locate(hook.file), [key], [1]) };
    traps[`${key} as null`] = { after: (locate) => set(locate(hook.file), [key], null) };
  }
  traps["shim deleted"] = {
    after: (locate) =>
      Deno.removeSync(locate("~/.local/share/cartographer-findings"), { recursive: true }),
  };
  return traps;
}
