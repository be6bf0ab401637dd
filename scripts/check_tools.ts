// Usage: deno task check-tools DIR, where DIR is a checkout of Cartographer.
import { basename, join, resolve } from "node:path";
import { WRITE_TOOLS } from "../lib/hook/tools.ts";
import { listFolder } from "../lib/provision/disk.ts";
import { runScript } from "./support.ts";

const DEFINITION = /^[ \t]*Name:[ \t]*"([^"]+)",/m;
const RETURNS_FINDINGS =
  /\bresult\["findings"\]\s*=(?!=)|\bFindings:|\\nfindings:|(?<!func )\bapplyConceptMoves\(/;

await runScript(() => {
  if (Deno.args.length !== 1) throw new Error("Usage: deno task check-tools DIR");
  const folder = resolve(
    Deno.env.get("INIT_CWD") ?? ".",
    Deno.args[0],
    join("internal", "mcpserver"),
  );
  const files = listFolder(folder).filter((path) =>
    /^tools_.*(?<!_test)\.go$/.test(basename(path))
  );

  const found = new Set<string>();
  for (const file of files) {
    const code = Deno.readTextFileSync(file).replace(/^[ \t]*\/\/.*/gm, "");
    // After the text before the first definition, names and their spans take turns.
    const parts = code.split(DEFINITION);
    for (let at = 1; at < parts.length; at += 2) {
      if (RETURNS_FINDINGS.test(parts[at + 1])) found.add(parts[at]);
    }
  }
  if (found.size === 0) throw new Error(`No tool that returns findings in ${folder}/tools_*.go`);

  const drift = [
    ...[...found].filter((tool) => !WRITE_TOOLS.includes(tool))
      .map((tool) => `${tool} returns findings but is not in lib/hook/tools.ts`),
    ...WRITE_TOOLS.filter((tool) => !found.has(tool))
      .map((tool) => `${tool} is in lib/hook/tools.ts but does not return findings`),
  ];
  if (drift.length > 0) throw new Error(drift.join("\n"));
  console.log(`The ${found.size} tools that return findings are the ones listed.`);
  return 0;
});
