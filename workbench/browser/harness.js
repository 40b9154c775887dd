// Starts workbenches and tabs for the tests. A tab that logs an error fails its test.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";

// Only require looks in NODE_PATH.
const { chromium } = createRequire(import.meta.url)("playwright-core");

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
export const folder = mkdtempSync(join(tmpdir(), "workbench-"));
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export function write(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

export async function serve(t, ...args) {
  const server = spawn(process.env.CROSSBRANCH, ["browse", "--no-open", "--quiet", ...args], {
    cwd: folder,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(server, "exit");
  const stop = () => {
    server.kill();
    return ended;
  };
  t.after(stop);
  for await (const address of createInterface(server.stdout)) return { address, stop };
  assert.fail("browse printed no address");
}

export async function open(t, address, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  context.setDefaultTimeout(60_000);
  const page = await context.newPage();
  page.errors = [];
  context.on("console", (message) => message.type() === "error" && page.errors.push(message.text()));
  context.on("weberror", (error) => page.errors.push(error.error().stack));
  context.on("dialog", (dialog) => dialog.accept());
  t.after(async () => {
    await shoot(page, `end of ${t.name}`);
    await context.close();
    assert.deepEqual(page.errors, []);
  });
  await page.goto(address);
  return page;
}

export const see = (page, text) => page.getByText(text).first().waitFor();
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const follow = (page, name) => page.getByRole("link", { name }).first().click();
export const settle = (page) => page.waitForFunction(() => !document.querySelector(".waiting"));

export async function keys(page, names) {
  for (const name of names.split(" ")) await page.keyboard.press(name);
}

export async function download(page, ...choices) {
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    (async () => {
      for (const choice of choices) await page.getByText(choice, { exact: true }).filter({ visible: true }).first().click();
    })(),
  ]);
  return readFileSync(await file.path(), "utf8");
}

async function shoot(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name.replaceAll(/\W+/g, "-")}.png`) });
}

/** Checks what holds for every state of every view. */
export async function look(page, name) {
  assert.deepEqual(page.errors, [], name);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${name} is wider than the window`);
  assert.doesNotMatch(await page.locator("body").textContent(), /undefined|NaN|\[object|\bnull\b|\bfalse\b/, name);
  await shoot(page, name);
}
