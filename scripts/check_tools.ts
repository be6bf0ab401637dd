// Usage: deno task check-tools DIR, where DIR is a checkout of Cartographer.
import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { WRITE_TOOLS } from "../lib/note/tools.ts";
import { runScript } from "./support.ts";

const DEFINITION = /(?:^|\bTool\{)[ \t]*Name:[ \t]*"([^"]+)",/m;
const READ_ONLY = /\bReadOnly:\s*true\b/;
const RETURNS_FINDINGS = [
  /\["findings"\]\s*=(?!=)/,
  /"findings":/,
  /\bFindings:/,
  /\\nfindings:/,
  // Its result holds findings, unless the caller discards it.
  /(?<!func |\b_, \w+ :?= )\bapplyConceptMoves\(/,
];

await runScript(() => {
  if (Deno.args.length !== 1) throw new Error("Usage: deno task check-tools DIR");
  const folder = resolve(
    Deno.env.get("INIT_CWD") ?? ".",
    Deno.args[0],
    join("internal", "mcpserver"),
  );
  const files = (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => /^tools_.*(?<!_test)\.go$/.test(name));

  const found = new Set<string>();
  for (const file of files) {
    const code = Deno.readTextFileSync(join(folder, file)).replace(/^[ \t]*\/\/.*/gm, "");
    // After the text before the first definition, names and their spans take turns.
    const parts = code.split(DEFINITION);
    for (let at = 1; at < parts.length; at += 2) {
      const [tool, span] = [parts[at], parts[at + 1]];
      if (!READ_ONLY.test(span) && RETURNS_FINDINGS.some((form) => form.test(span))) {
        found.add(tool);
      }
    }
  }
  if (found.size === 0) throw new Error(`No tool that returns findings in ${folder}/tools_*.go`);

  const drift = [
    ...[...found].filter((tool) => !WRITE_TOOLS.includes(tool))
      .map((tool) => `${tool} returns findings but is not in WRITE_TOOLS`),
    ...WRITE_TOOLS.filter((tool) => !found.has(tool))
      .map((tool) => `${tool} is in WRITE_TOOLS but does not return findings`),
  ];
  if (drift.length > 0) throw new Error(drift.join("\n"));
  console.log(`The ${found.size} write tools that return findings are the ones listed.`);
  return 0;
});
