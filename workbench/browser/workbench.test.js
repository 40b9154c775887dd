// Uses the workbench as a person does. Nothing here depends on what a model makes of a sentence.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { download, follow, keys, look, open, press, see, serve, settle, write } from "./harness.js";

const markup = "<img/src=x/onerror=alert>";

/** 60 sentences with a PP in a noun phrase, of which every third is extraposed, and one of 100 words. */
function treebank(name) {
  const trees = Array.from({ length: 60 }, (_, i) => {
    const [verb, pp] = [["gelezen ww hd 502"], ["over vz hd 500", "Parijs n obj1 500"]];
    const start = ["Zij vnw su 503", "heeft ww hd 503", "een lid det 501", `${["boek", "brief", "kaart", markup][i % 4]} n hd 501`];
    return [
      ...start,
      ...(i % 3 ? [...pp, ...verb] : [...verb, ...pp]),
      "#500 PP mod 501",
      "#501 NP obj1 502",
      "#502 PPART vc 503",
      "#503 SMAIN -- 0",
    ];
  });
  const dogs = Array.from({ length: 49 }, (_, i) => 500 + i);
  const words = dogs.flatMap((phrase) => [`de lid det ${phrase}`, `hond n hd ${phrase}`]);
  trees.push([
    "Lang adj hd 549",
    ...words,
    "genoeg bw mod 549",
    ...dogs.map((phrase) => `#${phrase} NP cnj 550`),
    "#549 AP mod 550",
    "#550 CONJ -- 0",
  ]);
  const withMorphology = (line) => line.split(" ").toSpliced(2, 0, "--").join("\t");
  return write(name, trees.map((lines, i) => `#BOS ${i + 1}\n${lines.map(withMorphology).join("\n")}\n#EOS ${i + 1}\n`).join(""));
}

const label = (page, text) => page.locator(".tree g", { hasText: new RegExp(`^${text}$`) }).first();

test("Start", async (t) => {
  const page = await open(t, (await serve(t)).address);
  await see(page, "Start with a text");
  await look(page, "start");
  await follow(page, "Ask");
  await see(page, "There is no corpus yet");
  await page.goBack();
  await page.locator("input[type=file]").setInputFiles(write("scan.pdf", "%PDF-1.4\n\0\x01"));
  await page.getByRole("alert").waitFor();
  await look(page, "start, failed");

  await page.locator("input[type=file]").setInputFiles(write("damaged.discbracket", "(ROOT (tsw 0=ja))\n(ROOT (tsw 0=nee) (tsw 0=nee))\n"));
  await see(page, "“Leave out what cannot be read”");
  await page.getByLabel("Leave out what cannot be read").check();
  await press(page, "Try again");
  await page.locator(".notice", { hasText: "damaged.discbracket:2" }).waitFor();
  await look(page, "overview, with a notice");
  await follow(page, "Start");

  const text = "Ich habe das Buch gelesen, das du mir gegeben hast. Darüber wird nicht gesprochen.";
  await page.getByLabel("Your text").fill(text);
  await press(page, "Parse this text");
  await see(page, "Parsed by the model de");
  await settle(page);
  assert.match(await page.locator(".tiles").textContent(), /^2sentences17words/);
  await look(page, "overview");
  assert.match(await download(page, "Download the trees", "NEGRA export"), /Darüber/);

  await follow(page, "Start");
  await see(page, "Ich-habe-das-Buch");
  const dataTransfer = await page.evaluateHandle(() => {
    const files = new DataTransfer();
    files.items.add(new File(["text,year\nThis is the book that I read.,1999\n"], "posts.csv"));
    return files;
  });
  await page.getByText("Options for tables and treebanks").click();
  await page.getByLabel("Columns to count by").fill("year");
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await see(page, "Parsed by the model en");
  await page.locator("dd", { hasText: "year" }).waitFor();
  await look(page, "overview of a dropped table");
});

test("Start on text with no trees", async (t) => {
  const page = await open(t, (await serve(t, write("kort.txt", "Ik heb het boek niet gelezen."))).address);
  await see(page, "no trees yet");
  await look(page, "overview, unparsed");
  await press(page, "Parse it");
  await see(page, "Parsed by the model nl");
  await press(page, "Build it");
  await page.locator("dd", { hasText: /^Yes$/ }).waitFor();
  await look(page, "overview, indexed");
});

test("Ask", async (t) => {
  const server = await serve(t, treebank("ask.export"));
  const page = await open(t, server.address);
  await follow(page, "Ask a question");
  await see(page, "Ready-made questions");
  await look(page, "ask");
  const search = async (query) => {
    await page.getByLabel("Query").fill(query);
    await keys(page, "Enter");
  };
  await search('[cat="NP"] > > []');
  await see(page, "Column 14");
  assert.equal(await page.getByLabel("Query").evaluate((box) => box.selectionStart), 13);
  await look(page, "ask, a fault");
  await search("zeppelin");
  await see(page, "No hits");
  await settle(page);
  await look(page, "ask, no hits");
  for (const [query, hits] of [
    ['//node[@cat="np"]/node[@cat="pp"]', 60],
    ["@AP < bw", 1],
    ["@pp-placement", 60],
  ]) {
    await search(query);
    await see(page, new RegExp(`^${hits} hits?$`));
  }
  await see(page, markup);
  await keys(page, "ArrowDown ArrowDown ArrowUp"); // faster than the trees come
  await page.locator(".tree g.gap.mark-0").waitFor();
  await page.reload();
  await page.locator(".tree g.gap.mark-0").waitFor();
  await settle(page);
  await look(page, "ask, a hit");
  assert.doesNotMatch(page.url(), /token/);
  assert.match(await download(page, "Download", "CSV"), /^source,.*variant/);
  const colleague = await open(t, pathToFileURL(write("hits.html", await download(page, "Download", "A page for a colleague"))).href);
  await see(colleague, markup);
  await look(colleague, "hits.html");
  await page.locator(".detail summary").click();
  assert.match(await download(page, "LaTeX (TikZ)"), /tikzpicture/);
  await press(page, "Next hits");
  await page.waitForFunction(() => document.querySelectorAll(".hits li").length === 10);

  await follow(page, "Counts");
  await page.locator(".chart").waitFor();
  await page.getByRole("combobox", { name: /Count by/ }).selectOption("noun");
  await page.locator("td", { hasText: "kaart" }).first().waitFor();
  await look(page, "counts");
  assert.match(await download(page, "Download the chart"), /^<svg.*kaart · extraposed/);
  await page.getByLabel(/^kaart · extraposed/).click();
  await see(page, /^5 hits$/);
  await page.goBack();
  await page.locator(".chart").waitFor();

  // An answer that does not come can be given up, and asked for again.
  await page.route("**/api/hits?*", () => {}, { times: 1 });
  await search("boek");
  await page.getByRole("button", { name: "Stop" }).waitFor();
  await look(page, "ask, waiting");
  await press(page, "Stop");
  await press(page, "Try again");
  await see(page, /^15 hits$/);

  await follow(page, "By example");
  await page.getByLabel("Example sentence").fill("Zij heeft een boek gelezen.");
  await keys(page, "Enter");
  await press(page, "boek");
  await page.getByLabel("What may stand for boek").selectOption("word");
  await page.waitForFunction(() => document.querySelector(".query").value.includes('word="boek"'));
  await look(page, "ask, by example");
  await press(page, "Search");
  await see(page, /^15 hits$/);
  await look(page, "ask, an example's hits");

  await server.stop();
  await follow(page, "Check");
  await see(page, "Start crossbranch browse again");
  page.errors = page.errors.filter((error) => !/ERR_(CONNECTION|EMPTY)/.test(error));
  await look(page, "the workbench has ended");
});

test("Ask, of a tree that is taller than the window", async (t) => {
  const depth = 30;
  const phrases = Array.from({ length: depth }, (_, i) => `(INF (ww ${i + 1}=gaan) `).join("");
  const tall = write("tall.discbracket", `(ROOT (SMAIN (vnw 0=Zij) ${phrases}(let ${depth + 1}=.)${")".repeat(depth)}))\n`);
  const page = await open(t, `${(await serve(t, tall)).address}#ask`);
  await see(page, "main clause, verb second");
  await page.getByRole("link", { name: "SMAIN", exact: true }).click();
  await see(page, /^1 hit$/);
  await see(page, /gaan gaan\.\s*$/);
  await keys(page, "ArrowDown");
  const view = await page.locator(".tree-window").boundingBox();
  for (const text of ["SMAIN", "Zij"]) {
    const { y } = await label(page, text).boundingBox();
    assert.ok(y > view.y && y < view.y + view.height, `${text} is out of sight`);
  }
  await label(page, "vnw").hover();
  await page.getByTitle("pronoun").waitFor();
  await look(page, "ask, a tall tree");

  await page.evaluate(() => location.assign(`#ask?q=${encodeURIComponent('#p:[cat="INF"]')}&show=counts&by=p.length:5:10`));
  await page.locator(".chart").waitFor();
  assert.deepEqual(await page.locator("td a").allTextContents(), ["<5", "5-9", ">=10"]);
  await look(page, "counts, in bins");
});

test("Check", async (t) => {
  const page = await open(t, `${(await serve(t, treebank("check.export"))).address}#check`, { colorScheme: "dark" });
  await follow(page, "pp placement");
  await page.getByLabel("Candidates").fill("30");
  await look(page, "check, a new sample");
  await keys(page, "Enter");
  await see(page, "Candidate 1 of 30");
  const other = await page.context().newPage();
  await other.goto(page.url());
  await see(other, "Candidate 1 of 30");

  await keys(page, "c");
  await page.keyboard.type("why not?");
  await keys(page, "Enter");
  const width = async () => {
    await see(page, "With 95% intervals");
    await settle(page);
    const [, low, high] = /between (\d+) and (\d+)/.exec(await page.locator("aside").textContent());
    return high - low;
  };
  const widths = [];
  for (let row = 1; row <= 24; row++) {
    await keys(page, row === 7 ? "u" : row % 6 ? "y" : "n");
    await see(page, `Candidate ${row + 1} of 30`);
    if (row === 1 || row === 24) widths.push(await width());
  }
  assert.ok(widths[1] < widths[0], `the interval went from ${widths.join(" to ")}`);
  await keys(page, "z");
  await see(page, "23 of 30 judged");
  await see(page, "Candidate 24 of 30");
  await keys(page, "t");
  await page.locator(".tree .marked").first().waitFor();
  await look(page, "check");

  await keys(other, "n");
  await press(other, "Show it as it is now");
  await other.getByRole("button", { name: "Yes", pressed: true }).waitFor();
  assert.match(await download(page, "Download the sheet", "CSV"), /^1,yes,why not\?,/m);
  await follow(page, "Count by something else");
  await see(page, "Corrected hits");
  await look(page, "counts, corrected");
});

test("Correct", async (t) => {
  const corpus = treebank("correct.export");
  const before = readFileSync(corpus, "utf8");
  const page = await open(t, `${(await serve(t, corpus)).address}#correct`);
  await see(page, "Among all 61 sentences");
  await look(page, "correct, the queue");
  await page.evaluate((source) => location.assign(`#correct?source=${encodeURIComponent(source)}&sentence=0`), corpus);
  await label(page, "PP").waitFor();
  const other = await page.context().newPage();
  await other.goto(page.url());
  await label(other, "PP").waitFor();

  await label(page, "PP").dragTo(label(page, "PPART"));
  await page.locator(".tree g.gap").waitFor({ state: "detached" });
  await keys(page, "z");
  await page.locator(".tree g.gap").waitFor();
  // By keyboard alone: "Zij" moves into PPART, and "een" becomes a phrase with a function.
  await keys(page, "ArrowRight m ArrowRight ArrowRight ArrowUp ArrowUp Enter");
  await page.locator(".tree g.gap", { hasText: "PPART" }).waitFor();
  await keys(page, "ArrowRight ArrowRight g");
  await page.locator(".inspector input:focus").waitFor();
  await page.keyboard.type("DETP\n");
  await label(page, "DETP").waitFor();
  await keys(page, "f");
  await page.keyboard.type("predet\n");
  await label(page, "predet").waitFor();
  await keys(page, "p");
  await page.locator(".tree g.fixed").first().waitFor();
  await label(page, "NP").click();
  await keys(page, "u");
  await label(page, "NP").waitFor({ state: "detached" });
  await label(page, "boek").click();
  await keys(page, "l");
  await page.keyboard.type("two words\n");
  await see(page, "no spaces");
  await keys(page, "l");
  await page.keyboard.type("spec\n");
  await label(page, "spec").waitFor();
  await page.reload();
  await see(page, "not saved yet");
  await keys(page, "s");
  await see(page, /^Saved$/);
  const saved = () => readFileSync(`${corpus}.workbench/corrections.export`, "utf8");
  assert.match(saved(), /^boek\t--\tspec\t.*^#500\t--\tDETP\t--\tpredet\t/ms);
  await settle(page);
  await look(page, "correct");

  await keys(other, "s");
  await see(other, "saved in another tab");
  await other.getByRole("button", { name: "Show theirs" }).click();
  await label(other, "DETP").waitFor();

  for (const key of ["r", "2"]) {
    await Promise.all([page.waitForRequest("**/api/suggest?*"), keys(page, key)]);
    await page.waitForFunction(() => document.querySelector(".alternatives")?.textContent.includes("The same phrases"));
    await settle(page);
    await page.locator(".tree g.fixed", { hasText: "DETP" }).waitFor();
  }
  await keys(page, "s");
  await see(page, /^Saved$/);
  await keys(page, "n");
  await see(page, "save it as it is");

  await page.evaluate((source) => location.assign(`#correct?source=${encodeURIComponent(source)}&sentence=60`), corpus);
  await page.locator(".words span", { hasText: "genoeg" }).click();
  const word = await label(page, "genoeg").boundingBox();
  assert.ok(word.x > 0 && word.x < 1280, "the last of 100 words is out of sight");
  await settle(page);
  await look(page, "correct, 100 words");
  await follow(page, "All sentences");
  await see(page, /^1 tree$/);
  assert.match(await download(page, "Download", "TIGER-XML"), /cat="DETP"/);
  assert.equal(readFileSync(corpus, "utf8"), before);
});

test("Explain", async (t) => {
  const page = await open(t, `${(await serve(t, treebank("explain.export"))).address}#explain`, {
    viewport: { width: 1920, height: 1080 },
  });
  await see(page, "eager 2, lazy 1, lazier 1");
  await look(page, "explain, choosing");
  await follow(page, "eager 2, lazy 1, lazier 1");
  await see(page, "2 swaps");
  await keys(page, "d");
  assert.equal(await page.locator(".move.swap").count(), 1);
  await page.waitForURL(/step=/);
  await page.reload();
  await page.locator(".move.swap").waitFor();
  await look(page, "explain");
  await page.getByLabel("Step").press("End");
  for (const items of await page.locator(".oracles .card").all())
    assert.match((await items.locator(".item").allInnerTexts()).join(), /^ROOT[^,]*$/);
  assert.match(await download(page, "Download"), /^step\teager\tlazy\tlazier\tminimal\n1\tshift/);
  await follow(page, "Another sentence");
  await press(page, "Explain");
  await see(page, "Step 0 of");
  await look(page, "explain, an example");
});
