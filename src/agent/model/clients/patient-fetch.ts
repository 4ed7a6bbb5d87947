import { type Dispatcher, getGlobalDispatcher } from "undici";

const dispatcher: Pick<Dispatcher, "dispatch"> = {
  dispatch: (options, handler) =>
    getGlobalDispatcher().dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler),
};

/** Node's own gives up after five minutes of silence, and a model that is not streaming is silent until it is done. */
export const patientFetch: typeof fetch = (url, init) => fetch(url, Object.assign({ dispatcher }, init));
