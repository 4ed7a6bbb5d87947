// A night on call, from the alert-triage recipe.
import { expect } from "vitest";
import { say } from "../support/model-server.ts";
import { kubectl, recipe, withKubectl } from "../support/recipes.ts";
import { workflow } from "./team.ts";

const alert = (alertname, summary, fingerprint, status = "firing") => ({
  status,
  fingerprint,
  labels: { alertname, namespace: "prod" },
  annotations: { summary, runbook_url: `https://wiki.example.com/${alertname}` },
});

workflow(
  "flapping warnings, an outage at three, and a new week",
  ["feishu", "zh"],
  async ({ start, inLanguage }) => {
    const config = {
      ...recipe("alert-triage"),
      people: { ops: { escalateTo: "deputy" }, deputy: { escalateTo: "lead" } },
      rotas: { sre: { people: ["ops", "deputy"], every: "1w", from: "2026-06-01 10:00" } },
    };
    for (const trigger of Object.values(config.triggers)) trigger.owner = "@sre";
    const { ops, deputy, model, words, keep, ...intray } = await start(config, withKubectl);

    model.script(say("[SILENT]"));
    const disk = inLanguage("Disk on db-2 is 85% full", "db-2 磁盘使用率 85%");
    for (let flap = 0; flap < 6; flap++) {
      for (const status of ["firing", "resolved"]) {
        await intray.deliver("warnings", { alerts: [alert("DiskFilling", disk, "disk", status)] });
        await intray.advance("10m");
      }
    }
    await intray.advance("2026-06-02T03:00+02:00");
    expect(ops.user.messages).toEqual([]);

    const summary = inLanguage("Payment errors at 38%", "支付接口错误率 38%");
    const reason = inLanguage(
      "The pods are at their CPU limit, and nothing was deployed today.",
      "Pod 的 CPU 已打满，今天没有发布。扩容后错误率应会下降。",
    );
    const outcome = inLanguage(
      "Payments work again. With 6 replicas, errors fell from 38% to 0.4%.\n\nNeeds you: decide in the morning whether pay keeps 6 replicas.",
      "支付已恢复。扩容到 6 个副本后，错误率从 38% 降到 0.4%。\n\n需要你：白天确认 pay 是否保持 6 个副本。",
    );
    model.script(
      kubectl("top pods -n prod"),
      kubectl("scale deployment/pay -n prod --replicas=10", reason),
      kubectl("get pods -n prod"),
      say(outcome),
    );
    const storm = Array.from({ length: 80 }, (_, pod) => alert("HighErrorRate", summary, `pod-${pod}`));
    await intray.deliver("alerts", { alerts: storm });
    await intray.advance("2m");
    expect(ops.user.messages).toHaveLength(1);
    const first = keep("outage", ops.latest());
    expect(first.summary).toMatch(/38%.*kubectl scale deployment\/pay/);
    expect(first.text).toContain("80");

    await intray.advance("10m");
    const card = keep("outage-escalated", deputy.latest());
    await deputy.press(card, words.buttons.edit);
    keep("outage-form", await deputy.user.form());
    await deputy.replaceInForm("=10", "=6");
    await intray.advance("2m");
    expect(intray.home.read("workspace/commands")).toContain("scale deployment/pay -n prod --replicas=6\n");
    keep("outage-closed", ops.current(first));
    const letter = keep("outage-letter", deputy.latest());
    expect(letter.text).toContain("0.4%");
    await deputy.press(letter, words.buttons.take);

    await intray.deliver("alerts", { alerts: storm.map((one) => ({ ...one, status: "resolved" })) });
    await intray.advance("2026-06-02T09:01+02:00");
    expect(keep("alerts-digest", ops.latest()).text.match(/DiskFilling/g)).toHaveLength(1);

    // The rota changes on Monday, with no edit to the file.
    await intray.advance("2026-06-09T03:00+02:00");
    const [toOps, toDeputy] = [ops.user.messages.length, deputy.user.messages.length];
    await intray.deliver("alerts", { alerts: [alert("HighErrorRate", summary, "pod-1")] });
    await intray.advance("2m");
    expect(deputy.user.messages).toHaveLength(toDeputy + 1);
    expect(keep("outage-next-week", deputy.latest()).summary).toContain("kubectl scale deployment/pay");
    expect(ops.user.messages).toHaveLength(toOps);
  },
);
