import type * as english from "../en/setup.ts";

const EVENTS = "“事件与回调 > 事件配置”";
const CALLBACKS = "“事件与回调 > 回调配置”";

const CHECK_CREDENTIALS = "请核对 App ID 和 App Secret，并确认应用已启用。";
const GRANT_SCOPES = "应用缺少权限。请在“权限管理”中开通 manifest/feishu.json 列出的权限，再发布版本。";
const ADD_BOT = "请在“添加应用能力”中添加机器人并发布版本；如果企业要求审核，还需管理员审核通过。";

/** By Feishu's error code, or by the code of a SetupError in adapters/feishu/setup.ts. */
const CURES: Record<string, string> = {
  access_denied: "授权被拒绝，或者你的企业不允许扫码创建应用。",
  expired_token: "二维码已过期。",
  ERR_INVALID_URL: "飞书没有返回二维码。",
  bad_credentials: CHECK_CREDENTIALS,
  no_bot: `应用还没有机器人。${ADD_BOT}`,
  bot_disabled: `机器人尚未启用。${ADD_BOT}`,
  514: CHECK_CREDENTIALS,
  10003: CHECK_CREDENTIALS,
  10014: CHECK_CREDENTIALS,
  10015: CHECK_CREDENTIALS,
  230006: ADD_BOT,
  230013: "你不在应用的可用范围内。请把自己加入“可用范围”，再发布版本。",
  230027: GRANT_SCOPES,
  230101: "飞书拒绝了发给你的单聊消息。如果应用是用个人账号创建的，请在企业中重新创建。",
  99991401: "请把这台服务器的 IP 加入应用的 IP 白名单。",
  99991403: "企业本月的 API 调用额度已用完。",
  99991662: CHECK_CREDENTIALS,
  99991672: GRANT_SCOPES,
  99991673: CHECK_CREDENTIALS,
  99992361: "这个 open_id 属于另一个应用，请重新配对。",
  1000040350: "应用的连接数已达上限，请先停止使用这个应用的其他程序。",
  1000040351: "飞书和 Lark 选反了。应用是在哪边创建的，就选哪边（即 FEISHU_DOMAIN）。",
};

export const setup: typeof english.setup = {
  yes: "是",
  no: "否",
  tryAgain: "要重试吗？",
  pasteSecret: "请粘贴到这里，内容不会显示。",
  tooNarrow: "窗口太窄，放不下二维码，请直接打开链接。",
  tooShort: "二维码没有显示完整，请把窗口拉高，或打开上方的链接。",
  stopped: (command) => `设置已中止。已保存的内容还在，运行 \`${command}\` 即可继续。`,
  inputClosed: (command) => `输入已关闭，设置中止。已保存的内容还在，运行 \`${command}\` 即可继续。`,
  needsTerminal: () => "设置向导需要在终端中运行（Docker 请加 -it）。手动配置的方法见 docs/zh/setup.md。",
  running: (home, pid) =>
    `Intray 正在 ${home} 中运行（进程 ${pid}）。请先停止它，否则两个连接会互相抢走按钮点击。`,
  title: { slack: "把 Intray 接入 Slack", feishu: "把 Intray 接入飞书或 Lark" },
  link: { slack: "Socket Mode", feishu: "长连接" },
  httpMode: (setting, platform, link) =>
    `${setting} 启用了 HTTP 模式，该模式需要手动配置，见 docs/${platform}.md。如需使用${link}，请删除这项配置。`,
  uses: (link, platform) => `本向导使用${link}，不需要公网地址。HTTP 模式见 docs/${platform}.md。`,
  canStop: "随时可以按 Ctrl-C 退出，下次会接着设置。",
  saved: (names, file) => `已将 ${names.join("、")} 保存到 ${file}`,
  outranked: (name) => `当前 shell 也设置了 ${name}，它会覆盖 .env 中的值。启动 Intray 前请先 unset。`,
  platformError: (message, code) => `${CURES[code] ?? "请求飞书失败。"}\n原始错误：${message}`,
  checkNetwork: "请检查本机的网络和代理，或稍后再试。",
  connected: "已连接。",
  connectionDown: (reason) => `连接已断开：${reason}`,
  likelyCauses: "请依次排查：",
  noticed: "等待期间还发现：",
  done: "设置完成。运行 `intray serve` 启动 Intray，再给机器人发送“帮助”。",

  pairing: {
    already: (id) => `${id} 已经配对过，是你本人吗？`,
    send: (directions) => `${directions}，发送这个配对码：`,
    makesAdmin: "发送配对码的人将成为管理员。",
    waiting: (minutes) => `正在等待配对码，${minutes} 分钟内有效。如果发送后没有反应，请按回车。`,
    otherMessages: "机器人能收到消息，但收到的都不是这个配对码。",
    missed: "没有收到配对码，它已失效。",
    arrived: (address) => `已收到 ${address} 发来的配对码。`,
  },

  person: {
    name: "你在 Intray 中的名字",
    badName: (fault) => `不能用这个名字，请换一个，如 li 或 小李。${fault}`,
    replace: (id, address) => `${id} 已绑定聊天账号 ${address}，要替换吗？`,
    zone: "你的时区（用于免打扰时段和日报）",
    badZone: () => "无法识别这个时区。请填写时区名称，北京时间是 Asia/Shanghai。",
    saved: (id, file) => `已将 ${id} 设为管理员，并保存到 ${file}`,
  },

  card: {
    title: "Intray 设置",
    ask: "请点击按钮，确认 Intray 能收到你的点击。",
    button: "测试点击",
    done: "已收到你的点击。审批会发到这里。",
    notYours: "此按钮仅供正在设置 Intray 的人使用。",
  },

  click: {
    press: (button) => `机器人给你发了一张卡片，请点上面的“${button}”按钮。`,
    waiting: "正在等待点击。如果按钮报错，请按回车。",
    arrived: "已收到点击。",
    missed: "卡片已发出，但没有收到点击。",
    typeInstead: "按钮不可用时仍然可以审批：给机器人发送“批准 <编号>”。",
    givenUp: (typeInstead, platform) =>
      `配置已全部保存，但按钮还不能用。${typeInstead}\n运行 \`intray setup ${platform}\` 可以重新测试。`,
  },

  model: {
    missing: (file) =>
      `技能还需要一个模型：请在 ${file} 中设置 ANTHROPIC_API_KEY 或 OPENAI_API_KEY。DeepSeek 等其他模型见 docs/zh/setup.md。`,
    thenCheck: "配好后可用 `intray check --model` 测试。",
    offer: (model) => `要用一次简单的工具调用测试 ${model} 吗？会消耗少量 token。`,
    asking: "正在调用模型。",
    unfit: (model) => `按当前配置，${model} 无法运行技能。`,
    checkAgain: "修改后可用 `intray check --model` 重新测试。",
  },

  feishu: {
    keep: "沿用已有的 FEISHU_APP_ID 和 FEISHU_APP_SECRET 吗？",
    whichDomain: "你用的是飞书还是 Lark？",
    domains: { feishu: "飞书（feishu.cn）", lark: "Lark（larksuite.com）" },
    whichWay: "用哪种方式创建应用？",
    ways: { scan: "扫码创建", manual: "在开发者后台手动创建，或使用已有的应用" },
    scan: "请用手机上的飞书或 Lark 扫码，或打开链接，然后确认。",
    waitingForScan: "正在等待扫码。按回车可改为在开发者后台手动创建。",
    noApp: "没有创建应用。",
    useConsole: (cause) => `${cause}\n下面改为在开发者后台手动创建。`,
    create: (scopes) =>
      [
        "请在开发者后台完成以下步骤：",
        "1. 点“创建企业自建应用”，再在“添加应用能力”中添加机器人。",
        "2. 在“权限管理”中开通：",
        scopes,
        "3. 打开“凭证与基础信息”，找到 App ID 和 App Secret。",
      ].join("\n"),
    optional: (scope) => `${scope}（可选）`,
    badAppId: "App ID 以 cli_ 开头，后面是 16 位十六进制字符。",
    subscribe: (events, callbacks) =>
      [
        "请不要退出向导：只有连接在线时，开发者后台才能保存长连接配置。请按顺序操作，已完成的可以跳过：",
        `1. 在${EVENTS}中，订阅方式选长连接，添加事件 ${events.join("、")}。`,
        `2. 回调要单独配置：在${CALLBACKS}中，订阅方式选长连接，添加回调 ${callbacks.join("、")}。`,
        "3. 在“版本管理与发布”中创建版本并发布。",
      ].join("\n"),
    whenPublished: "版本发布后，请按回车",
    published: "已发布",
    scopesUnknown: "飞书没有返回应用的权限列表，已跳过权限检查。",
    hasScopes: "必需的权限都已开通。",
    withoutMenu: (scopes) => `未开通 ${scopes.join("、")}，输入 / 时不会出现命令菜单。直接发送命令不受影响。`,
    withoutBuzz: (scopes) => `未开通 ${scopes.join("、")}，紧急卡片不会加急，会话设为免打扰时不会有提醒。`,
    toReadGroups: (scopes) => `如需使用 channel-summary 等读取群消息的技能，请再开通 ${scopes.join("、")}。`,
    lacks: (scopes) => `应用缺少权限 ${scopes.join("、")}。\n请在“权限管理”中开通，再发布版本。`,
    whatNext: "接下来怎么做？",
    nextSteps: { again: "重新检查", skip: "跳过，继续设置" },
    findBot: (domain, name) =>
      `在${domain === "lark" ? " Lark " : "飞书"}中搜索${name ? `“${name}”` : "你的机器人"}，打开会话`,
    causes: {
      noEvent: `没有在${EVENTS}中用长连接订阅事件 im.message.receive_v1。`,
      unpublished: "修改后还没有发布新版本，或者版本仍在审核中。",
      noScope: "没有开通权限 im:message.p2p_msg:readonly。",
      unavailable: "如果搜不到机器人，说明你不在该版本的“可用范围”内。",
      otherProgram: "另一个程序也连接了这个应用，收走了飞书的推送。",
      noCallback: (callbacks) =>
        `没有订阅回调 ${callbacks.join("、")}，这时按钮会报错 200340。回调和事件是分开配置的：请在${CALLBACKS}中选择长连接，添加该回调，再发布版本。`,
    },
  },
};
