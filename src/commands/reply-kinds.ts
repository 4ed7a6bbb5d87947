// What a reply under a waiting card seems to be. A wrong guess costs a tap, since no reply decides anything.

const YES = [
  "y|yes|yeah|yep|yup|ok|okay|k|sure|fine|lgtm|looks good(?: to me)?|sounds good|approved?|agreed?|confirm(?:ed)?",
  "go|go ahead|go for it|do it|send it|ship it|proceed|\\+1|👍|👌|✅|✔|thumbsup|ok_hand|white_check_mark",
  "同意|批准|通过|可以|好|行|是|对|嗯|确认|确定|没问题|准了|执行|发送?|赞",
].join("|");
const POLITE = "please|thanks|thank you|i|that'?s|it|this|的|了|吧|啊|呀|我|请|谢谢";
const GAP = "[\\s.,!:~。、\\[\\]\\p{Emoji_Modifier}\\ufe0f]*";
const AGREEMENT = new RegExp(
  `^${GAP}(?:(?:${POLITE})${GAP}){0,2}(?:${YES})(?:${GAP}(?:${YES}|${POLITE})){0,4}${GAP}$`,
  "u",
);
const LONGEST_AGREEMENT = 60;

const ASKS_IN_ENGLISH =
  /^(why|what|how|which|who|whose|explain|tell me|(is|was|does|did|has|will) (it|this|that|there)|(can|could) you)\b/;
const ASKS_IN_CHINESE =
  /^(请问|解释|为什么|为啥|为何|怎么|是否|是不是|能不能|有没有)|(吗|呢|什么|什么意思|为啥)[。!]?$/;

/** Anything that is neither may be a reason to reject, or an answer. "Yes, but only half" is no agreement. */
export function kindOfReply(written: string): "agreement" | "question" | "other" {
  const text = written.normalize("NFKC").trim().toLowerCase();
  if (text.length <= LONGEST_AGREEMENT && AGREEMENT.test(text)) return "agreement";
  const asks = /\?(?![\w%])/.test(text) || ASKS_IN_ENGLISH.test(text) || ASKS_IN_CHINESE.test(text);
  return asks ? "question" : "other";
}
