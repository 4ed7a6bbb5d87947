// A message or a view as HTML, by a third party's likeness of Slack. It ignores a menu's initial option, and
// counts a list's `offset` twice.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { Message } from "slack-blocks-to-jsx";

const STYLESHEET = createRequire(import.meta.url).resolve("slack-blocks-to-jsx/dist/style.css");

export const SLACK_STYLE = `${readFileSync(STYLESHEET, "utf8")}
  .slack { padding: 16px; background: white; }
  .slack a { overflow-wrap: anywhere; }
  .slack > p { margin: 0; font-size: 15px; white-space: pre-wrap; }
  .slack > .title { margin: 0 0 12px; font-size: 22px; }
  .slack > .submit { margin: 16px 0 0 auto; padding: 8px 14px; width: fit-content; border-radius: 4px;
                     background: #007a5a; color: white; font-weight: bold; }`;

// The likeness ignores `emoji: false`, and would take `:github:` out of `mcp:github:merge`. So it is given a
// private-use character for each colon, and the colons are put back in what it draws.
const HIDDEN_COLON = "\ue000";
const withoutEmoji = (_, node) =>
  node?.emoji === false ? { ...node, text: node.text.replaceAll(":", HIDDEN_COLON) } : node;

export function slackHtml({ blocks: sent, text, title, submit }) {
  const blocks = JSON.parse(JSON.stringify(sent, withoutEmoji));
  const parts = [
    title && createElement("h1", { className: "title" }, title),
    blocks.length > 0
      ? createElement(Message, { blocks, name: "Intray", logo: "", theme: "light", withoutWrapper: true })
      : createElement("p", null, text),
    submit && createElement("div", { className: "submit" }, submit),
  ];
  return parts.map((part) => renderToStaticMarkup(part).replaceAll(HIDDEN_COLON, ":")).join("");
}
