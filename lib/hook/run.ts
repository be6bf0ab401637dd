import { type Answer, CHANNELS, isChannel } from "../clients/channels.ts";
import { decide } from "../note/decide.ts";
import { env, print, readInput } from "../system/io.ts";
import { log } from "./log.ts";
import { readSavedResult } from "./saved_result.ts";

/** Runs `hook ARGS` on standard input and returns the exit code. Every failure is silence and 0. */
export async function runHook(args: string[]): Promise<number> {
  try {
    // Set by the shim, whose grep has already waited for the end of the input.
    const reply = answer(args, await readInput(!env("CARTOGRAPHER_FINDINGS_READ")));
    if (!reply) return 0;
    print(reply.stream, reply.text);
    return reply.code;
  } catch {
    return 0;
  }
}

/** What `hook ARGS` says about one payload, if anything. */
export function answer([hook, ...args]: string[], input: string): Answer | undefined {
  const given: Record<string, string[]> = { channel: [], tool: [], mute: [], client: [], log: [] };
  for (let at = 0; at < args.length; at++) {
    const [option, ...rest] = args[at].split("=");
    const value = rest.length > 0 ? rest.join("=") : args[++at];
    if (!option.startsWith("--") || !Object.hasOwn(given, option.slice(2)) || !value) return;
    given[option.slice(2)].push(value);
  }
  const channel = given.channel.at(-1) ?? "stderr";
  if (hook !== "write-findings" || !isChannel(channel)) return;

  const decision = decide(input, { extraTools: given.tool, mute: given.mute }, readSavedResult);
  if (given.log[0]) log(given.log[0], given.client[0], decision);
  return "silent" in decision ? undefined : CHANNELS[channel](decision);
}
