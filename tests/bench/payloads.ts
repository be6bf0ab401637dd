import { blocks, payload } from "../support/payloads.ts";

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
    fix: at % 4 ? undefined : { kind: "rebase_link", field: "db.md", to: `../${at}/db.md` },
  }));

const SYNC_STATE = '{"last_error":"","sync_state":"pending"}';
const result = (more) => JSON.stringify({ content_hash: "9f".repeat(32), ...more, id: "ops/a" });
const page = (body, more) =>
  payload(blocks(result(more), SYNC_STATE), { tool_input: { id: "ops/a", body } });

const clean = (body) => page(body, { findings: [] });

export const CLEAN = {
  "clean, 3 KB": clean(prose(2800)),
  "clean, 50 KB": clean(prose(50_000)),
  "clean, 500 KB": clean(prose(500_000)),
  'clean, 3 KB, says "saved to"': clean(prose(2800, [...WORDS, "saved to"])),
  'clean, 3 KB, says "findings"': clean(prose(2800, [...WORDS, "findings", '"findings"'])),
};

export const THREE = page(prose(2400), { findings: list(3) });

const SHAPES = {
  "blocks": (findings) => blocks(result({ findings })),
  "joined text": (findings) => result({ findings }) + SYNC_STATE,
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

export const strings = (count) =>
  payload({ findings: Array.from({ length: count }, (_, at) => `f${at}`) });

/** For each of the first `shapes`, a payload of findings of about this many bytes. */
export function large(bytes, shapes) {
  return Object.entries(SHAPES).slice(0, shapes).map(([name, shape]) => {
    const each = new TextEncoder().encode(payload(shape(list(500)))).length / 500;
    return [name, payload(shape(list(Math.round(bytes / each))))];
  });
}
