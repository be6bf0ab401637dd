// Payloads, and what the hook says to them.
import * as fs from "node:fs";
import { answer } from "../../lib/hook/run.ts";
import { ROOT } from "../../scripts/support.ts";

export const fixture = (name) => fs.readFileSync(`${ROOT}/tests/fixtures/${name}.json`, "utf8");
export const finding = (at = 0, more = {}) => ({
  path: `ops/${at}.md`,
  check: "orphan",
  message: "no inbound links",
  ...more,
});
export const blocks = (...texts) => texts.map((text) => ({ type: "text", text }));
export const payload = (tool_response, more = {}) =>
  JSON.stringify({ tool_name: "mcp__kb__concept_write", tool_response, ...more });
export const write = (findings, more) =>
  payload(blocks(JSON.stringify({ id: "a", findings })), more);

/** A response, and a payload, with one finding. */
export const ONE = JSON.stringify({ findings: [finding()] });
export const INPUT = write([finding()]);

export const SILENCE = { code: 0, stdout: "", stderr: "" };

export const say = (input, ...args) => answer(["write-findings", ...args], input)?.stderr;
export const lines = (input, ...args) => say(input, ...args).trimEnd().split("\n");
