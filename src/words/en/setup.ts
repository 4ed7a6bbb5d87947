// What `intray setup` says. Slack's own steps are in its guide, since they are only ever in English.

const EVENTS = "Events & Callbacks > Event Configuration (事件配置)";
const CALLBACKS = "Events & Callbacks > Callback Configuration (回调配置)";
const SCOPES = "Permissions & Scopes (权限管理)";

export const setup = {
  yes: "Yes",
  no: "No",
  tryAgain: "Try again?",
  pasteSecret: "Paste it here. It is not shown.",
  tooNarrow: "This window is too narrow for the QR code. Open the link instead.",
  tooShort: "Make this window taller to see the whole code, or open the link above it.",
  stopped: (command: string) => `Set-up stopped. What was saved is kept: run \`${command}\` to go on.`,
  inputClosed: (command: string) =>
    `The input has closed, so set-up stopped. What was saved is kept: run \`${command}\` to go on.`,
  needsTerminal: (platform: string) =>
    `Set-up asks questions, so it needs a terminal (with Docker, add -it). To do without, see docs/${platform}.md.`,
  running: (home: string, pid: number) =>
    `Intray is running on ${home} (process ${pid}). Stop it first: two connections would take each other's clicks.`,
  title: { slack: "Set up Intray for Slack", feishu: "Set up Intray for Feishu or Lark" },
  link: { slack: "Socket Mode", feishu: "the long connection" },
  httpMode: (setting: string, platform: string, link: string) =>
    `${setting} selects HTTP mode, which is set up by hand: see docs/${platform}.md. Remove it to use ${link}.`,
  uses: (link: string, platform: string) =>
    `This uses ${link}, which needs no public address. For HTTP mode, see docs/${platform}.md.`,
  canStop: "Ctrl-C stops at any point, and the next run goes on from there.",
  saved: (names: string[], file: string) => `Saved ${names.join(", ")} in ${file}`,
  outranked: (name: string) =>
    `Your shell also sets ${name}, which outranks .env. Unset it before you start Intray.`,
  /** The adapter words its errors in English, with their cure. Another language finds its own by the code. */
  platformError: (message: string, _code: string) => message,
  checkNetwork: "Check this machine's network and proxy, or wait a moment.",
  connected: "Connected.",
  connectionDown: (reason: string) => `The connection is down: ${reason}`,
  likelyCauses: "The likely causes, in order:",
  noticed: "Noticed meanwhile:",
  done: "Done. Start Intray with `intray serve`, and write `help` to the bot.",

  pairing: {
    already: (id: string) => `${id} is paired already. Is that you?`,
    send: (directions: string) => `${directions}, and send it this code:`,
    makesAdmin: "Whoever sends it becomes an admin.",
    waiting: (minutes: number) =>
      `Waiting for the code, for ${minutes} minutes. Press Enter if nothing happens.`,
    otherMessages: "Messages do reach the bot, but none was this code.",
    missed: "The code did not arrive, and no longer works.",
    arrived: (address: string) => `The code arrived from ${address}.`,
  },

  person: {
    name: "Your name in Intray",
    badName: (fault: string) => fault,
    replace: (id: string, address: string) => `${id} has the chat ID ${address}. Replace it?`,
    zone: "Your time zone, for quiet hours and the digest",
    badZone: (fault: string) => fault,
    saved: (id: string, file: string) => `Saved ${id} as an admin in ${file}`,
  },

  card: {
    title: "Intray set-up",
    ask: "Press the button to check that your clicks reach Intray.",
    button: "Test click",
    done: "Your click arrived. Approvals will come here.",
    notYours: "This button is for the person who is setting Intray up.",
  },

  click: {
    press: (button: string) => `The bot has sent you a card. Press its ${button} button.`,
    waiting: "Waiting for the click. Press Enter if the button shows an error.",
    arrived: "The click arrived.",
    missed: "The card was sent, but no click arrived.",
    typeInstead: "Typed commands still approve: write `approve <id>` to the bot.",
    givenUp: (typeInstead: string, platform: string) =>
      `All is saved, but buttons do not work yet. ${typeInstead}\nRun \`intray setup ${platform}\` to test again.`,
  },

  model: {
    missing: (file: string) => `Skills also need a model: set ANTHROPIC_API_KEY or OPENAI_API_KEY in ${file}`,
    thenCheck: "Then try it with `intray check --model`.",
    offer: (model: string) => `Try ${model} with one small tool call? It uses a few tokens.`,
    asking: "Asking the model.",
    unfit: (model: string) => `${model} cannot run skills as it is set up.`,
    checkAgain: "Try it again with `intray check --model`.",
  },

  feishu: {
    keep: "Keep FEISHU_APP_ID and FEISHU_APP_SECRET?",
    whichDomain: "Feishu or Lark?",
    domains: { feishu: "Feishu (飞书, feishu.cn)", lark: "Lark (larksuite.com)" },
    whichWay: "How do you want to create the app?",
    ways: { scan: "Scan a QR code", manual: "In the developer console, or use an app that I have" },
    scan: "Scan this with the app on your phone, or open the link, and confirm.",
    waitingForScan: "Waiting for the scan. Press Enter to use the developer console instead.",
    noApp: "No app was created.",
    useConsole: (cause: string) => `${cause} The developer console works too.`,
    create: (scopes: string) =>
      [
        "In the developer console:",
        "1. Create a custom app (企业自建应用), and add the Bot feature (机器人).",
        `2. Under ${SCOPES}, add:`,
        scopes,
        "3. Open Credentials & Basic Info (凭证与基础信息).",
      ].join("\n"),
    optional: (scope: string) => `${scope} (optional)`,
    badAppId: "An App ID is cli_ and then 16 hexadecimal digits.",
    subscribe: (events: string[], callbacks: string[]) =>
      [
        "Keep this running: the console saves the long connection (长连接) only while it is open. In this order, passing over what is already done:",
        `1. Under ${EVENTS}, choose the long connection, and add ${events.join(" and ")}.`,
        `2. Separately, under ${CALLBACKS}, choose the long connection, and add ${callbacks.join(" and ")}.`,
        "3. Under Version Management & Release (版本管理与发布), create a version and publish it.",
      ].join("\n"),
    whenPublished: "Press Enter when the version is published",
    published: "It is published",
    scopesUnknown: "Feishu did not list the app's scopes, so they were not checked.",
    hasScopes: "The app has every scope it needs.",
    withoutMenu: (scopes: string[]) =>
      `Without ${scopes.join(" and ")}, the / menu stays empty. Typed commands work.`,
    withoutBuzz: (scopes: string[]) =>
      `Without ${scopes.join(" and ")}, urgent cards come without a buzz (加急), and a muted chat stays silent.`,
    toReadGroups: (scopes: string[]) =>
      `For skills that read groups, such as channel-summary, add ${scopes.join(", ")}.`,
    lacks: (scopes: string[]) =>
      `The app lacks ${scopes.join(", ")}.\nAdd what is missing under ${SCOPES}, and publish a version.`,
    whatNext: "What next?",
    nextSteps: { again: "Check again", skip: "Go on without" },
    findBot: (domain: string, name = "the bot") =>
      `In ${domain === "lark" ? "Lark" : "Feishu"}, search for ${name} and open its chat`,
    causes: {
      noEvent: `The event im.message.receive_v1 is not subscribed by long connection, under ${EVENTS}.`,
      unpublished: "No version has been published since the last change, or it still waits for approval.",
      noScope: "The scope im:message.p2p_msg:readonly is not granted.",
      unavailable: "You cannot find the bot, because the version's availability (可用范围) leaves you out.",
      otherProgram: "Another program is connected as this app, and takes what Feishu sends.",
      noCallback: (callbacks: string[]) =>
        `The callback ${callbacks.join(", ")} is not subscribed, and the button shows error 200340. It is set apart from the events: under ${CALLBACKS}, choose the long connection, add it, and publish a version.`,
    },
  },
};
