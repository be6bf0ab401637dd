/** A reason to leave a file as it is. It never quotes the file, which may hold keys. */
export class Refusal extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly detail: { line?: number; fix?: string } = {},
  ) {
    super(message);
  }

  /** The reason as a sentence about the file at `path`. */
  about(path: string): string {
    return `${path}${this.detail.line ? `, line ${this.detail.line}` : ""}: ${this.message}`;
  }
}

export function notUtf8(): Refusal {
  return new Refusal("encoding", "is not UTF-8 text", { fix: "Save it as UTF-8" });
}

/** What `action` returns, or the refusal that it throws. */
export function attempt<T>(action: () => T): T | Refusal {
  try {
    return action();
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}
