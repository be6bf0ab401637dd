/** How a child ended, and what it printed. */
export interface Outcome {
  code: number;
  stdout: string;
  stderr: string;
}

const TIME_LIMIT_MS = 10_000;

/** Runs a command with a time limit. Undefined means that it did not start or did not end. */
export async function runBounded(
  [program, ...args]: string[],
  { input = "", env = {} }: { input?: string; env?: Record<string, string> } = {},
): Promise<Outcome | undefined> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  try {
    const pipes = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
    const child = new Deno.Command(program, { args, env, ...pipes }).spawn();
    const stdin = child.stdin.getWriter();
    stdin.write(new TextEncoder().encode(input)).then(() => stdin.close()).catch(() => {});
    // A race, because the child's own children can keep its pipes open after it is killed.
    const output = await Promise.race([
      child.output(),
      new Promise<void>((resolve) => timer = setTimeout(resolve, TIME_LIMIT_MS)),
    ]);
    if (!output) return void child.kill("SIGKILL");
    const [stdout, stderr] = [output.stdout, output.stderr].map((bytes) =>
      new TextDecoder().decode(bytes)
    );
    return { code: output.code, stdout, stderr };
  } catch {
    return undefined;
  } finally {
    clearTimeout(timer);
  }
}
