// The tools of Claude Code and Codex, on a card.

const listed = (verb: string, files: string[]) => (files.length > 0 ? [`${verb} ${files.join(", ")}`] : []);

export const agentTools = {
  edit: (path: string) => `Edit ${path}`,
  write: (path: string) => `Write ${path}`,
  changes: (deleted: string[], added: string[], edited: string[]) =>
    [...listed("Delete", deleted), ...listed("Add", added), ...listed("Edit", edited)].join(" · "),
  patch: "Patch",
  titles: {
    command: "Command",
    description: "What it is for",
    timeout: "Time limit in milliseconds",
    run_in_background: "In the background",
    dangerouslyDisableSandbox: "Outside the sandbox",
    file_path: "File",
    content: "Its whole new content",
    old_string: "Replace",
    new_string: "With",
    replace_all: "Every match",
  },
};

export const agentToolNames = {
  "client:Bash": "Run a command",
  "client:Edit": "Edit a file",
  "client:Write": "Write a file",
  "client:Read": "Read a file",
  "client:apply_patch": "Change files",
  "client:WebFetch": "Fetch a page",
  "client:WebSearch": "Search the web",
  "client:Agent": "Start a subagent",
};
