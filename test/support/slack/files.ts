// Slack's file host, and the three methods around it.
import { Refusal } from "./block-kit.ts";

export class Files {
  /** The paths that were asked of the file host with GET. */
  readonly fetched = [];
  #workspace;
  #files = new Map();

  constructor(workspace) {
    this.#workspace = workspace;
  }

  /**
   * What an event says of a file that a person has shared. Any other fields override its own.
   * Its download is first led through `redirects`, each a function from path to address.
   * An event from a channel that is shared with outsiders
   * gives only the id: `isWithheld`.
   */
  hold({ name, content, redirects = [], isWithheld = false, ...rest }) {
    const id = this.#workspace.nextId("F");
    const url = `${this.#workspace.origin}/files-pri/T-${id}/download/${encodeURIComponent(name ?? "")}`;
    const details = { id, name, size: Buffer.byteLength(content), url_private_download: url, ...rest };
    this.#files.set(id, { name, content: Buffer.from(content), details, redirects: [...redirects] });
    return isWithheld ? { id, mode: "file_access", file_access: "check_file_info" } : details;
  }

  /** A token that may not read is led to the sign-in page. */
  download(path, mayRead, response) {
    this.fetched.push(path);
    const file = this.#files.get(path.match(/^\/files-pri\/T-(\w+)/)?.[1]);
    const location = mayRead ? file?.redirects?.shift()?.(path) : `${this.#workspace.origin}/signin`;
    if (location) response.writeHead(302, { location }).end();
    else
      response
        .writeHead(file ? 200 : 404, { "content-type": "application/force-download" })
        .end(file?.content);
  }

  upload(path, content, response) {
    const file = this.#files.get(path.slice("/upload/".length));
    if (file?.length === content.length) file.content = content;
    response.writeHead(file?.content ? 200 : 400).end();
  }

  methods = {
    "files.getUploadURLExternal": ({ filename, length }) => {
      if (!filename || !(length > 0)) throw new Refusal("invalid_arguments");
      const id = this.#workspace.nextId("F");
      this.#files.set(id, { name: filename, length: Number(length) });
      return { file_id: id, upload_url: `${this.#workspace.origin}/upload/${id}` };
    },

    "files.completeUploadExternal": ({ files: [{ id }], channel_id, thread_ts }) => {
      const file = this.#files.get(id);
      // An upload can be completed only once.
      if (!file?.content || file.channel) throw new Refusal("file_not_found");
      this.#workspace.memberIn(channel_id);
      Object.assign(file, { channel: channel_id, threadTs: thread_ts });
      return { files: [{ id }] };
    },

    "files.info": ({ file: id }) => {
      const { channel, details } = this.#files.get(id);
      return { file: { id, ...details, shares: channel ? { private: { [channel]: [{}] } } : {} } };
    },
  };

  sharedIn(channel) {
    return [...this.#files.values()].filter((file) => file.channel === channel);
  }
}
