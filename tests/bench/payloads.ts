import { blocks, payload } from "../support.ts";

const WORDS =
  'the service restarts é "quoted" [link](ops/a.md) `code` <b> 日本 when its disk fills\n'.split(
    " ",
  );
const CHECKS = ["broken_link", "orphan", "index_incomplete", "stale_claim"];

/** Random prose of about this many bytes, different at each run. */
function prose(bytes, words = WORDS) {
  return Array.from({ length: bytes / 7 }, () => words[Math.floor(Math.random() * words.length)])
    .join(" ");
}

const list = (count) =>
  Array.from({ length: count }, (_, at) => ({
    path: `ops/page-${at}.md`,
    check: CHECKS[at % CHECKS.length],
    severity: at % 7 ? "info" : "warning",
    message: prose(90),
  }));

const SYNC_STATE = '{"last_error":"","sync_state":"pending"}';
const result = (more) => JSON.stringify({ content_hash: "9f".repeat(32), ...more, id: "ops/a" });
const page = (body, more) =>
  payload(blocks(result(more), SYNC_STATE), { tool_input: { id: "ops/a", body } });

export const CLEAN = {
  "clean, 3 KB": page(prose(2800)),
  'clean, 3 KB, "findings":[]': page(prose(2800), { findings: [] }),
  "clean, 3 KB, the word in the page": page(prose(2800, [...WORDS, "findings", '"findings"']), {
    findings: [],
  }),
  "clean, 50 KB": page(prose(50_000), { findings: [] }),
  "clean, 500 KB": page(prose(500_000), { findings: [] }),
};

export const THREE = page(prose(2400), { findings: list(3) });

const SHAPES = {
  "blocks": (findings) => blocks(result({ findings })),
  "joined text": (findings) => ({ textResultForLlm: result({ findings }) + SYNC_STATE }),
  "batch": (findings) =>
    blocks(result({ results: findings.map((each) => ({ findings: [each] })) })),
  "supersede": (findings) =>
    blocks(`superseded a → b\nfindings:\n${JSON.stringify(findings, null, 2)}`),
  "structured": (findings) => ({
    content: blocks(result({ findings })),
    structuredContent: { findings },
  }),
  "Gemini": (findings) => ({
    llmContent: [{ text: `<untrusted_context>\n${result({ findings })}\n</untrusted_context>` }],
    returnDisplay: result({ findings }),
  }),
};

/** For each shape, a payload of findings of about this many bytes. */
export function large(bytes) {
  return Object.entries(SHAPES).map(([name, shape]) => {
    const each = new TextEncoder().encode(payload(shape(list(500)))).length / 500;
    return [name, payload(shape(list(Math.round(bytes / each))))];
  });
}
