import { ABSENT, CLIENTS } from "../clients/declarations.ts";
import { table, wrap } from "./text.ts";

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
  const entry = (id: string, text: string): string => wrap(`${id.padEnd(13)}${text}`, 13);
  return [
    table(
      ["ID", "CLIENT", "CHANNEL", "PROBED"],
      clients.map(({ id, name, channel, probed }) => [id, name, channel, probed]),
    ),
    [
      "LIMITS",
      ...clients.flatMap(({ id, limits }) =>
        limits.map((limit, at) => entry(at ? "" : id, `${limit}.`))
      ),
    ].join("\n"),
    table(["NOT SERVED", "REASON"], absent.map(({ name, reason }) => [name, reason])),
  ].join("\n\n");
}
