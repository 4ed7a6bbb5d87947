// Draws messages and views as PNGs, for a person to look at. The renderer is a third party's likeness of
// Slack: good for judging layout, and no evidence of what Slack accepts. It ignores `emoji: false` and a
// menu's initial option, and counts a list's `offset` twice.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { Message } from "slack-blocks-to-jsx";
import { findChromium, launchChromium } from "../browser.ts";

const OUTPUT = fileURLToPath(new URL("../../../test-output/slack/", import.meta.url));
const STYLESHEET = createRequire(import.meta.url).resolve("slack-blocks-to-jsx/dist/style.css");

const FRAME_STYLE = `
  body { margin: 0; font-family: Lato, "Noto Sans", sans-serif; }
  main { padding: 16px; }
  .title { margin: 0 0 12px; font-size: 22px; }
  .submit { margin: 16px 0 0 auto; padding: 8px 14px; width: fit-content; border-radius: 4px;
            background: #007a5a; color: white; font-weight: bold; }`;

const COLUMN_STYLE = `
  body { display: flex; gap: 20px; padding: 8px 20px; background: #f3f2ef; }
  section { flex: 1; min-width: 0; }
  section > h2 { margin: 12px 0; font-size: 15px; color: #555; }
  main { margin-bottom: 16px; border-radius: 8px; background: white; box-shadow: 0 1px 3px #0002; }`;

/** Writes `test-output/slack/<name>.png` for each message or view, and returns the path and text of each. */
export async function draw(shownByName, { width = 640 } = {}) {
  if (!findChromium()) return {};
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width, height: 100 }, offline: true });
    const pictures = {};
    for (const [name, shown] of Object.entries(shownByName)) {
      const path = join(OUTPUT, `${name}.png`);
      await page.setContent(inPage(toMain(shown)));
      await page.screenshot({ path, fullPage: true });
      pictures[name] = { path, text: await page.innerText("main") };
    }
    return pictures;
  } finally {
    await browser.close();
  }
}

/** One picture of several columns, each a caption above its messages. */
export async function drawColumns(path, columns) {
  const section = ([caption, messages]) =>
    `<section><h2>${caption}</h2>${messages.map(toMain).join("")}</section>`;
  const browser = await launchChromium();
  try {
    const viewport = { width: 560 * columns.length, height: 100 };
    const page = await browser.newPage({ viewport, deviceScaleFactor: 1.5, offline: true });
    await page.setContent(inPage(columns.map(section).join(""), COLUMN_STYLE));
    await page.screenshot({ path, fullPage: true });
  } finally {
    await browser.close();
  }
}

function inPage(html, ownStyle = "") {
  const style = readFileSync(STYLESHEET, "utf8") + FRAME_STYLE + ownStyle;
  return `<!doctype html><meta charset="utf-8"><style>${style}</style>${html}`;
}

function toMain({ blocks, title, submit }) {
  const main = createElement(
    "main",
    null,
    title && createElement("h1", { className: "title" }, title),
    createElement(Message, { blocks, name: "Intray", logo: "", theme: "light", withoutWrapper: true }),
    submit && createElement("div", { className: "submit" }, submit),
  );
  return renderToStaticMarkup(main);
}
