import { type Ask, NO_SIGNATURE } from "./client.ts";

type Chat = InstanceType<typeof import("@langchain/google-genai").ChatGoogleGenerativeAI>;
type Body = Extract<Parameters<Chat["completionWithRetry"]>[0], { contents: unknown }>;
type Content = Body["contents"][number];

export const askGoogle: Ask = async ({ model: { name, access }, messages, tools, signal }) => {
  const { ChatGoogleGenerativeAI } = await import("@langchain/google-genai");

  /** LangChain's drops the signal unless it streams, and judges a model by a list of names that lacks the aliases. */
  class Gemini extends ChatGoogleGenerativeAI {
    /** One that has no eyes says so, and is asked again without. */
    override get _isMultimodalModel(): boolean {
      return true;
    }

    override completionWithRetry(body: Body) {
      const joined = withResultsTogether(body.contents);
      const contents = /^gemini-(?!2\.)/.test(this.model) ? joined.map(signed) : joined;
      return super.completionWithRetry({ ...body, contents }, { signal });
    }
  }

  // `parameters` takes only a part of JSON Schema, and refuses the whole request for the rest.
  const functionDeclarations = tools.map(({ function: { parameters, ...rest } }) => ({
    ...rest,
    parametersJsonSchema: parameters,
  }));
  const { apiKey = "none", baseUrl = "https://generativelanguage.googleapis.com" } = access;
  return new Gemini({ model: name, apiKey, baseUrl, maxRetries: 0 }).invoke(messages, {
    tools: [{ functionDeclarations }],
    signal,
  });
};

/** Gemini refuses a turn's results unless they are all in one message. */
function withResultsTogether(contents: Content[]): Content[] {
  const isOfResults = ({ parts }: Content): boolean => parts.some((part) => part.functionResponse);
  const joined: Content[] = [];
  for (const content of contents) {
    const last = joined.at(-1);
    if (last && isOfResults(last) && isOfResults(content)) last.parts.push(...content.parts);
    else joined.push({ ...content, parts: [...content.parts] });
  }
  return joined;
}

function signed({ role, parts }: Content): Content {
  return {
    role,
    parts: parts.map((part) => (part.functionCall ? { thoughtSignature: NO_SIGNATURE, ...part } : part)),
  };
}
