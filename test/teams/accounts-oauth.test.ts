import { expect, test } from "vitest";
import { draw } from "../support/pictures.ts";
import { startWithOwnServers } from "./own-logins.ts";

/** Presses *Sign in* on the card, consents in a browser, and pastes the address at which that ends. */
async function signInFrom(card, { amy, after }) {
  amy.closeModal();
  await amy.press(card, "Sign in");
  const [link] = (await amy.form()).text.match(/http:\S+\/oauth\/authorize\S+/);
  const address = (await fetch(link, { redirect: "manual" })).headers.get("Location");
  await after(amy.submit({ "Last address in your browser": address }));
}

test("a person's OAuth login is renewed, is asked for again when it cannot be, and serves nobody else", async () => {
  const team = await startWithOwnServers();
  const { amy, wen, calendar } = team;
  await team.after(amy.say("run ask-calendar"));
  const [acknowledgement, request] = amy.messages;
  await signInFrom(request, team);
  expect(calendar.made).toEqual(["send"]);

  const first = await team.headerOf("amy", "calendar");
  calendar.issuer.expireTokens();
  expect(await team.headerOf("amy", "calendar")).not.toBe(first);

  const requests = calendar.requests.length;
  expect((await team.run("ask-calendar", "", "wen")).status).toBe("waiting");
  expect(calendar.requests).toHaveLength(requests);

  calendar.issuer.expireTokens();
  calendar.issuer.forbidRenewal();
  await team.after(amy.say("run ask-calendar"));
  const again = amy.messages.at(-1);
  expect(again.text).toContain("calendar no longer accepts your login");
  await signInFrom(again, team);
  expect(calendar.made).toHaveLength(4);
  expect(await team.actions("amy")).toEqual([]);

  await team.after(wen.say("运行 ask-calendar"));
  expect(wen.messages.map(({ text }) => text).join()).toContain("请点“登录”");
  if (process.env.PICTURES)
    await draw({
      "login-acknowledgement": acknowledgement,
      "login-needed": request,
      "login-given": amy.messages[1],
      ...Object.fromEntries(wen.messages.map((message, index) => [`login-needed-${index}`, message])),
    });
});
