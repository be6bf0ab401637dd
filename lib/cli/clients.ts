// `clients`: the declarations.
import { ABSENT, CLIENTS } from "../clients/declarations.ts";
import { type Output, paragraphs, table, wrap } from "./text.ts";

const ID_WIDTH = 13;

export function listClients(): Output {
  const clients = CLIENTS.map(({ id, name, hook, probed, range, offByDefault, limits }) => ({
    id,
    name,
    channel: hook.kind === "command" ? hook.channel : "plugin",
    probed,
    range,
    onByDefault: !offByDefault,
    limits: offByDefault ? [`Off by default: ${offByDefault}`, ...limits] : limits,
  }));
  const text = paragraphs([
    table(
      ["ID", "CLIENT", "CHANNEL", "PROBED"],
      clients.map(({ id, name, channel, probed }) => [id, name, channel, probed]),
    ),
    ["LIMITS", ...clients.flatMap(({ id, limits }) => limitLines(id, limits))].join("\n"),
    table(["NOT SERVED", "REASON"], ABSENT.map(({ name, reason }) => [name, reason])),
  ]);
  return { text, data: { clients, absent: ABSENT }, ok: true };
}

function limitLines(id: string, limits: string[]): string[] {
  return limits.map((limit, index) => {
    const label = index === 0 ? id : "";
    return wrap(`${label.padEnd(ID_WIDTH)}${limit}.`, ID_WIDTH);
  });
}
