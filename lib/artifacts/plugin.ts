import cline from "../../shims/plugins/cline.js" with { type: "text" };
import feedback from "../../shims/plugins/feedback.js" with { type: "text" };
import opencode from "../../shims/plugins/opencode.js" with { type: "text" };
import opencode_1 from "../../shims/plugins/opencode_1.js" with { type: "text" };
import pi from "../../shims/plugins/pi.js" with { type: "text" };
import { toolPattern } from "../hook/tools.ts";
import type { Plugin } from "../providers/client.ts";
import type { Artifact } from "./artifact.ts";
import { HEADER, ownFile } from "./own_file.ts";
import { fill } from "./quote.ts";
import type { Setup } from "./shim.ts";

const SOURCES: Record<Plugin["source"], string> = { cline, opencode, opencode_1, pi };

/** A plugin as one file with one export, since clients load every file and call every export. */
export function pluginFile({ source }: Plugin, { shim, extraTools }: Setup): Artifact {
  const shared = fill(feedback.replace(/^export /gm, ""), {
    SHIM: JSON.stringify(shim),
    TOOL_PATTERN: JSON.stringify(toolPattern(extraTools)),
  });
  return ownFile(`// ${HEADER}\n${shared}${SOURCES[source].replace(/^import .*\n/, "")}`);
}
