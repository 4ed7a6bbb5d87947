// Each adapter's drawing, held against the rules of its stand-in, with no connection.
import { drawCard } from "../../adapters/feishu/card.ts";
import { drawForm } from "../../adapters/feishu/form.ts";
import { createFeishuAdapter } from "../../adapters/feishu/index.ts";
import { formToModal } from "../../adapters/slack/form.ts";
import { createSlackAdapter } from "../../adapters/slack/index.ts";
import { cardToMessage } from "../../adapters/slack/surfaces.ts";
import { checkCard } from "../support/feishu/index.ts";
import { checkMessage, checkView } from "../support/slack/block-kit.ts";

const onTheWire = ({ json }) => JSON.parse(JSON.stringify(json));

export const PLATFORMS = [
  {
    name: "Slack",
    adapter: createSlackAdapter({ botToken: "xoxb-unused", appToken: "xapp-unused" }),
    checkCard: (card) => checkMessage(cardToMessage(card, "key")),
    checkForm: (form) => checkView(formToModal(form), "modal"),
  },
  {
    name: "Feishu",
    adapter: createFeishuAdapter({
      appId: "cli_0123456789abcdef",
      appSecret: "unused",
      domain: "http://127.0.0.1:1",
    }),
    checkCard: (card) => checkCard(onTheWire(drawCard(card))),
    checkForm: (form) => checkCard(onTheWire(drawForm(form))),
  },
];
