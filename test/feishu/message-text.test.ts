import { expect, test } from "vitest";
import { messageText } from "../../adapters/feishu/message-text.ts";

const MENTIONS = [{ key: "@_user_1", id: "ou_ada", name: "Ada" }];
const plain = (content) => ({ tag: "plain_text", content });
const table = {
  tag: "table",
  columns: [{ name: "host", display_name: "主机" }, { name: "used" }],
  rows: [{ host: "db-1", used: 98 }],
};

test.each([
  ["text", { text: "问 @_user_1" }, "问 @Ada (ou_ada)"],
  ["text", { text: "<p>one</p><p>two</p>" }, "one\ntwo"],
  [
    "post",
    {
      content: [
        [{ tag: "text", text: "删除 db-1", style: ["lineThrough"] }],
        [
          { tag: "text", text: "重启 db-1", style: [] },
          { tag: "img", image_key: "img_1" },
        ],
      ],
    },
    "[struck out: 删除 db-1]\n重启 db-1\n[picture]",
  ],
  [
    "interactive",
    {
      header: { title: plain("磁盘已满") },
      body: {
        elements: [
          { tag: "markdown", content: "<font color='red'>严重</font> <at id=ou_bob></at>" },
          table,
          { tag: "button", name: "b1", text: plain("认领") },
        ],
      },
    },
    "磁盘已满\n严重 @ou_bob\n| 主机 | used |\n| db-1 | 98 |\n[button: 认领]",
  ],
  [
    "interactive",
    {
      title: "告警",
      elements: [
        [
          { tag: "text", text: "见 " },
          { tag: "a", text: "面板", href: "https://a.example" },
        ],
      ],
    },
    "告警\n见 面板 (https://a.example)",
  ],
  ["file", { file_key: "file_1", file_name: "账单.csv" }, "[file: 账单.csv]"],
  ["location", { name: "机房" }, "[location: 机房]"],
  ["sticker", { file_key: "file_1" }, "[sticker]"],
])("a message of type %s is written out: %j", (type, content, expected) => {
  expect(messageText(type, JSON.stringify(content), MENTIONS)).toBe(expected);
});
