# Synthetic and model-labelled. The keywords are those of a second model, which saw nothing but the question.
- question: "How much money can I give back to a customer on my own authority?"
  keywords: "refund, limit, approval, authority, agent, threshold, without approval, maximum, cap, team lead, sign-off, amount, goodwill, support"
  note: support/refund-approval-limits.md
- question: "What happens to a refund if the shopper's card is no longer valid?"
  keywords: "refund, expired card, cancelled card, closed account, replaced card, original payment method, bank, issuer, failed refund, bank transfer, store credit, new card, invalid"
  note: support/refund-timing.md
- question: "How do I locate the purchase when somebody wants to bring back a present but has no paperwork?"
  keywords: "gift, gift return, present, no receipt, gift receipt, order number, find order, look up, recipient, purchaser, buyer name, email, proof of purchase, search"
  note: support/gift-refunds.md
- question: "What proof should we submit when a shopper's bank reverses a charge?"
  keywords: "chargeback, dispute, evidence, proof of delivery, representment, submit, bank, issuer, tracking, 3-D Secure, AVS, invoice, correspondence, contest"
  note: support/chargebacks.md
- question: "What pictures do we need from someone whose order turned up broken?"
  keywords: "damaged, broken, photo, photos, pictures, images, evidence, packaging, box, label, item, claim, arrived, proof, carrier"
  note: support/damaged-goods.md
- question: "What do we do about a household that reports yet another vanished package this year?"
  keywords: "lost parcel, missing, not received, repeat, claims, same address, household, third claim, 12 months, fraud, signature, pattern, escalate, abuse, delivered"
  note: support/missing-parcels.md
- question: "How long do people get to send something back if they simply don't like it?"
  keywords: "return window, returns, return policy, days, change of mind, unwanted, 30 days, 14 days, cooling-off, withdrawal, delivery, period, unused, refund"
  note: support/return-window.md
- question: "Do we hang on to anything after a shopper invokes the GDPR right to be forgotten?"
  keywords: "GDPR, erasure, deletion, right to be forgotten, retain, retention, keep, invoices, tax, legal obligation, anonymise, order records, years, exceptions, personal data"
  note: support/data-erasure.md
- question: "Is there a way to stop a repeatedly offensive person from phoning us?"
  keywords: "abusive, abuse, caller, block, ban, phone number, repeat, offensive, harassment, blocklist, restrict, email only, written contact, customer, calls"
  note: support/abusive-contacts.md
- question: "The main Postgres server has died, so how do I switch to the spare?"
  keywords: "Postgres, failover, primary, standby, replica, promote, promotion, database, down, switchover, Patroni, pg_promote, fence, PgBouncer, runbook"
  note: db/failover.md
- question: "I accidentally wiped some records from a live table, so how do I get them back?"
  keywords: "restore, point-in-time, PITR, recovery, backup, deleted rows, accidental, delete, table, recover, WAL, snapshot, production, database, data loss"
  note: db/backups.md
- question: "At what point should a delayed replica stop getting traffic?"
  keywords: "replica, replication lag, lag, threshold, seconds, remove, rotation, read pool, drain, traffic, reads, primary, load balancer, behind"
  note: db/replica-lag.md
- question: "What's the safe way to change a field's name in a live table?"
  keywords: "rename, column, migration, expand, contract, expand and contract, schema, dual write, backfill, zero downtime, backward compatible, drop, new column, table"
  note: db/schema-migrations.md
- question: "How many database connections is each part of the system entitled to?"
  keywords: "connection, connections, pool, pool size, budget, per service, PgBouncer, max_connections, Postgres, allocation, limit, quota, database"
  note: db/connection-pool.md
- question: "If I return a service to yesterday's build, do its settings go back too?"
  keywords: "rollback, roll back, config, configuration, settings, environment variables, revert, previous version, build, image, deploy, feature flags, secrets, service"
  note: deploys/rollback.md
- question: "Is it OK to push an ordinary change live on a Friday afternoon?"
  keywords: "Friday, deploy, deployment, release, window, afternoon, cut-off, weekend, production, allowed, hours, policy, routine, schedule"
  note: deploys/freeze.md
- question: "Which metrics make a gradual rollout stop automatically?"
  keywords: "canary, rollout, automatic, rollback, abort, halt, metrics, error rate, latency, p99, threshold, 5xx, analysis, baseline, progressive, deploy"
  note: deploys/canary.md
- question: "What information must I provide when setting up a new feature switch?"
  keywords: "feature flag, new flag, create, toggle, owner, expiry, removal date, description, naming, default, ticket, required, metadata, type"
  note: deploys/feature-flags.md
- question: "How can I get an urgent bug fix out while releases are suspended?"
  keywords: "freeze, code freeze, change freeze, deploy freeze, exception, hotfix, urgent, emergency, fix, approval, release, exemption, peak, override, sign-off"
  note: deploys/hotfix.md
- question: "Why do I get a no-space error when df says there's plenty of room?"
  keywords: "inode, inodes, no space left on device, ENOSPC, df, df -i, disk full, disk, small files, filesystem, exhausted, space"
  note: ops/disk-full.md
- question: "Why do some old mobiles say the site is insecure when it's fine on my laptop?"
  keywords: "certificate, chain, intermediate, TLS, SSL, old Android, older devices, phones, untrusted, root, fullchain, warning, not secure, trust store, browser"
  note: ops/tls-certificates.md
- question: "I swapped a product photo but the site still shows the old one, so how do I force a refresh?"
  keywords: "CDN, cache, purge, invalidate, image, product photo, stale, old image, refresh, URL, edge, TTL, versioned, cache busting, surrogate key"
  note: ops/cdn-purge.md
- question: "How many workers can I run to drain the fulfilment messages more quickly?"
  keywords: "fulfilment, queue, workers, consumers, scale, maximum, concurrency, backlog, drain, partitions, rate limit, warehouse, WMS, replicas, order queue"
  note: ops/queue-backlog.md
- question: "How soon is a newly hired developer put on out-of-hours duty?"
  keywords: "on-call, rota, rotation, new hire, new engineer, joiner, starter, onboarding, shadow, shadowing, months, weeks, first shift, eligible"
  note: ops/on-call.md
- question: "How serious should I rate an outage where people can't sign in?"
  keywords: "severity, SEV1, SEV2, SEV, incident, login, sign in, authentication, outage, classification, levels, priority, P1, impact"
  note: ops/severity-levels.md
- question: "Which personal details must be kept out of our logging?"
  keywords: "logs, logging, PII, personal data, redact, mask, never log, sensitive, email, address, phone, card number, password, token, scrub"
  note: ops/log-retention.md
- question: "Will I get in trouble for admitting that I pasted a token into Slack?"
  keywords: "secret, leaked, token, Slack, pasted, blameless, blame, no blame, report, disciplinary, punished, mistake, rotate, credential, security"
  note: security/leaked-secret.md
- question: "How do I get permission to SSH into the live servers?"
  keywords: "production access, SSH, prod, request, approval, bastion, just-in-time, temporary, access portal, permission, certificate, role, MFA, servers"
  note: security/production-access.md
- question: "How can I tell whether a stranger has hijacked someone's login?"
  keywords: "account takeover, ATO, signs, indicators, compromised, hijacked, hacked, suspicious, login, new device, IP, email changed, address changed, password reset, unauthorised, fraud"
  note: security/account-takeover.md
- question: "How far in advance must we tell our card processor that we're leaving?"
  keywords: "Larkmoor, notice, notice period, termination, terminate, contract, payment provider, processor, PSP, cancel, exit, renewal, months, days"
  note: vendors/payment-gateway.md
- question: "Why has one shopper stopped receiving any mail from us after a failed delivery to their inbox?"
  keywords: "bounce, hard bounce, bounced, suppression, suppression list, suppressed, email, not receiving, undeliverable, blocked, mailbox, remove, deliverability, provider"
  note: vendors/email-provider.md
- question: "How heavy can a box be before Fernway won't take it?"
  keywords: "Fernway, weight, maximum, limit, kg, heavy, parcel, overweight, oversize, dimensions, size, carrier, courier, freight"
  note: vendors/parcel-carrier.md
- question: "Are we permitted to keep the latitude and longitude we get from Pinwhistle?"
  keywords: "Pinwhistle, latitude, longitude, coordinates, geocode, geocoding, store, cache, retain, licence, terms, contract, address lookup, days"
  note: vendors/address-lookup.md
- question: "Why did a couple of hundred people get their money back two times?"
  keywords: "duplicate refunds, double refund, refunded twice, refund, retry, timeout, idempotency, root cause, incident, postmortem, payment provider, customers, worker, duplicate"
  note: incidents/duplicate-refunds.md
- question: "What did the multiple promo code loophole cost us?"
  keywords: "promo code, coupon, voucher, discount, stacking, stacked, loss, cost, impact, total, orders, incident, postmortem, exploit, margin"
  note: incidents/coupon-stacking.md
- question: "What now stops two people from buying the last item at the same moment?"
  keywords: "oversell, oversold, stock, inventory, reservation, reserve, atomic, decrement, race condition, lock, conditional update, last unit, concurrent, checkout, constraint"
  note: incidents/oversold-consoles.md
- question: "What made our domain stop resolving last summer?"
  keywords: "DNS, domain, outage, resolve, resolution, NXDOMAIN, record, deleted, zone, Terraform, registrar, expired, root cause, postmortem, incident"
  note: incidents/dns-outage.md
- question: "How come certain letters and digits never appear in the order codes shoppers get?"
  keywords: "order number, order reference, order ID, code, alphabet, characters, Crockford, base32, ambiguous, confusable, excluded, letters, digits, phone, customer-facing"
  note: decisions/order-identifiers.md
- question: "Where does the odd penny end up if a reduction doesn't divide evenly between products?"
  keywords: "rounding, remainder, penny, cent, discount, allocation, allocate, split, line items, largest remainder, pro rata, proportional, leftover, minor units, money"
  note: decisions/money-as-integers.md
- question: "Why don't we make everybody register before they buy?"
  keywords: "guest checkout, guest, account, registration, mandatory, required, conversion, abandonment, decision, ADR, experiment, sign up, friction, optional"
  note: decisions/guest-checkout.md
- question: "点完货发现账实对不上，少了一千多块，该找谁批？"
  keywords: "盘点, 盘亏, 差异, 账实不符, 库存, 短少, 审批, 金额, 权限, 复盘, 调整, 报损, 仓库主管, 经理, 财务, 1000"
  note: 仓库/库存盘点.md
- question: "新供货商头一回送货，是抽着验还是每件都验？"
  keywords: "新供应商, 首批, 首次, 第一批, 到货, 验收, 全检, 抽检, 质检, 比例, 入库, 收货, 来货, 逐件"
  note: 仓库/收货质检.md
- question: "快过期的零食打几折卖？"
  keywords: "临期, 零食, 食品, 折扣, 打折, 几折, 五折, 保质期, 剩余, 效期, 清仓, 降价, 临期专区, 促销"
  note: 仓库/临期商品.md
- question: "突然断电的话，冻库还能撑多久？"
  keywords: "冷库, 冻库, 冷冻库, 停电, 断电, 保温, 小时, 维持, 温度, 发电机, 备用电源, 库门, 应急, 冷链, 转移"
  note: warehouse/cold-chain-alarm.md
- question: "打快递单老是印歪，还一下吐好几张，怎么调？"
  keywords: "面单, 快递单, 打印机, 打歪, 偏移, 错位, 跳纸, 连续出纸, 走纸, 校准, 纸张尺寸, 传感器, 间隙, 标签, 导纸, 驱动"
  note: warehouse/label-printer.md
- question: "移动电源在库房里应该摆在什么地方？"
  keywords: "移动电源, 充电宝, 锂电池, 存放, 储存, 仓库, 库位, 专区, 隔离, 防爆柜, 防火, 危险品, 货架, 通风, 带电"
  note: 仓库/锂电池存放.md
- question: "四个月前买的东西，现在还来得及要发票吗？"
  keywords: "发票, 补开, 开票, 期限, 时限, 申请, 订单完成, 确认收货, 天内, 90天, 180天, 超过, 逾期, 电子发票"
  note: 财务/发票开具.md
- question: "为什么月底提的改票申请一直没人办？"
  keywords: "发票, 改票, 换开, 重开, 红冲, 月底, 月末, 结账, 关账, 封账, 暂停, 次月, 财务, 申请, 顺延"
  note: 财务/发票红冲.md
- question: "攒的积分一直不用会不会过期？"
  keywords: "积分, 过期, 有效期, 清零, 失效, 到期, 年底, 会员, 12个月, 积分规则, 提醒, 使用期限"
  note: 会员/积分规则.md
- question: "老顾客今年买得少了，会马上掉级吗？"
  keywords: "会员, 等级, 降级, 掉级, 保级, 有效期, 保护期, 缓冲期, 年度, 消费, 评定, 周期, 成长值, 降一级"
  note: 会员/等级与权益.md
- question: "离上播还有一个钟头，需要调试和确认哪些东西？"
  keywords: "直播, 开播前, 一小时, 60分钟, 检查, 清单, 调试, 设备, 网络, 推流, 灯光, 麦克风, 商品链接, 价格, 库存, 优惠券, 样品"
  note: live/before-broadcast.md
- question: "618 那晚直播为什么突然断了？"
  keywords: "618, 直播, 断流, 中断, 掉线, 断网, 推流, 网络, 宽带, 故障, 原因, 事故, 复盘, 直播间"
  note: live/stream-drop-review.md
- question: "衣服拍出来有色差，后期能不能把色调 P 得好看些？"
  keywords: "色差, 修图, 调色, 后期, 颜色, 色调, 偏色, 实物, 服装, 拍摄, 商品图, 色卡, 白平衡, 滤镜, PS, 校色"
  note: 商品/图片规范.md
- question: "专利还没批下来，能先当卖点写上去吗？"
  keywords: "专利, 专利申请, 未授权, 申请中, 专利号, 广告法, 宣传, 卖点, 文案, 详情页, 合规, 禁用, 授权, 广告"
  note: 商品/文案禁用词.md
- question: "给用户发一条短信要花多少钱？"
  keywords: "短信, 单价, 每条, 价格, 费用, 资费, 成本, 计费, 分钱, 服务商, 通道, 套餐, 营销短信, 验证码"
  note: vendors/sms-channel.md
- question: "带我们店标的箱子要等多久才能做好？"
  keywords: "定制, 纸箱, 印刷, logo, 店标, 品牌, 交期, 交货期, 生产周期, 打样, 工作日, 包材, 纸箱厂, 下单, 供应商"
  note: vendors/纸箱供应商.md
- question: "进口商品报关没通过，买家有多长时间改资料？"
  keywords: "跨境, 进口, 清关, 报关, 申报失败, 海关, 退单, 修改, 补充资料, 身份证, 实名, 时限, 小时, 自动取消, 重新申报"
  note: 跨境/清关异常.md
- question: "去上海见供应商，酒店一晚最多能报多少？"
  keywords: "出差, 差旅, 住宿, 酒店, 上海, 一线城市, 住宿标准, 每晚, 上限, 报销, 限额, 北上广深, 住宿费"
  note: 行政/差旅报销.md
- question: "小程序里的促销页面为什么没用网页套壳来做？"
  keywords: "小程序, 活动页, 促销, web-view, webview, H5, 内嵌, 套壳, 原生, 方案, 决定, 性能, 加载, 支付, 分包"
  note: engineering/miniapp-size.md
- question: "收了定金结果我们拿不出货，要怎么赔？"
  keywords: "预售, 定金, 缺货, 无货, 无法发货, 双倍, 返还, 赔偿, 赔付, 补偿, 违约, 商家原因, 退款, 取消订单"
  note: 营销/预售规则.md
- question: "How many weeks of parental leave do we get?"
  keywords: "parental leave, maternity, paternity, adoption, weeks, paid leave, family leave, entitlement, full pay, baby, HR, benefits, policy"
  note: null
- question: "Where can visitors park at head office?"
  keywords: "visitor, parking, car park, park, head office, HQ, headquarters, guest, spaces, reception, permit, garage, office, bay"
  note: null
- question: "Which tool do we use to translate the storefront into new languages?"
  keywords: "translation, translate, localisation, localization, i18n, l10n, language, locale, storefront, strings, tool, TMS, Crowdin, Lokalise, Phrase"
  note: null
- question: "What commission do affiliate bloggers earn for sending us buyers?"
  keywords: "affiliate, commission, blogger, influencer, referral, partner, programme, rate, percent, payout, publisher, creator, cookie, tracking link"
  note: null
- question: "How do I get a replacement for my broken work laptop?"
  keywords: "laptop, replacement, broken, IT, hardware, equipment, device, repair, helpdesk, ticket, loaner, computer, MacBook, request"
  note: null
- question: "How is the product recommendation model retrained?"
  keywords: "recommendation, recommender, model, retrain, retraining, training, machine learning, ML, pipeline, personalisation, features, schedule, embeddings, data science"
  note: null
- question: "What accessibility standard must our pages meet for screen readers?"
  keywords: "accessibility, WCAG, a11y, screen reader, AA, ARIA, standard, compliance, alt text, keyboard, contrast, European Accessibility Act, frontend"
  note: null
- question: "When is the annual salary review held?"
  keywords: "salary review, pay review, annual, compensation, raise, pay rise, performance review, cycle, merit, increase, promotion, HR, month"
  note: null
- question: "公司的年假天数是怎么算的？"
  keywords: "年假, 年休假, 带薪, 天数, 工龄, 司龄, 休假, 请假, 假期, 入职, 折算, 计算, 考勤, 人事"
  note: null
- question: "仓库叉车的驾驶证要去哪里考？"
  keywords: "叉车, 叉车证, 驾驶证, 操作证, 特种设备, 作业人员, 考试, 培训, 考证, 报名, N1, 市场监管局, 持证上岗, 仓库"
  note: null
- question: "推荐朋友入职有没有奖金？"
  keywords: "内推, 内部推荐, 推荐, 奖金, 奖励, 入职, 招聘, 推荐人, 转正, 试用期, 伯乐奖, 人事"
  note: null
- question: "第三方商家想入驻我们平台要走什么流程？"
  keywords: "入驻, 第三方, 商家, 招商, 开店, 平台, 资质, 审核, 流程, 保证金, 营业执照, 申请, 店铺, POP"
  note: null
