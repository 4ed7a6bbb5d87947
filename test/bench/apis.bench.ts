// GitHub's spec comes in a package of 400 MB, so it is no dependency. GITHUB_SPEC names its generated/api.github.com.json.
import { expect, test } from "vitest";
import { startApi, tryEveryOperation } from "../apis/server.ts";

test.runIf(process.env.GITHUB_SPEC)(
  "every operation of GitHub's API, against a server on loopback",
  async () => {
    const result = await tryEveryOperation(process.env.GITHUB_SPEC, await startApi());
    console.log(result);
    expect(result.refused).toEqual([]);
  },
);
