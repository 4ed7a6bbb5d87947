// What the skills that come with Intray are called in chat, and the tools of theirs that ask first.

export const bundledSkills = {
  "alert-triage": "Alert triage",
  assistant: "Assistant",
  browser: "Browser",
  "card-question": "Your question",
  concierge: "Concierge",
  "channel-summary": "Channel summary",
  "error-to-fix": "Error fixes",
  "error-to-issue": "Error triage",
  "folder-watch": "Folder watch",
  "mail-triage": "Mail triage",
  note: "Note",
  "pr-brief": "Pull requests",
  "send-reminder": "Reminder",
  reconcile: "Bank reconciliation",
  "site-watch": "Site watch",
};

/** Their servers name them in English only. */
export const bundledTools = {
  "api:ledger:createAdjustment": "Post an adjustment",
  "api:ledger:listEntries": "Read the ledger",
  "mcp:files:write_file": "Write File",
  "mcp:files:edit_file": "Edit File",
  "mcp:files:move_file": "Move File",
  "mcp:files:create_directory": "Create Directory",
  "mcp:browser:browser_navigate": "Open a page",
  "mcp:browser:browser_navigate_back": "Go back a page",
  "mcp:browser:browser_click": "Click",
  "mcp:browser:browser_type": "Type",
  "mcp:browser:browser_fill_form": "Fill in a form",
  "mcp:browser:browser_select_option": "Choose from a menu",
  "mcp:browser:browser_press_key": "Press a key",
};
