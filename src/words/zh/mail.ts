import type { mailPhrases as english } from "../en/mail.ts";

export const mailPhrases: typeof english = {
  mailboxNotOpened: () => "尚未连接。",
  mailboxDown: (cause) => `暂时无法收取邮件，邮件仍留在服务器上。${cause}`,
  mailSignInRefused: (cause) => `用户名或密码验证失败。许多邮箱要求使用授权码。${cause}`,
  noSuchMailFolder: (folder) => `没有名为“${folder}”的文件夹。`,
  mailNotTaken: (which, cause) => `有一封邮件（${which}）未触发任务，仍在邮箱里。${cause}`,
  mailTooLarge: (mebibytes) => `邮件大小超过 ${mebibytes} MiB。`,
  mailUnreadable: (cause) => `无法读取：${cause}`,
  mailUnverified: () => "有邮件自称来自白名单发件人，但未通过 DMARC 验证。该邮件未触发任务，仍在邮箱里。",
  wroteAgain: (sender, words) => `${sender} 又来信了${words ? `：“${words}”` : "。"}AI 还没看到这封邮件。`,
  approvedBeforeMail: () => "批准后又收到了新邮件，因此尚未执行。",
  mailUnconfirmed: () => "邮件已交给服务器，但服务器没有确认是否收到。",
};
