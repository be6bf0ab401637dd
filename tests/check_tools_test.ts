import assert from "node:assert/strict";
import { WRITE_TOOLS } from "../lib/hook/tools.ts";
import { Home, ROOT } from "./support.ts";

const FORMS = [
  'result["findings"] = found',
  "row := entry{Findings: found}",
  'text += "\\nfindings:\\n"',
  "return applyConceptMoves(k, moves)",
];
const tool = (name, body) =>
  `func make() Tool {\n\treturn Tool{\n\t\tName:    "${name}",\n\t\tHandler: func() { \n${body}\n},\n\t}\n}\n`;
const listed = WRITE_TOOLS.map((name, at) => tool(name, FORMS[at % FORMS.length]));

function check(files) {
  using home = new Home();
  for (const [name, tools] of Object.entries(files)) {
    home.write(`internal/mcpserver/${name}.go`, tools.join("\n"));
  }
  return home.exec([Deno.execPath(), "run", "-qA", `${ROOT}/scripts/check_tools.ts`, home.dir]);
}

Deno.test("the tool list is compared with every handler file", () => {
  const bystanders = [
    tool("concept_transfer", 'result["findings_by_kb"] = found'),
    tool("concept_read", '// result["findings"] = found'),
    "func applyConceptMoves(k *KB) {}",
  ];
  const files = {
    tools_write: listed.slice(1),
    tools_more: [listed[0], ...bystanders],
    tools_x_test: [tool("fake", FORMS[0])],
  };
  assert.equal(check(files).code, 0);

  const { code, stderr } = check({
    tools_write: [...listed.slice(1), tool("concept_split", FORMS[1])],
  });
  assert.equal(code, 1);
  assert.match(
    stderr,
    /concept_split returns findings but is not in.*\nconcept_write is in .* but does not return/,
  );
});

Deno.test("finding no tool is a failure", () => {
  for (const files of [{}, { tools_read: [tool("concept_read", "")] }]) {
    const { code, stderr } = check(files);
    assert.equal(code, 1);
    assert.match(stderr, /No tool that returns findings/);
  }
});
