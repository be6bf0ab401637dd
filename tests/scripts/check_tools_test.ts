import assert from "node:assert/strict";
import { ROOT } from "../../scripts/support.ts";
import { Home } from "../support/home.ts";

const LISTED = [
  "concept_write",
  "concept_new",
  "concept_patch",
  "concept_batch",
  "concept_move",
  "concept_archive",
  "supersede",
  "index_patch",
  "cross_link_rewrite",
];
const FORMS = [
  'result["findings"] = found',
  'reply["findings"] = found',
  'return encode(map[string]any{"page": page, "findings": found})',
  "row := entry{Findings: found}",
  'text += "\\nfindings:\\n"',
  "reply, failure := applyConceptMoves(k, moves)",
];
const tool = (name, body, fields = "") =>
  `func make() Tool {\n\treturn Tool{\n\t\tName:    "${name}",\n${fields}\t\tHandler: func() {\n${body}\n},\n\t}\n}\n`;
const listed = LISTED.map((name, at) => tool(name, FORMS[at % FORMS.length]));

function check(files) {
  using home = new Home();
  for (const [name, tools] of Object.entries(files)) {
    home.write(`internal/mcpserver/${name}.go`, tools.join("\n"));
  }
  return home.exec([Deno.execPath(), "run", "-qA", `${ROOT}/scripts/check_tools.ts`, home.dir]);
}

Deno.test("the list matches the write tools of every handler file", () => {
  const { code, stdout, stderr } = check({
    tools_write: listed.slice(1),
    tools_more: [
      listed[0],
      tool("lint", FORMS[2], "\t\tReadOnly: true,\n"),
      tool("kb_status", FORMS[0], '\t\tDescription: "Counts.",\n\t\tReadOnly:    true,\n'),
      tool("page_send", 'result["findings_by_kb"] = found'),
      tool("page_copy", 'return map[string]any{"findings_by_kb": found, "old_findings": 0}'),
      tool("page_touch", '// Not "findings": see page_send.\nif seen["findings"] == nil {}'),
      tool("page_tidy", "_, failure := applyConceptMoves(k, moves)"),
      "func applyConceptMoves(k *KB) {}",
    ],
    tools_x_test: [tool("fake", FORMS[0])],
  });
  assert.equal(stderr, "");
  assert.equal(
    stdout,
    `The ${LISTED.length} write tools that return findings are the ones listed.\n`,
  );
  assert.equal(code, 0);
});

Deno.test("a tool on one side only is named", () => {
  const { code, stderr } = check({
    tools_write: [
      ...listed.slice(1),
      tool("page_split", FORMS[2]),
      `return Tool{Name: "page_peek", ReadOnly: true, Handler: func() { ${FORMS[2]} }}`,
      `return Tool{Name: "page_join", Handler: func() { ${FORMS[0]} }}`,
    ],
  });
  assert.equal(code, 1);
  assert.deepEqual(stderr.trimEnd().split("\n"), [
    "page_split returns findings but is not in WRITE_TOOLS",
    "page_join returns findings but is not in WRITE_TOOLS",
    "concept_write is in WRITE_TOOLS but does not return findings",
  ]);
});

Deno.test("finding no tool is a failure", () => {
  for (const files of [{}, { tools_read: [tool("concept_read", "")] }]) {
    const { code, stderr } = check(files);
    assert.equal(code, 1);
    assert.match(stderr, /No tool that returns findings/);
  }
});
