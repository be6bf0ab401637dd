// What `status` claims. It can prove that a hook is blocked, never that it works.
import type { Issue } from "../base/issue.ts";
import { CONFIG_FILE, PROGRAM } from "../base/names.ts";
import type { Choice, Request, Verdict } from "../sync/types.ts";
import type { Examination } from "./examine.ts";

/** `ready` means installed, tried, and nothing known stops it. */
export type State = "ready" | "blocked" | "outdated" | "missing" | Exclude<Verdict, "wanted">;

export function profileState(
  { site, installed, current, issues }: Examination,
  shimIssues: Issue[],
): State {
  if (!installed) return site.goal === "add" ? "missing" : "off";
  // A hook that is about to be removed is not compared with what we would write.
  if (site.goal === "remove" && !current) return "outdated";
  const silencing = [...issues, ...shimIssues].filter(({ effect }) => effect === "silences");
  if (silencing.length === 0) return "ready";
  // Another release's hook may well work, but it is not what the trial ran.
  return silencing.every(({ code }) => code === "out-of-date") ? "outdated" : "blocked";
}

/** The worst state among the client's profiles. */
export function clientState(verdict: Verdict, profiles: State[]): State {
  const worstFirst: State[] = ["blocked", "missing", "outdated", "ready"];
  const worst = worstFirst.find((state) => profiles.includes(state));
  return worst ?? (verdict === "wanted" ? "missing" : verdict);
}

/**
 * `status --client` is a gate, so a client without any hook fails it, also when that is intended.
 */
export function noHookIssues(
  { client, verdict, reason, advice }: Choice,
  { named }: Request,
): Issue[] {
  if (!named.includes(client) || verdict === "stands aside") return [];
  const sync = `\`${PROGRAM} sync --client ${client.id}\``;
  const fix = advice ?? `If it should have one, change that in ~/${CONFIG_FILE} and run ${sync}.`;
  return [{ code: "no-hook", effect: "fails", message: reason ?? "has no hook", fix }];
}
