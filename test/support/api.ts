export const TOKEN = "a-token-for-tests-only";

/** The HTTP API of whichever service `getUrl` names. `after` runs after each change. */
export function apiClient(getUrl, after = async () => {}) {
  async function request(method, path, body) {
    const response = await fetch(`${getUrl()}/api${path}`, {
      method,
      headers: { Authorization: `Bearer ${TOKEN}` },
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
    return { status: response.status, body: await response.json() };
  }
  const get = async (path) => (await request("GET", path)).body;
  const post = async (path, body) => {
    const response = await request("POST", path, body);
    await after();
    return response;
  };
  const box = async (name, person) =>
    (await get(`/inbox?box=${name}&limit=500${person ? `&person=${person}` : ""}`)).items;
  return {
    request,
    get,
    post,
    actions: (person) => box("action", person),
    unread: (person) => box("unread", person),
    all: (person) => box("all", person),
    show: (id) => get(`/runs/${id}`),
    decide: (action, type, rest) => post(`/actions/${action.id}/decision`, { type, ...rest }),
    async run(skill, input, person) {
      const { status, body } = await post("/runs", { skill, input, person });
      if (status !== 202) throw new Error(body.error.message);
      return get(`/runs/${body.id}`);
    },
  };
}
