import { ABSENT, CLIENTS } from "../providers/clients.ts";
import { table } from "./text.ts";

interface Declaration {
  id: string;
  name: string;
  channel: string;
  probed: string;
  range: string;
  onByDefault: boolean;
  limits: string[];
}

/** The declarations, as `clients --json` prints them. */
export function declarations(): { clients: Declaration[]; absent: typeof ABSENT } {
  const clients = CLIENTS.map(({ id, name, hook, probed, range, offByDefault, limits }) => ({
    id,
    name,
    channel: hook.kind === "command" ? hook.channel : "plugin",
    probed,
    range,
    onByDefault: !offByDefault,
    limits: [...offByDefault ? [`Off by default: ${offByDefault}`] : [], ...limits],
  }));
  return { clients, absent: ABSENT };
}

export function renderDeclarations(): string {
  const { clients, absent } = declarations();
  const rows = clients.flatMap(({ id, name, channel, probed, limits: [first = "", ...more] }) => [
    [id, name, channel, probed, first],
    ...more.map((limit) => ["", "", "", "", limit]),
  ]);
  return [
    table(["ID", "CLIENT", "CHANNEL", "PROBED", "LIMITS"], rows),
    table(["NOT SERVED", "REASON"], absent.map(({ name, reason }) => [name, reason])),
  ].join("\n\n");
}
