import { figure } from "../../lib/text.ts";
import type * as english from "../en/logins.ts";

export const logins: typeof english.logins = {
  title: "我的账号",
  lead: "在以下服务上，你的任务使用你自己的账号。",
  none: "目前没有需要你用自己账号登录的服务。",
  more: (amount) => `另有 ${figure(amount)} 个。发送“登录”加服务名即可登录。`,
  state: {
    ready: (server) => `${server}：已登录`,
    lapsed: (server) => `${server}：登录已失效`,
    changed: (server) => `${server}：配置有变化，请重新登录`,
    unused: (server) => `${server}：登录信息仍保留，但你的任务目前不能使用该服务`,
    none: (server) => `${server}：未登录`,
  },
  signIn: "登录",
  signOut: "退出登录",
  signInTo: (server) => `登录 ${server}`,
  opensForm: "点击按钮打开表单，表单仅你可见。",
  replaces: "你已经登录，再次登录会替换原有的登录信息。",
  valuesLead: (server) => `以下内容只用于你自己的任务访问 ${server}。提交后不再显示，也不会交给模型。`,
  valueHint: (most) => `单行，最多 ${figure(most)} 个字符。`,
  mayBeCut: (most) =>
    `此表单最多接受 ${figure(most)} 个字符，内容可能已被截断。请在 Intray 页面上填写，或请管理员通过 API 设置。`,
  openLink: "1. 打开下面的链接，用你自己的账号登录。",
  linkTerms: (time) => `链接仅限你本人使用一次，有效期至 ${time}。`,
  pasteAddress:
    "2. 浏览器最后可能停在一个打不开的页面，或提示“还差一步”。请复制该页面的完整网址，粘贴到下方。",
  address: "浏览器最后的网址",
  addressHint: "不要粘贴别人发来的网址，也不要把你的网址发给任何人。",
  finish: "完成",
  signedIn: (server) => `已登录 ${server}。`,
  checked: {
    works: (server) => `已登录 ${server}，用你填写的内容连接成功。`,
    unreachable: (server) =>
      `${server} 的登录信息已保存，但该服务没有正常响应，暂时无法验证。如果任务无法使用它，请重新登录或联系管理员。`,
    "no-start": (server) =>
      `${server} 的登录信息已保存，但该服务未能用它启动。如果可能填错了，请重新登录；否则请联系管理员。`,
  },
  signedOut: (server) => `已退出 ${server}，Intray 已删除你的登录信息。如需让它彻底失效，请到该服务中撤销。`,
  wasNotSignedIn: (server) => `你尚未登录 ${server}。`,
  slow: (server) => `正在等待 ${server} 响应，有结果后会发消息告诉你。`,
  valueInMessage:
    "未保存：登录信息只能填在表单里，不能写在消息中。请撤回或删除刚才的消息；如果别人可能看到，请更换密钥。",
  deleteIfSecret: "如果刚才的消息里有密钥或密码，请撤回或删除。Intray 没有保存它。",
  lastStep: {
    title: "还差一步",
    how: (person, server) =>
      `如果你是 ${person}，请复制本页的完整网址，粘贴到 ${server} 的登录表单中。如果表单已关闭，请再向 Intray 发送“登录 ${server}”。`,
    notYou: (person) =>
      `如果你不是 ${person}，请关闭本页，不要把网址发给任何人，否则 ${person} 就能使用你的账号。`,
  },
};

export const loginsPhrases: typeof english.loginsPhrases = {
  noOwnAccountServer: () => "你可以登录的服务中没有这一个。",
  loginNotAmongUsers: (person, server) => `${server} 的使用者名单中没有 ${person}。`,
  loginServerNotReady: (server) =>
    `${server} 暂时无法登录：它已停用、配置有误或尚待批准。管理员可用 intray status 查看原因。`,
  loginNeedsBrowser: (server) =>
    `${server} 需要在浏览器中登录，不能直接填写。请在聊天中发送“登录 ${server}”，或使用页面上的“设置”。`,
  loginValuesWrong: (faults) => `未保存。${faults}`,
  loginValueFault: (name, fault) => `${name}：${fault}`,
  loginValueUnknown: (server, names) => `未保存：${server} 只接受 ${names}。`,
  loginValueTooLong: (most) => `最多 ${figure(most)} 个字符。`,
  loginValueNotOneLine: () => "内容中有换行或不可见字符，请重新复制为一行。",
  loginValueNotForHeader: () => "该内容会放在请求头中，只能包含英文字母、数字、空格和半角标点。",
  loginValuesRefused: (server) => `${server} 拒绝了你填写的内容，未保存。请核对后重新填写。`,
  loginNotBegun: (server, cause) => `无法开始登录 ${server}：${cause}。`,
  loginLinkHoldsSecret: (server) =>
    `${server} 的登录链接中含有 Intray 的密钥，无法显示。请管理员去掉该服务 url 中的密钥，并把 oauth.clientId 直接写在 .mcp.json 中。`,
  loginNotFinished: (server, cause) => `登录 ${server} 失败：${cause}。发送“登录 ${server}”可获取新链接。`,
  loginDenied: (server) => `${server} 的授权被拒绝，登录状态没有变化。发送“登录 ${server}”可获取新链接。`,
  loginAddressIsLink: () => "这是登录链接本身。请先打开它并登录，再粘贴浏览器最后停留的网址。",
  loginAddressIncomplete: () =>
    "这不是登录结束时的网址。请从浏览器地址栏完整复制，其中应包含 code= 和 state=。",
  loginLinkUnknown: () => "这个网址不属于任何进行中的登录。请完整复制，或重新发送“登录”获取新链接。",
  loginLinkOfAnother: () => "这次登录是别人发起的，未保存。请只使用 Intray 发给你本人的链接。",
  loginLinkOfOtherServer: (server) => `这个网址来自你对 ${server} 的登录，请粘贴到对应的表单中。`,
  loginLinkUsed: (server) =>
    `该链接已使用或已作废。发送“登录”可查看是否已登录；发送“登录 ${server}”可获取新链接。`,
  loginLinkExpired: (server, minutes) =>
    `该链接已过期（有效期 ${minutes} 分钟）。发送“登录 ${server}”可获取新链接。`,
  loginPersonChanged: (server) =>
    `开始登录后，你的聊天账号或权限有变化，本次未保存。请重新发送“登录 ${server}”。`,
  loginServerChanged: (server) =>
    `开始登录后，${server} 的配置有变化，本次未保存。请重新发送“登录 ${server}”。`,
};
