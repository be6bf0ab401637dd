// Edits of JSON text that touch no byte outside the item, and where `removeItem` exactly undoes
// `appendItem`. The parser's own `modify` reformats neighbours, so only its offsets are used.
import {
  createScanner,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { attempt, Refusal } from "../base/refusal.ts";
import { lineAt, lineEnding } from "./edit.ts";

export { getNodeValue as valueOf, type Node };

/** The syntax tree of `text`, or undefined when it holds no value. */
export function parseJson(text: string, strictly?: { comments: boolean }): Node | undefined {
  const errors: ParseError[] = [];
  const options = {
    allowEmptyContent: true,
    allowTrailingComma: !strictly,
    disallowComments: strictly && !strictly.comments,
  };
  try {
    // A space for a byte order mark keeps every offset.
    const root = parseTree(text.replace(/^\uFEFF/, " "), errors, options);
    if (errors.length === 0) return root;
  } catch {
    throw new Refusal("syntax", "cannot be parsed: it is nested too deeply");
  }
  const [{ error, offset }] = errors;
  const cause = printParseErrorCode(error).replace(/\B[A-Z]/g, " $&").toLowerCase();
  throw new Refusal("syntax", `is not valid JSON (${cause})`, { line: lineAt(text, offset) });
}

/** The same, for a look at a file whose faults are reported elsewhere or are not ours to report. */
export function parseIfValid(text = ""): Node | undefined {
  const root = attempt(() => parseJson(text));
  return root instanceof Refusal ? undefined : root;
}

/** The value of `text`, or undefined if it is not valid or holds none. */
export function valueIfValid(text: string): unknown {
  const root = parseIfValid(text);
  return root && getNodeValue(root);
}

/** The items of a list, the properties of an object, or the key and the value of a property. */
export function childrenOf(node: Node | undefined): Node[] {
  return node?.children ?? [];
}

export function parentOf({ parent }: Node): Node {
  if (!parent) throw new Error("the root has no parent");
  return parent;
}

export function indexOf(node: Node): number {
  return childrenOf(node.parent).indexOf(node);
}

export function keyOf(property: Node): string {
  return childrenOf(property)[0].value;
}

export function valueNodeOf(property: Node): Node {
  return childrenOf(property)[1];
}

/** Every value of `key` in an object, which can have a key twice. */
export function members(object: Node | undefined, key: string): Node[] {
  if (object?.type !== "object") return [];
  return childrenOf(object).filter((property) => keyOf(property) === key).map(valueNodeOf);
}

/** The value of `key` that counts: the last, as in `JSON.parse`. */
export function member(object: Node | undefined, key: string): Node | undefined {
  return members(object, key).at(-1);
}

/** Each string in a text, valid or not, outside comments. */
export function* strings(text: string): Generator<{ value: string; offset: number }> {
  const scanner = createScanner(text, true);
  while (scanner.getPosition() < text.length) {
    scanner.scan();
    const offset = scanner.getTokenOffset();
    if (text[offset] === '"') yield { value: scanner.getTokenValue(), offset };
  }
}

export function nodeAt(root: Node | undefined, keys: string[]): Node | undefined {
  return keys.reduce(member, root);
}

export function items(list: Node | undefined): Node[] {
  return list?.type === "array" ? childrenOf(list) : [];
}

function source(text: string, node: Node): string {
  return text.slice(node.offset, end(node));
}

/** Appends `value` to an array, or under `key` to an object, in the style of the text around it. */
export function appendItem(text: string, container: Node, value: unknown, key?: string): string {
  const [sibling] = childrenOf(container);
  const last = childrenOf(container).at(-1);
  const tail = tokens(text, last ? end(last) : container.offset + 1, end(container) - 1);
  const at = tail.at(-1)?.end ?? (last ? end(last) : container.offset + 1);
  const broken = tail.some((token) => token.text.startsWith("//")) || isMultiline(text, container);
  const outer = indentAt(text, container.offset);
  const indent = sibling && startsLine(text, sibling)
    ? indentAt(text, sibling.offset)
    : outer + unit(text);
  const eol = lineEnding(text);

  const label = key === undefined ? "" : `${JSON.stringify(key)}:${broken ? " " : ""}`;
  const item = broken
    ? eol + indent + label + render(text, value, indent)
    : label + render(text, value);
  if (!last) return splice(text, at, at, broken ? item + eol + outer : item);
  if (tail.some((token) => token.text === ",")) return splice(text, at, at, `${item},`);
  return splice(splice(text, at, at, item), end(last), end(last), ",");
}

/** Removes an array's element or an object's property, with one comma and the space before it. */
export function removeItem(text: string, item: Node): string {
  const container = parentOf(item);
  const siblings = childrenOf(container);
  const [previous, next] = [siblings[indexOf(item) - 1], siblings[indexOf(item) + 1]];
  const gapStart = previous ? end(previous) : container.offset + 1;
  const before = tokens(text, gapStart, item.offset);
  const after = tokens(text, end(item), next?.offset ?? end(container) - 1);
  const comma = [...after, ...before].find((token) => token.text === ",");

  let from = before.at(-1)?.end ?? gapStart;
  let to = end(item);
  const closing = lineEnding(text) + indentAt(text, container.offset);
  if (siblings.length + after.length === 1 && text.startsWith(closing, to)) to += closing.length;
  // What follows must not move up into a line comment.
  if (before.at(-1)?.text.startsWith("//") && !/[\r\n]/.test(text[to])) {
    to = end(item);
    if (!/[\r\n]/.test(text[to])) from = item.offset;
  }

  if (!comma) return splice(text, from, to, "");
  const cuts = [[from, to], [comma.end - 1, comma.end]].sort((a, b) => b[0] - a[0]);
  return cuts.reduce((rest, [start, stop]) => splice(rest, start, stop, ""), text);
}

export function replaceItem(text: string, item: Node, value: unknown): string {
  // A `null` has no layout of its own, and takes that of its object.
  const model = item.type === "null" ? parentOf(parentOf(item)) : item;
  const isSpread = source(text, model).includes("\n");
  const indent = isSpread ? indentAt(text, item.offset) : undefined;
  return splice(text, item.offset, end(item), render(text, value, indent));
}

/** Whether `node` holds a comment outside its part `except`. */
export function hasComment(text: string, node: Node, except?: Node): boolean {
  const [from, to] = except ? [except.offset, end(except)] : [node.offset, node.offset];
  return [...tokens(text, node.offset, from), ...tokens(text, to, end(node))]
    .some((token) => token.text.startsWith("/"));
}

function end(node: Node): number {
  return node.offset + node.length;
}

function splice(text: string, from: number, to: number, insert: string): string {
  return text.slice(0, from) + insert + text.slice(to);
}

/** The tokens between two offsets: comments too, but not white space. */
function tokens(text: string, from: number, to: number): { text: string; end: number }[] {
  const part = text.slice(from, to);
  const scanner = createScanner(part);
  const found = [];
  while (scanner.getPosition() < part.length) {
    scanner.scan();
    const token = part.slice(scanner.getTokenOffset(), scanner.getPosition());
    if (token.trim()) found.push({ text: token, end: from + scanner.getPosition() });
  }
  return found;
}

/** An empty container takes after its parent, and an empty root is spread over lines. */
function isMultiline(text: string, container: Node | undefined): boolean {
  if (!container || source(text, container).includes("\n")) return true;
  const undecided = container.type === "property" || childrenOf(container).length === 0;
  return undecided && isMultiline(text, container.parent);
}

function render(text: string, value: unknown, indent?: string): string {
  if (indent === undefined) return JSON.stringify(value);
  return JSON.stringify(value, null, unit(text)).replaceAll("\n", lineEnding(text) + indent);
}

/** One level of indentation: that of the first indented key. */
function unit(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
}

function indentAt(text: string, offset: number): string {
  const line = text.slice(text.lastIndexOf("\n", offset) + 1, offset);
  return /^[ \t]+/.exec(line)?.[0] ?? "";
}

function startsLine(text: string, node: Node): boolean {
  return text[node.offset - indentAt(text, node.offset).length - 1] === "\n";
}
