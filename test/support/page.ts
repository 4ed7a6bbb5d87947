/** The local page as one signed-in person, with no browser. */
export async function signIn(intray, person) {
  const send = (path, options) => fetch(intray.service().url + path, { redirect: "manual", ...options });
  const welcome = await send((await intray.post("/sign-in-links", { person })).body.path);
  const cookie = welcome.headers.get("Set-Cookie").split(";")[0];
  const get = (path) => send(path, { headers: { cookie } });
  /** Posts a form's fields, and waits for all that follows. */
  const post = (path, fields) =>
    intray.after(
      send(path, {
        method: "POST",
        headers: { cookie, Origin: intray.service().url },
        body: fields instanceof FormData ? fields : new URLSearchParams(fields),
      }),
    );
  return { get, post, read: async (path) => (await get(path)).text(), act: (fields) => post("/act", fields) };
}
