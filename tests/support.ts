// The black-box tests run the source, or the binary that FINDINGS_BINARY names.
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { CLIENTS } from "../lib/clients/declarations.ts";
import { locate, pathIn } from "../lib/clients/place.ts";
import { thisMachine } from "../lib/system/places.ts";
import { findPrograms } from "../lib/system/programs.ts";
import { ROOT } from "../scripts/support.ts";

export { ROOT };
export const BINARY = Deno.env.get("FINDINGS_BINARY") && resolve(Deno.env.get("FINDINGS_BINARY"));
export const PROGRAM = BINARY
  ? [BINARY]
  : [Deno.execPath(), "run", "-qA", `--config=${ROOT}/deno.json`, `${ROOT}/main.ts`];
/** The same as words for a shell. */
export const PROGRAM_LINE = PROGRAM.map((word) => `'${word}'`).join(" ");
export const DATA = ".local/share/cartographer-findings";
export const SHIM = `${DATA}/cartographer-write-findings.sh`;
/** The seed and the number of runs of the property tests. */
export const runs = (count) => ({
  seed: Number(Deno.env.get("FINDINGS_SEED") ?? 1),
  numRuns: count * Number(Deno.env.get("FINDINGS_RUNS") ?? 1),
});

/** Runs a command to its end. With `env`, it gets those variables and no others. */
export function exec(command, { env, ...options } = {}) {
  // Deno's `spawnSync` adds its `env` to ours, which could point a test at real config folders.
  // It also loses the result of a command that leaves before its input is written; `cat` stays.
  const variables = Object.entries(env ?? {}).map((pair) => pair.join("="));
  const clearing = env
    ? ["/usr/bin/env", "-i", ...variables, "/bin/sh", "-c", '/bin/cat | "$@"', "sh"]
    : [];
  const [program, ...args] = [...clearing, ...command];
  const { status, signal, stdout, stderr, error } = spawnSync(program, args, {
    encoding: "utf8",
    input: "",
    maxBuffer: 1 << 26,
    ...options,
  });
  if (error) throw error;
  return { code: status ?? signal, stdout, stderr };
}

const DENO_DIR = JSON.parse(exec([Deno.execPath(), "info", "--json"]).stdout).denoDir;

export const which = (name) => findPrograms(name, thisMachine())[0];

/** Whether to skip a test for want of these programs. Under FINDINGS_STRICT, none is skipped. */
export const lacks = (...programs) => !Deno.env.get("FINDINGS_STRICT") && !programs.every(which);

export const fixture = (name) => fs.readFileSync(`${ROOT}/tests/fixtures/${name}.json`, "utf8");
export const finding = (at = 0, more = {}) => ({
  path: `ops/${at}.md`,
  check: "orphan",
  message: "no inbound links",
  ...more,
});
export const blocks = (...texts) => texts.map((text) => ({ type: "text", text }));
export const payload = (tool_response, more = {}) =>
  JSON.stringify({ tool_name: "mcp__kb__concept_write", tool_response, ...more });
export const write = (findings, more) =>
  payload(blocks(JSON.stringify({ id: "a", findings })), more);

/** A throwaway home folder, with a folder of fake programs first on its PATH. */
export class Home {
  constructor(name = "home") {
    this.root = fs.realpathSync(Deno.makeTempDirSync());
    this.dir = join(this.root, name);
    this.bin = join(this.root, "bin");
    this.project = join(this.root, "project");
    for (const folder of [this.dir, this.bin, this.project]) fs.mkdirSync(folder);
    // Nothing else is on PATH, so that no client installed on this machine is ever found.
    this.env = { HOME: this.dir, PATH: this.bin, DENO_DIR, DENO_NO_UPDATE_CHECK: "1" };
  }

  [Symbol.dispose]() {
    fs.rmSync(this.root, { recursive: true, force: true });
  }

  path = (file) => resolve(this.dir, file);
  has = (file) => fs.existsSync(this.path(file));
  read = (file) => fs.readFileSync(this.path(file), "utf8");
  json = (file) => JSON.parse(this.read(file));
  remove = (file) => fs.rmSync(this.path(file), { recursive: true });

  write(file, content, mode) {
    fs.mkdirSync(dirname(this.path(file)), { recursive: true });
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    fs.writeFileSync(this.path(file), isRaw ? content : `${JSON.stringify(content, null, 2)}\n`);
    if (mode) fs.chmodSync(this.path(file), mode);
    return this.path(file);
  }

  link(file, target) {
    fs.mkdirSync(dirname(this.path(file)), { recursive: true });
    fs.symlinkSync(this.path(target), this.path(file));
  }

  script = (name, body) => this.write(join(this.bin, name), `#!/bin/sh\n${body}\n`, 0o755);
  config = (text) => this.write(".cartographer.yaml", text);

  get machine() {
    return {
      os: "linux",
      home: this.dir,
      project: this.project,
      env: (name) => this.env[name] || undefined,
    };
  }

  /** The path of a place in a client's declaration. */
  place(id, place) {
    const client = CLIENTS.find((client) => client.id === id);
    const { machine } = this;
    return pathIn({ client, folder: locate(client.folder, machine), machine }, place);
  }

  hookFile = (id) => this.place(id, CLIENTS.find((client) => client.id === id).hook.file);

  /** Makes the clients look installed, at their probed versions; by default all but OpenCode 1. */
  with(...ids) {
    for (const { id, program, probed } of CLIENTS) {
      if (ids.length ? !ids.includes(id) : id === "opencode-1") continue;
      this.script(program, `echo ${probed}`);
      fs.mkdirSync(this.place(id, ""), { recursive: true });
    }
    return this;
  }

  exec = (command, options) => exec(command, { env: this.env, cwd: this.project, ...options });
  run = (...args) => this.exec([...PROGRAM, ...args]);

  /** Runs a command that has to succeed. */
  ok(...args) {
    const result = this.run(...args);
    if (result.code !== 0) {
      throw new Error(`${args.join(" ")} exited ${result.code}\n${result.stdout}${result.stderr}`);
    }
    return result.stdout;
  }

  /** One client's part of what a command prints with --json, and the exit code. */
  report(id, ...args) {
    const { code, stdout, stderr } = this.run(...args, "--json");
    if (!stdout) throw new Error(stderr);
    return { code, ...JSON.parse(stdout).clients.find((client) => client.id === id) };
  }

  status = (id) => this.report(id, "status", "--client", id);

  /** Runs a client's registered command, as the client would. */
  call = (id, input, options) =>
    this.exec(["/bin/sh", "-c", commandOf(this, CLIENTS.find((client) => client.id === id))], {
      input,
      ...options,
    });

  /** Loads a plugin as a client in this home would, and returns its one export. */
  async plugin(path) {
    // Tests share a process and its HOME, so the plugin's one question about that is answered here.
    const text = this.read(path).replace(
      'import { homedir } from "node:os";',
      () => `const homedir = () => ${JSON.stringify(this.dir)};`,
    );
    const { default: plugin, ...others } = await import(
      pathToFileURL(this.write(`${this.root}/${crypto.randomUUID()}.js`, text)).href
    );
    if (Object.keys(others).length > 0) throw new Error("clients call every export");
    return plugin;
  }

  /** Every folder in the home folder. */
  folders = () =>
    fs.readdirSync(this.dir, { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isDirectory()
    )
      .map((entry) => relative(this.dir, join(entry.parentPath, entry.name))).sort();

  /** Every file and link in the home folder. */
  files() {
    const entries = fs.readdirSync(this.dir, { recursive: true, withFileTypes: true });
    return Object.fromEntries(
      entries.filter((entry) => !entry.isDirectory()).map((entry) => {
        const path = join(entry.parentPath, entry.name);
        const content = entry.isSymbolicLink()
          ? `-> ${fs.readlinkSync(path)}`
          : fs.readFileSync(path, "latin1");
        return [relative(this.dir, path), content];
      }),
    );
  }
}

export const COMMAND_CLIENTS = CLIENTS.filter(({ hook }) => hook.kind === "command");
/** Those whose entry goes into a file that the user owns. */
export const SHARED_CLIENTS = COMMAND_CLIENTS.filter(({ hook }) => !hook.header);
export const usersGroup = (command = "echo mine") => ({
  matcher: "Edit",
  hooks: [{ type: "command", command }],
});
export const listOf = (home, { id, hook }) =>
  hook.keys.reduce((value, key) => value[key], home.json(home.hookFile(id)));
export const commandOf = (home, client) => {
  const entry = listOf(home, client).at(-1);
  return entry.bash ?? entry.hooks[0].command;
};

/** A text that was folded for the terminal, on one line. */
export const unfolded = (text) => text.replace(/\n {2,}/g, " ");

/** Test options for what needs Linux, root, the compiled binary and these programs. */
export const needsRoot = (...programs) => ({
  ignore: !Deno.env.get("FINDINGS_STRICT") &&
    (!BINARY || Deno.build.os !== "linux" || Deno.uid() !== 0 || lacks(...programs)),
});
