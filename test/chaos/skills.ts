// The work. A run's input is an order, and each of its effects carries the order's name, so no two are alike.
import { call, calls, say } from "../support/model-server.ts";

/** A refund above this goes to two people at once, one on each platform. */
export const LARGE = 500;

export const RULES = [
  { tool: "mcp:shop:label", risk: "low" },
  ...["mcp:shop:refund", "client:refund"].map((tool) => ({
    tool,
    args: { amount: { gt: LARGE } },
    risk: "high",
    approvers: ["ann", "bo"],
  })),
];

export const closingWords = (name) => `Finished ${name}.`;

const tools = ["mcp:shop:echo", "mcp:shop:label", "mcp:shop:refund"];
const [name, amount] = ["{{ input.name }}", "{{ input.amount }}"];

const stepsFor = (name, amount) => [
  { id: "read", tool: "mcp:shop:echo", args: { value: name } },
  { id: "label", tool: "mcp:shop:label", args: { name } },
  { id: "refund", tool: "mcp:shop:refund", args: { order: name, amount } },
];

// A command's input is text, such as `order-7 amount 120`.
const [typedName, typedAmount] = ["first", "last | plus: 0"].map(
  (end) => `{{ input | split: " " | ${end} }}`,
);

export const SKILLS = {
  stepwise: { tools, steps: stepsFor(name, amount), body: closingWords(name) },
  typed: { tools, steps: stepsFor(typedName, typedAmount), body: closingWords(typedName) },
  modelled: { tools, body: "Settle the order." },
  report: { tools, steps: stepsFor(name, amount).slice(0, 1), body: closingWords(name) },
};

/** The arguments of each refund that an order proposes. */
export function refundsOf({ skill, name, amount }) {
  const orders = { modelled: [name, `${name}-b`], report: [] }[skill] ?? [name];
  return orders.map((order) => ({ order, amount }));
}

const forOrder = (turn) => (request) =>
  turn({
    skill: "modelled",
    name: request.input.match(/order-\d+/)[0],
    amount: Number(request.input.match(/amount\D+(\d+)/)[1]),
  });

export const MODEL_SCRIPT = [
  forOrder(({ name }) => calls(["shop__echo", { value: name }], ["shop__label", { name }])),
  forOrder((order) => calls(...refundsOf(order).map((args) => ["shop__refund", args]))),
  forOrder(({ name }) => call("shop__echo", { value: name })),
  forOrder(({ name }) => say(closingWords(name))),
];
