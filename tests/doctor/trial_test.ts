import assert from "node:assert/strict";
import { Home, trouble } from "../support/home.ts";
import { lacks } from "../support/process.ts";

Deno.test("a shell that prints at its start is named", { ignore: lacks("bash") }, () => {
  using home = new Home().with("gemini", "claude");
  home.ok("sync");
  home.env.BASH_ENV = home.write("env.sh", "echo SECRET");
  assert.equal(
    trouble(home, "gemini", /^(?!.*SECRET).*bash prints text of its own.*BASH_ENV/).fires,
    false,
  );
  assert.equal(home.status("claude").fires, true);
});
