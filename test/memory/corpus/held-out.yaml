# Synthetic and model-labelled. The keywords are those of a second model, which saw nothing but the question.
- question: "Who has to sign off if I want to reimburse someone 600 euros?"
  keywords: "refund, approval, approve, limit, threshold, sign-off, team lead, manager, supervisor, finance, euros, EUR, 500, 600, authority"
  note: support/refund-approval-limits.md
- question: "I only joined the helpdesk two weeks ago, so is there a lower cap on what I can pay back?"
  keywords: "refund, limit, new agent, new starter, probation, first, days, trainee, onboarding, cap, approval, lower, team lead, support"
  note: support/refund-approval-limits.md
- question: "How long does it take for a reimbursement to show on someone's Visa statement?"
  keywords: "refund, card, Visa, credit card, debit card, statement, working days, business days, timing, appear, bank, processing time, how long, payment method"
  note: support/refund-timing.md
- question: "We paid a customer back three weeks ago and she still can't see it, so what can I give her to chase it up?"
  keywords: "refund, not received, missing refund, ARN, acquirer reference number, reference, trace, bank, card, issuer, statement, delay, working days, proof"
  note: support/refund-timing.md
- question: "Can someone who got one of our products as a present get money for it?"
  keywords: "gift, gift return, recipient, present, refund, cash, store credit, gift card, voucher, exchange, original payment method, purchaser, gift receipt"
  note: support/gift-refunds.md
- question: "Will my customer's aunt find out if he sends back the birthday present she ordered?"
  keywords: "gift, gift return, recipient, purchaser, buyer, giver, notify, notification, told, email, privacy, discreet, store credit, present"
  note: support/gift-refunds.md
- question: "Is it worth contesting a chargeback for a very small sum?"
  keywords: "chargeback, dispute, small, low value, threshold, minimum, accept, contest, fight, fee, amount, under, write off, not worth"
  note: support/chargebacks.md
- question: "How quickly must we reply after someone challenges a transaction with their card issuer?"
  keywords: "chargeback, dispute, deadline, respond, response, days, evidence, issuer, time limit, submit, notification, Larkmoor, representment, window"
  note: support/chargebacks.md
- question: "A vase arrived in pieces, so does the buyer have to ship it back to us?"
  keywords: "damaged, broken, arrived, return, send back, fragile, shattered, smashed, breakage, transit, photo, replacement, refund, dispose, keep, ceramic, glass"
  note: support/damaged-goods.md
- question: "Can I give a discount to a shopper whose lamp came slightly scuffed but who still wants it?"
  keywords: "damaged, cosmetic, minor damage, scuff, scratch, partial refund, discount, keep, keep the item, percent, goodwill, dent, offer, price reduction"
  note: support/damaged-goods.md
- question: "How long must a package be stuck before we send another one?"
  keywords: "lost parcel, stuck, tracking, no movement, no scan, no update, days, in transit, replacement, reship, resend, delayed, lost, carrier, package"
  note: support/missing-parcels.md
- question: "The courier claims it was dropped off but the buyer never got it, so what now?"
  keywords: "delivered, not received, marked delivered, missing parcel, lost, proof of delivery, POD, tracking, neighbour, safe place, GPS, carrier, investigation, claim, replacement, DNR"
  note: support/missing-parcels.md
- question: "Who covers the postage when a shopper swaps a jumper for a bigger one?"
  keywords: "exchange, size, swap, postage, return shipping, free, label, cost, pays, clothing, apparel, wrong size, larger, fit, returns"
  note: support/return-window.md
- question: "Are there any kinds of item we won't take back just because the buyer had second thoughts?"
  keywords: "returns, non-returnable, exclusions, excluded, change of mind, exceptions, hygiene, personalised, perishable, underwear, earrings, sealed, final sale, gift cards, return policy"
  note: support/return-window.md
- question: "Someone wants everything we know about them deleted, so what is the procedure?"
  keywords: "GDPR, erasure, deletion request, right to be forgotten, delete account, personal data, data subject, privacy, DPO, procedure, verify, 30 days, anonymise, DSAR"
  note: support/data-erasure.md
- question: "How do I verify that the person asking us to wipe their details is really who they say?"
  keywords: "erasure, deletion request, GDPR, verify, identity, verification, requester, confirm, registered email, confirmation link, ID, data subject, account owner, proof"
  note: support/data-erasure.md
- question: "Am I allowed to hang up on a caller who keeps swearing at me?"
  keywords: "abusive, abuse, caller, swearing, hang up, end the call, terminate, warning, profanity, rude, offensive, phone, customer, agent, disconnect"
  note: support/abusive-contacts.md
- question: "Can I have a break after being screamed at by a shopper?"
  keywords: "abusive, abuse, break, call, wellbeing, shouting, time out, minutes, recover, agent, support, team lead, distressing, customer, after"
  note: support/abusive-contacts.md
- question: "How do we avoid split brain while making a standby the new master?"
  keywords: "split brain, split-brain, fence, fencing, failover, promote, standby, old primary, STONITH, replica, Postgres, isolate, stop, writes"
  note: db/failover.md
- question: "Can the crashed database master just be switched back on after another has taken over?"
  keywords: "old primary, former primary, failover, rejoin, restart, pg_rewind, rebuild, standby, replica, split brain, timeline, diverged, Postgres, promoted, failback"
  note: db/failover.md
- question: "How far back in time can we rewind the database?"
  keywords: "point-in-time recovery, PITR, retention, backup, WAL, archive, days, restore, window, database, snapshot, Postgres, recovery"
  note: db/backups.md
- question: "How often does anyone check that our backups actually work?"
  keywords: "backup, backups, restore, restore test, drill, verify, verification, tested, monthly, quarterly, weekly, recovery, database, snapshot"
  note: db/backups.md
- question: "Why would the read-only database copy be serving stale data?"
  keywords: "replica, read replica, replication lag, lag, stale, behind, WAL, replay, long-running query, standby, Postgres, delay, causes, read-only"
  note: db/replica-lag.md
- question: "People can't see a purchase in their account right after buying, so what might be going on?"
  keywords: "order history, missing order, not showing, replica, replication lag, stale, read-after-write, read your writes, account, after checkout, my orders, delay, primary, guest"
  note: db/replica-lag.md
- question: "Does anyone have to look over my ALTER on a really big table?"
  keywords: "migration, schema, ALTER TABLE, large table, review, approval, DBA, database team, rows, million, lock, DDL, sign-off, reviewer"
  note: db/schema-migrations.md
- question: "How should I populate a newly added column for all the existing records?"
  keywords: "backfill, new column, migration, batch, batches, existing rows, update, populate, schema, default, nullable, throttle, background job, lock"
  note: db/schema-migrations.md
- question: "Postgres is refusing new clients even though it's barely loaded, so what should I do?"
  keywords: "Postgres, too many connections, too many clients, max_connections, connection, pool, exhausted, exhaustion, PgBouncer, idle in transaction, pg_stat_activity, terminate, leak, slots"
  note: db/connection-pool.md
- question: "Would scaling out the app help when PgBouncer has no free slots?"
  keywords: "PgBouncer, pool, exhausted, exhaustion, connections, scale, scaling, more pods, replicas, instances, worse, waiting clients, cl_waiting, pool size, autoscaling"
  note: db/connection-pool.md
- question: "How do I put the earlier version back after a bad deploy?"
  keywords: "rollback, roll back, revert, deploy, deployment, previous version, release, bad deploy, undo, redeploy, command, last known good, build, runbook"
  note: deploys/rollback.md
- question: "Do I need anybody's OK to undo a release that is throwing exceptions?"
  keywords: "rollback, roll back, approval, permission, revert, release, deploy, errors, anyone, on-call, sign-off, authority, without asking, bad deploy"
  note: deploys/rollback.md
- question: "When can we start releasing again after the Christmas rush?"
  keywords: "freeze, code freeze, change freeze, deploy freeze, ends, lifted, January, Christmas, peak, holiday, resume, dates, releases, December"
  note: deploys/freeze.md
- question: "Can marketing still update homepage text while releases are paused for the busy season?"
  keywords: "freeze, code freeze, change freeze, peak, Black Friday, content, CMS, marketing, homepage, copy, banner, exempt, allowed, changes, holiday"
  note: deploys/freeze.md
- question: "What share of users gets a new build first?"
  keywords: "canary, rollout, percentage, percent, traffic, first stage, step, stages, 1%, 5%, deploy, release, progressive, initial"
  note: deploys/canary.md
- question: "Why is my early-morning rollout stuck on its first step when nothing is failing?"
  keywords: "canary, rollout, stuck, first stage, low traffic, minimum requests, sample size, not enough, analysis, inconclusive, overnight, early morning, promote, waiting"
  note: deploys/canary.md
- question: "When am I supposed to clean up a toggle that's enabled for everybody?"
  keywords: "feature flag, flag, toggle, cleanup, remove, stale, 100%, fully rolled out, expiry, days, retire, delete, owner, lifecycle"
  note: deploys/feature-flags.md
- question: "How do our apps behave if the toggle server goes down?"
  keywords: "feature flag, flag service, toggle, down, unavailable, unreachable, outage, fallback, default, cached, last known, SDK, fail safe, values"
  note: deploys/feature-flags.md
- question: "Which commit should an emergency patch be based on?"
  keywords: "hotfix, branch, base, commit, tag, release tag, production, deployed, main, cherry-pick, emergency, patch, SHA, git"
  note: deploys/hotfix.md
- question: "What checks get left out when we fast-track a critical fix?"
  keywords: "hotfix, emergency, fast-track, expedited, skip, skipped, checks, tests, pipeline, CI, canary, staging, review, end-to-end, critical, bypass"
  note: deploys/hotfix.md
- question: "What can I safely clear out when a server is low on storage?"
  keywords: "disk full, disk space, cleanup, safe to delete, free space, logs, journal, tmp, Docker, prune, old images, cache, WAL, never delete, runbook"
  note: ops/disk-full.md
- question: "I removed a huge file but the drive is just as full, so what's keeping it?"
  keywords: "deleted file, open file, lsof, file handle, descriptor, disk full, disk space, not freed, process, holding, restart, truncate, df, du"
  note: ops/disk-full.md
- question: "Our HTTPS cert runs out in under two weeks, so why hasn't it refreshed itself?"
  keywords: "certificate, TLS, cert, HTTPS, renewal, auto-renew, expiry, failed, ACME, Let's Encrypt, cert-manager, challenge, DNS-01, CAA, 14 days, rate limit"
  note: ops/tls-certificates.md
- question: "Are there any SSL certs that somebody has to update manually?"
  keywords: "TLS, SSL, certificate, cert, manual, manually, renewal, renew, by hand, expiry, exception, auto-renew, ACME, cert-manager, upload"
  note: ops/tls-certificates.md
- question: "Is it risky to flush the whole CDN in the middle of the day?"
  keywords: "CDN, purge, purge all, full purge, flush, cache, invalidate, origin, load, peak, traffic, stampede, business hours, everything, edge"
  note: ops/cdn-purge.md
- question: "How long do edge servers hold on to an item's page?"
  keywords: "CDN, cache, TTL, product page, edge, max-age, s-maxage, Cache-Control, minutes, seconds, expiry, HTML, PDP, stale"
  note: ops/cdn-purge.md
- question: "Purchases are piling up and not reaching the pickers, so what should I do?"
  keywords: "order queue, backlog, fulfilment, fulfillment, warehouse, orders, stuck, queue, consumer, lag, workers, dead letter, DLQ, WMS, picking, runbook"
  note: ops/queue-backlog.md
- question: "Could resending a failed fulfilment event make us ship the same thing twice?"
  keywords: "replay, redrive, dead letter, DLQ, fulfilment, event, message, duplicate, idempotent, idempotency, deduplicate, ship twice, warehouse, order queue, retry"
  note: ops/queue-backlog.md
- question: "What extra pay do we get for carrying the pager?"
  keywords: "on-call, pay, allowance, compensation, stipend, pager, standby, per week, overtime, time off in lieu, TOIL, call-out, rota, weekend"
  note: ops/on-call.md
- question: "Who gets woken next if I sleep through an alert?"
  keywords: "on-call, escalation, escalate, page, pager, acknowledge, unacknowledged, secondary, primary, backup, minutes, engineering manager, missed, alert"
  note: ops/on-call.md
- question: "How frequently must we post public updates when the shop is completely down?"
  keywords: "status page, updates, SEV1, incident, communication, cadence, every, minutes, public, outage, customer, comms, severity, frequency"
  note: ops/severity-levels.md
- question: "Which kinds of outage need a postmortem, and by when?"
  keywords: "postmortem, post-mortem, incident review, SEV1, SEV2, severity, required, deadline, due, working days, within, blameless, write-up, RCA"
  note: ops/severity-levels.md
- question: "Can I still get at a service's logs from three months ago?"
  keywords: "logs, log retention, retention, days, 90 days, 30 days, archive, cold storage, rehydrate, restore, searchable, older, hot, logging"
  note: ops/log-retention.md
- question: "Is there a ceiling on how much logging one app can produce daily?"
  keywords: "logs, logging, volume, quota, limit, cap, per day, daily, GB, per service, ingestion, budget, sampling, dropped"
  note: ops/log-retention.md
- question: "I pushed an API credential to GitHub by accident, so what do I do?"
  keywords: "secret, leaked, leak, API key, credential, token, GitHub, committed, pushed, rotate, revoke, security, exposed, report, git history"
  note: security/leaked-secret.md
- question: "Is force-pushing to get rid of a committed password sufficient?"
  keywords: "secret, leaked, committed, password, credential, force-push, force push, git history, rewrite, rotate, revoke, repository, compromised, exposed"
  note: security/leaked-secret.md
- question: "Can a freelancer be given rights to change things in prod?"
  keywords: "contractor, contractors, freelancer, external, production, prod, access, write access, read-only, permissions, third party, role, approval, employee"
  note: security/production-access.md
- question: "What's the emergency way into live systems when the approval site isn't working?"
  keywords: "break-glass, break glass, emergency access, production, prod, access, approval, portal, down, unavailable, credentials, vault, just-in-time, on-call, SSH"
  note: security/production-access.md
- question: "A shopper says her profile was hacked, so what steps do I take?"
  keywords: "account takeover, ATO, hacked, compromised, account, unauthorised, hijacked, lock, password reset, sessions, verify identity, fraud, escalate, customer, login"
  note: security/account-takeover.md
- question: "Do victims get their balance back after a hacker uses it up?"
  keywords: "account takeover, hacked, compromised, balance, store credit, gift card, loyalty points, restore, reinstate, reimburse, spent, stolen, victim, fraud, wallet"
  note: security/account-takeover.md
- question: "What commission do we pay each time somebody buys with a card?"
  keywords: "Larkmoor, card, fee, fees, per transaction, processing, rate, percent, commission, pricing, payment provider, interchange, merchant, contract"
  note: vendors/payment-gateway.md
- question: "How soon does sales revenue from Larkmoor reach us?"
  keywords: "Larkmoor, payout, settlement, settle, funds, business days, working days, bank account, schedule, T+2, payment provider, remittance, transfer, revenue"
  note: vendors/payment-gateway.md
- question: "How many emails can we send before it costs more?"
  keywords: "email, plan, monthly, volume, quota, allowance, included, overage, per thousand, pricing, cost, provider, contract, limit, sends"
  note: vendors/email-provider.md
- question: "What's the reason promotional and transactional mail use different domains?"
  keywords: "marketing, transactional, email, subdomain, domain, separate, sender reputation, deliverability, spam, complaints, promotional, DKIM, SPF, sending"
  note: vendors/email-provider.md
- question: "What time does the courier's van come at the weekend?"
  keywords: "collection, pickup, pick-up, Saturday, Sunday, weekend, courier, carrier, van, Fernway, cut-off, time, warehouse, schedule, dispatch"
  note: vendors/parcel-carrier.md
- question: "What does the courier do if nobody is ever home?"
  keywords: "delivery attempt, failed delivery, attempts, not home, nobody home, missed, courier, carrier, redelivery, pickup point, parcel shop, depot, return to sender, held, undeliverable"
  note: vendors/parcel-carrier.md
- question: "In which markets does address autocomplete work?"
  keywords: "address, autocomplete, lookup, Pinwhistle, countries, markets, coverage, supported, postcode, suggestions, regions, checkout, manual entry"
  note: vendors/address-lookup.md
- question: "Why doesn't a customer's brand-new home come up in the dropdown when ordering?"
  keywords: "address, autocomplete, new build, new-build, new address, not found, missing, Pinwhistle, lookup, postcode, dataset, update, manual entry, suggestions, dropdown"
  note: vendors/address-lookup.md
- question: "Did we try to reclaim the cash after the double reimbursements?"
  keywords: "duplicate refunds, double refund, refunded twice, recover, reclaim, claw back, clawback, write off, written off, repay, overpaid, customers, incident, postmortem, finance"
  note: incidents/duplicate-refunds.md
- question: "What did we change so that a repeated call can't pay the same refund out again?"
  keywords: "idempotency, idempotency key, idempotent, refund, duplicate, double refund, retry, unique constraint, fix, action items, postmortem, deduplicate, API, twice"
  note: incidents/duplicate-refunds.md
- question: "How did people manage to use several discount codes on one purchase?"
  keywords: "coupon, promo code, discount code, voucher, stacking, stacked, multiple, exploit, bug, validation, race condition, root cause, basket, incident, postmortem"
  note: incidents/coupon-stacking.md
- question: "Did the buyers who piled up vouchers in the spring still get their goods?"
  keywords: "coupon, voucher, promo code, discount, stacking, stacked, orders, honoured, cancelled, shipped, fulfilled, customers, incident, postmortem, exploit"
  note: incidents/coupon-stacking.md
- question: "How did we end up selling more games machines than we had?"
  keywords: "console, oversold, oversell, overselling, stock, inventory, race condition, reservation, cache, root cause, launch, incident, postmortem, concurrent"
  note: incidents/oversold-consoles.md
- question: "What compensation went to the people who paid for a console and missed out?"
  keywords: "console, oversold, oversell, compensation, voucher, gift card, goodwill, credit, cancelled, orders, refund, apology, customers, incident, postmortem, launch"
  note: incidents/oversold-consoles.md
- question: "Why did no alarm go off when the shop's name vanished from DNS?"
  keywords: "DNS, domain, outage, alert, monitoring, alarm, no alert, detection, synthetic, external check, internal resolver, cached, NXDOMAIN, postmortem, record"
  note: incidents/dns-outage.md
- question: "How come the site stayed down so long after the DNS entry had been put back?"
  keywords: "DNS, negative caching, TTL, NXDOMAIN, SOA, resolver, cache, propagation, record, restored, recovery, outage, postmortem, ISP"
  note: incidents/dns-outage.md
- question: "Why did we stop numbering purchases consecutively?"
  keywords: "sequential, order number, order ID, auto-increment, consecutive, guessable, enumeration, competitors, sales volume, random, sequence, ADR, decision, identifier"
  note: decisions/order-identifiers.md
- question: "What was wrong with using UUIDv4 as the primary key for orders?"
  keywords: "UUID, UUIDv4, primary key, order ID, random, index, B-tree, fragmentation, page splits, insert, locality, UUIDv7, ULID, ADR, bloat"
  note: decisions/order-identifiers.md
- question: "Which data type should I use for a price field?"
  keywords: "money, price, amount, data type, integer, minor units, cents, pence, decimal, float, bigint, currency, column, store, numeric"
  note: decisions/money-as-integers.md
- question: "Do we round VAT per item or on the whole bill?"
  keywords: "VAT, tax, rounding, round, per line, line item, total, invoice, order, half up, half even, calculation, money, minor units"
  note: decisions/money-as-integers.md
- question: "What happened to conversion when we tested compulsory accounts?"
  keywords: "guest checkout, conversion, experiment, A/B test, mandatory, required account, forced registration, account creation, sign-up, drop, abandonment, checkout, result"
  note: decisions/guest-checkout.md
- question: "If someone signs up later, will they see the things they bought without logging in?"
  keywords: "guest, guest checkout, guest orders, account, register, sign up, order history, link, claim, merge, attach, email, verified, previous orders"
  note: decisions/guest-checkout.md
- question: "贵重的货多长时间要清点一回？"
  keywords: "盘点, 贵重, 高价值, 高值, A类, 频率, 周期, 循环盘点, 每周, 每日, 每月, 库存, 清点, 抽盘"
  note: 仓库/库存盘点.md
- question: "我平时管的那几排货架，能由我本人来点数吗？"
  keywords: "盘点, 货架, 库区, 负责人, 本人, 自己, 回避, 交叉盘点, 盲盘, 盘点人, 复盘, 库管, 仓管员, 责任区, 监盘"
  note: 仓库/库存盘点.md
- question: "厂家送来的货，次品多到什么程度就不能要了？"
  keywords: "来货, 到货, 验收, 质检, 抽检, 不良率, 次品, 不合格率, 合格率, 拒收, 整批, 退货, 供应商, 入库, AQL, 瑕疵"
  note: 仓库/收货质检.md
- question: "供货方比我们订的多送了几箱，要不要收下？"
  keywords: "多送, 超收, 多货, 溢装, 超量, 超出, 采购单, 订单数量, 收货, 拒收, 供应商, 验收, 入库, 数量差异, 退回"
  note: 仓库/收货质检.md
- question: "过了保质期的面膜能让同事拿回家吗？"
  keywords: "过期, 保质期, 面膜, 化妆品, 美妆, 员工, 带走, 领用, 内购, 销毁, 报废, 过期商品, 临期, 处理, 禁止"
  note: 仓库/临期商品.md
- question: "宝宝奶粉日期不太新鲜了，可以降价清掉吗？"
  keywords: "奶粉, 婴幼儿, 婴儿配方, 母婴, 临期, 保质期, 效期, 折扣, 降价, 清仓, 促销, 下架, 退供应商, 不得销售"
  note: 仓库/临期商品.md
- question: "冷库不制冷、警报响了，第一步该干什么？"
  keywords: "冷库, 报警, 警报, 温度, 不制冷, 制冷, 故障, 超温, 压缩机, 应急, 第一步, 库门, 维修, 值班, 冷链, 转移"
  note: warehouse/cold-chain-alarm.md
- question: "冻货化了一阵子，冻回去还能接着卖吗？"
  keywords: "冻品, 冷冻, 解冻, 化冻, 复冻, 二次冷冻, 重新冷冻, 冷链, 冷库, 温度, 报废, 销毁, 销售, 超温, 失温"
  note: warehouse/cold-chain-alarm.md
- question: "快递单出来一片空白是怎么回事？"
  keywords: "面单, 快递单, 空白, 白纸, 热敏纸, 装反, 打印机, 打印头, 不显字, 标签纸, 打印, 故障, 热敏面, 运单"
  note: warehouse/label-printer.md
- question: "运单上的条形码印得不清楚，扫不出来怎么办？"
  keywords: "面单, 运单, 快递单, 条码, 条形码, 模糊, 不清晰, 扫不出, 打印机, 打印头, 热敏, 浓度, 清洁, 酒精, 重打"
  note: warehouse/label-printer.md
- question: "客人着急要，带锂电的东西能发空运吗？"
  keywords: "锂电池, 锂电, 带电, 空运, 航空, 航空件, 陆运, 禁运, 加急, 充电宝, 危险品, 快递, 发货, 顺丰, UN38.3"
  note: 仓库/锂电池存放.md
- question: "看到一个充电宝胀起来了，该怎么处置？"
  keywords: "充电宝, 移动电源, 鼓包, 膨胀, 胀气, 锂电池, 隔离, 防爆箱, 沙桶, 处置, 危险品, 起火, 报废, 安全, 上报"
  note: 仓库/锂电池存放.md
- question: "公司客户想要专票，得给我们哪些资料？"
  keywords: "专票, 增值税专用发票, 专用发票, 企业, 公司名称, 抬头, 税号, 纳税人识别号, 开户行, 银行账号, 地址, 电话, 一般纳税人, 开票资料, 营业执照"
  note: 财务/发票开具.md
- question: "买家用了券，票面上写的是原价还是实付的钱？"
  keywords: "发票, 开票金额, 实付, 实际支付, 原价, 优惠券, 折扣, 抵扣, 满减, 积分, 票面, 金额, 开票"
  note: 财务/发票开具.md
- question: "票已经开了才发现公司名称写错，怎么补救？"
  keywords: "发票, 抬头, 开错, 错误, 公司名称, 红冲, 冲红, 红字发票, 作废, 重开, 换开, 改票, 税号, 更正, 开票"
  note: 财务/发票红冲.md
- question: "买家拿到发票后又退了其中一件，原来那张票怎么处理？"
  keywords: "发票, 部分退货, 部分退款, 退货, 红冲, 冲红, 红字发票, 重开, 作废, 已开票, 原发票, 剩余金额, 重新开具, 开票"
  note: 财务/发票红冲.md
- question: "买两百块的东西，用积分顶多能少付多少钱？"
  keywords: "积分, 抵扣, 抵现, 上限, 最多, 比例, 订单金额, 兑换, 100积分, 每单, 会员, 使用规则, 百分之"
  note: 会员/积分规则.md
- question: "有顾客问他的积分怎么变成零以下了，是什么原因？"
  keywords: "积分, 负数, 负分, 为负, 扣回, 扣除, 扣减, 退货, 退款, 余额, 已使用, 倒扣, 抵扣, 会员"
  note: 会员/积分规则.md
- question: "一年要花多少钱才能成为最高档的会员？"
  keywords: "会员, 等级, 最高, 年消费, 累计消费, 门槛, 升级, 钻石, 黑卡, 白金, 金卡, 成长值, 消费金额, 会员体系"
  note: 会员/等级与权益.md
- question: "当上金卡用户比银卡多哪些好处？"
  keywords: "金卡, 银卡, 会员, 权益, 等级, 折扣, 积分倍数, 包邮, 免运费, 生日, 专属客服, 优惠券, 特权, 会员体系"
  note: 会员/等级与权益.md
- question: "做一场带货直播最少得安排几个人？"
  keywords: "直播, 带货, 人员, 配置, 最少, 人数, 主播, 场控, 助播, 中控, 运营, 客服, 分工, 岗位, 排班, 直播间"
  note: live/before-broadcast.md
- question: "主播突然生病来不了，今晚还播不播？"
  keywords: "主播, 生病, 请假, 缺席, 临时, 替补, 备播, 备用主播, 代播, 助播, 停播, 取消, 改期, 直播, 应急"
  note: live/before-broadcast.md
- question: "上次直播掉线让我们损失了多少生意？"
  keywords: "直播, 断流, 掉线, 中断, 损失, 销售额, GMV, 成交额, 订单, 影响, 观众, 在线人数, 复盘, 618, 事故"
  note: live/stream-drop-review.md
- question: "播到一半断网那件事之后，网络做了哪些改进？"
  keywords: "直播, 断网, 断流, 网络, 改进, 整改, 备用, 双线, 专线, 5G, 4G, 宽带, 路由器, 自动切换, 复盘, 推流"
  note: live/stream-drop-review.md
- question: "产品首图对分辨率和底色有什么要求？"
  keywords: "主图, 首图, 商品图, 分辨率, 像素, 尺寸, 白底, 背景, 底色, 纯白, 800, 图片规范, 比例, 拍摄, 要求"
  note: 商品/图片规范.md
- question: "跟模特的合约结束了，她的照片还能继续挂着吗？"
  keywords: "模特, 肖像权, 肖像, 授权, 合约, 合同, 到期, 期限, 照片, 图片, 下架, 撤下, 续约, 使用期, 拍摄"
  note: 商品/图片规范.md
- question: "广告里能不能说我们家的东西是全网最棒的？"
  keywords: "广告法, 极限词, 绝对化用语, 违禁词, 禁用词, 最好, 最佳, 全网, 第一, 最高级, 文案, 宣传, 罚款, 合规"
  note: 商品/文案禁用词.md
- question: "介绍面霜时可以写能治痘痘吗？"
  keywords: "化妆品, 护肤品, 面霜, 祛痘, 治疗, 功效, 医疗用语, 宣称, 广告法, 违禁词, 禁用词, 文案, 宣传, 痤疮, 合规"
  note: 商品/文案禁用词.md
- question: "用户反复点获取验证码，后来就收不到了，是有次数限制吗？"
  keywords: "验证码, 短信, 频率, 次数, 限制, 上限, 频控, 限流, 手机号, 每天, 每小时, 60秒, 收不到, 防刷, 发送"
  note: vendors/sms-channel.md
- question: "夜里十点能给顾客群发促销短信吗？"
  keywords: "短信, 营销短信, 促销, 群发, 发送时间, 时段, 夜间, 晚上, 禁止, 22点, 21点, 免打扰, 退订, 投诉"
  note: vendors/sms-channel.md
- question: "订快递盒子一次最少得买多少个？"
  keywords: "纸箱, 快递箱, 包装箱, 包材, 起订量, 最小起订量, MOQ, 起订, 采购, 订货, 供应商, 纸箱厂, 数量, 规格, 耗材"
  note: vendors/纸箱供应商.md
- question: "过年纸箱厂放假，我们该什么时候囤货？"
  keywords: "春节, 过年, 纸箱, 纸箱厂, 包材, 放假, 停产, 停工, 备货, 囤货, 提前, 下单, 安全库存, 采购, 节前"
  note: vendors/纸箱供应商.md
- question: "海淘的单子是家人帮忙付的钱，被海关打回来了怎么办？"
  keywords: "跨境, 海淘, 代付, 支付人, 订购人, 不一致, 实名, 身份证, 三单, 海关, 退单, 清关失败, 本人支付, 重新下单, 退款"
  note: 跨境/清关异常.md
- question: "买家今年的跨境限额已经花光，这单还能过关吗？"
  keywords: "跨境, 年度, 限额, 额度, 个人, 超额, 超限, 26000, 海关, 清关, 通关, 申报, 退单, 一般贸易, 进口, 额度不足"
  note: 跨境/清关异常.md
- question: "到外地办公事，什么情况下允许坐飞机？"
  keywords: "出差, 差旅, 飞机, 机票, 航班, 乘坐, 经济舱, 高铁, 火车, 交通, 标准, 小时, 公里, 审批, 报销"
  note: 行政/差旅报销.md
- question: "出差自己垫的钱什么时候能拿回来？"
  keywords: "出差, 差旅, 报销, 垫付, 打款, 到账, 报销款, 发放, 工作日, 财务, 付款, 报销单, 审批, 时限"
  note: 行政/差旅报销.md
- question: "小程序体积太大传不上去，当时是怎么解决的？"
  keywords: "小程序, 主包, 体积, 包大小, 超限, 2MB, 2M, 上传失败, 分包, 分包加载, 拆包, 压缩, 图片, CDN, 微信"
  note: engineering/miniapp-size.md
- question: "拆包以后，小程序启动快了多少？"
  keywords: "小程序, 分包, 拆包, 主包, 启动, 冷启动, 耗时, 启动时间, 首屏, 加载, 性能, 优化, 秒, 体积"
  note: engineering/miniapp-size.md
- question: "顾客交了订金却忘了补余款，先交的钱还能要回来吗？"
  keywords: "预售, 定金, 订金, 尾款, 未付, 逾期, 超时, 不退, 退还, 退定金, 订单关闭, 支付期限, 规则"
  note: 营销/预售规则.md
- question: "预订的衣服只付了头一笔钱，能改成别的号吗？"
  keywords: "预售, 定金, 尾款, 尺码, 改码, 换码, 修改, 规格, SKU, 更换, 订单, 预订, 服装, 颜色, 订金"
  note: 营销/预售规则.md
- question: "What's the password for the office guest wifi?"
  keywords: "wifi, Wi-Fi, guest, password, network, SSID, wireless, office, visitor, passphrase, reception, internet"
  note: null
- question: "Does the company contribute to a pension scheme?"
  keywords: "pension, retirement, contribution, employer, scheme, match, benefits, workplace pension, 401k, salary sacrifice, auto-enrolment, HR"
  note: null
- question: "How many interview rounds do backend candidates go through?"
  keywords: "interview, rounds, stages, hiring, backend, candidate, recruitment, engineer, technical screen, system design, take-home, onsite, process"
  note: null
- question: "How do I add synonyms to the shop's product search?"
  keywords: "search, synonyms, synonym, product search, Elasticsearch, OpenSearch, Algolia, index, reindex, query, dictionary, relevance, analyzer, catalogue"
  note: null
- question: "What is our monthly budget for Google ads?"
  keywords: "Google Ads, AdWords, budget, monthly, ad spend, advertising, PPC, paid search, SEM, marketing, campaign, spend, Shopping ads"
  note: null
- question: "Who handles questions from journalists?"
  keywords: "press, media, journalist, enquiries, inquiries, PR, communications, comms, spokesperson, reporter, comment, interview, public relations"
  note: null
- question: "Is there a yearly allowance for courses and technical books?"
  keywords: "learning, training, budget, allowance, courses, books, conference, professional development, annual, per year, education, L&D, expense, benefits"
  note: null
- question: "How do we measure the shop's carbon footprint?"
  keywords: "carbon, footprint, emissions, CO2, sustainability, greenhouse gas, GHG, scope 3, ESG, climate, environmental, offset, net zero, reporting"
  note: null
- question: "Can I work remotely from another country for the summer?"
  keywords: "remote, work abroad, another country, overseas, workation, working from abroad, international, days, tax, visa, policy, HR, approval, summer"
  note: null
- question: "Which open-source licences are we allowed to use in our code?"
  keywords: "open source, licence, license, allowed, approved, MIT, Apache, BSD, GPL, AGPL, copyleft, dependencies, third-party, legal, OSS"
  note: null
- question: "What do we do when a manufacturer announces a safety recall?"
  keywords: "recall, product recall, safety, manufacturer, supplier, unsafe, hazard, withdraw, stop sale, batch, quarantine, notify customers, defective, notice"
  note: null
- question: "Do we offer assembly or installation for furniture?"
  keywords: "furniture, assembly, installation, install, assemble, service, flat-pack, white glove, delivery, bulky, large items, fitting, setup, two-person"
  note: null
- question: "公积金是按什么比例缴的？"
  keywords: "公积金, 住房公积金, 缴存, 比例, 缴纳, 基数, 五险一金, 社保, 个人, 公司, 工资, 福利, 薪酬"
  note: null
- question: "大会议室要怎么预订？"
  keywords: "会议室, 大会议室, 预订, 预约, 预定, 会议, 日历, 行政, 前台, 飞书, 钉钉, 企业微信, 办公室"
  note: null
- question: "合同需要盖公章应该找谁？"
  keywords: "公章, 盖章, 用印, 印章, 合同章, 合同, 用章, 申请, 审批, 法务, 行政, 保管, 流程"
  note: null
- question: "仓库夜班员工有没有宿舍和班车？"
  keywords: "仓库, 夜班, 宿舍, 班车, 住宿, 员工, 通勤, 接送, 福利, 补贴, 交通, 倒班, 后勤"
  note: null
- question: "我们有没有旧家电以旧换新的服务？"
  keywords: "以旧换新, 旧家电, 家电, 回收, 换新, 旧机, 折价, 抵扣, 补贴, 上门回收, 置换, 服务, 国补"
  note: null
- question: "线下快闪店的选址有什么标准？"
  keywords: "快闪店, 快闪, 线下, 选址, 门店, 标准, 商圈, 商场, 人流量, 客流, 租金, 场地, 位置, pop-up"
  note: null
