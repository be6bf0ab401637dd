// The clients' files.
import { CLIENTS } from "../../lib/clients/declarations.ts";
import { WINDOWS } from "./process.ts";

export const clientOf = (id) => CLIENTS.find((client) => client.id === id);

export const COMMAND_CLIENTS = CLIENTS.filter(({ hook }) => hook.kind === "command");
/** Those whose entry goes into a file that the user owns. */
export const SHARED_CLIENTS = COMMAND_CLIENTS.filter(({ hook }) => !hook.header);
export const SHARED_IDS = SHARED_CLIENTS.map(({ id }) => id);
export const usersGroup = (command = "echo mine") => ({
  matcher: "Edit",
  hooks: [{ type: "command", command }],
});
export const listOf = (home, { id, hook }) =>
  hook.keys.reduce((value, key) => value[key], home.json(home.hookFile(id)));
export const commandOf = (home, client) => {
  const entry = listOf(home, client).at(-1);
  const handler = entry.hooks?.[0] ?? entry;
  return handler[(WINDOWS ? client.hook.windows : client.hook.posix).field ?? "command"];
};

export const withList = ({ hook }, list) => ({ hooks: { [hook.keys[1]]: list } });

export const BLOCK = /cartographer-findings:begin/;
