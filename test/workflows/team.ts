// A team that lives through a workflow. `npm run test:system` plays each on one platform. `npm run picture` plays it on
// both, in both languages, and draws every message that it keeps into test-output/.
import { expect, onTestFinished, test } from "vitest";
import { wordsFor } from "../../src/words/phrase.ts";
import { draw } from "../support/pictures.ts";
import { startRecipe } from "../support/recipes.ts";

const isForPictures = !!process.env.PICTURES;
const EVERY_WAY = ["slack", "feishu"].flatMap((platform) => ["en", "zh"].map((locale) => [platform, locale]));

/**
 * `play` gets `start`, and `inLanguage(english, chinese)` for what models and customers write. `alsoIn` is a second
 * platform and language that it is always played in.
 */
export function workflow(name, usualWay, play, { skip = false, alsoIn, timeout } = {}) {
  const usualWays = alsoIn ? [usualWay, alsoIn] : [usualWay];
  test.skipIf(skip).each(isForPictures ? EVERY_WAY : usualWays)(
    `${name}, in %s, %s`,
    (platform, locale) =>
      play({
        start: (config, prepare, options) => startTeam(platform, locale, config, prepare, options),
        inLanguage: (english, chinese) => (locale === "zh" ? chinese : english),
      }),
    timeout,
  );
}

async function startTeam(platform, locale, config, prepare, options) {
  const address = (name) => (platform === "slack" ? `U_${name.toUpperCase()}` : `ou_${name}`);
  const everyone = { lead: { admin: true }, ops: {}, ...config.people };
  const people = Object.fromEntries(
    Object.entries(everyone).map(([name, entry]) => [
      name,
      { [platform]: address(name), timezone: "Europe/Berlin", locale, ...entry },
    ]),
  );
  const intray = await startRecipe({ ...config, people }, prepare, { ...options, [platform]: true });
  const kept = {};
  if (isForPictures) onTestFinished(() => draw(kept));

  function person(name) {
    const user = intray[platform].user(address(name));
    let pressed;
    const same = (one, other) => (platform === "slack" ? one.ts === other.ts : one.id === other.id);
    const current = (message) => user.messages.find((one) => same(one, message));
    /** What the last press opened: a modal in Slack, and the pressed card itself in Feishu. */
    const front = () => (platform === "slack" && user.modal) || current(pressed);
    return {
      user,
      current,
      latest: () => user.messages.at(-1),
      async press(shown, label, how) {
        if (user.messages.some((one) => same(one, shown))) pressed = shown;
        await intray.after(user.press(shown, label, how));
      },
      async inFront(text) {
        await expect.poll(() => `${front().title}\n${front().text}`, { interval: 5 }).toContain(text);
        return front();
      },
      /** Rewrites the field that holds `old`. */
      async replaceInForm(old, now) {
        const fields = Object.entries((await user.form()).fields);
        const [label, value] = fields.find(([, held]) => String(held).includes(old));
        expect(await intray.after(user.submit({ [label]: value.replace(old, now) }))).toEqual({});
      },
    };
  }
  return {
    ...intray,
    ...Object.fromEntries(Object.keys(people).map((name) => [name, person(name)])),
    words: wordsFor({ locale }),
    keep(name, shown) {
      kept[`${name}-${locale}`] = structuredClone(shown);
      return shown;
    },
  };
}
