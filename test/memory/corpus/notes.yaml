# Synthetic: a model wrote these for a shop that does not exist.
support/refund-approval-limits.md: |
  # Refund approval limits

  A support agent may refund up to 80 euros per order without asking anyone. Amounts between 80 and 400 euros need the shift lead's approval, recorded in the ticket. Anything larger goes to the finance controller, who answers within one working day. Splitting a refund into smaller parts to stay under a limit is forbidden and shows up in the weekly audit. Agents in their first month have a limit of 25 euros. Nobody may process a refund for a relative or a friend; hand the ticket to another agent.
support/refund-timing.md: |
  # When refunded money arrives

  The clock starts when we issue the refund, not when the customer posts the item.

  - Credit and debit cards: five to ten working days.
  - Digital wallets: usually within 24 hours.
  - Bank transfer: three working days.
  - Store credit: immediately.

  If the card has since expired or been replaced, the issuing bank still routes the money to the account behind it. When nothing has appeared after twelve working days, give the customer the acquirer reference number from the payment tab so their bank can trace it.
support/gift-refunds.md: |
  # Refunds on gifts

  The recipient of a gift can return it using the code on the gift slip. They receive store credit for the price actually paid, never cash, and the buyer is not notified. If the buyer makes the return instead, the money goes to the original payment method. Without a slip, search by the delivery postcode and the recipient's surname. Do not reveal the buyer's identity when the order was marked anonymous. Credit issued for a gift stays valid for two years and cannot be moved to another account.
support/chargebacks.md: |
  # Handling chargebacks

  ## First steps
  When a cardholder disputes a payment through their bank, the payments analyst has seven days to respond. Lock the order against refunds straight away, otherwise we may lose the amount twice.

  ## Evidence
  Upload the delivery confirmation, the authentication result, the receipt and all correspondence with the customer as a single PDF.

  ## When to concede
  Disputes under 20 euros are accepted without a fight, because preparing the case costs more than we recover. Each lost dispute also carries a 15 euro penalty.
support/damaged-goods.md: |
  # Goods damaged in transit

  Ask the customer for two photographs, one of the item and one of the outer box with its label visible. Damage must be reported within five days of delivery. Offer a replacement first and a refund only if the product is sold out. Items worth less than 30 euros need not be sent back. Never ask anyone to post shattered glass or leaking containers, whatever the value; tell them to dispose of these safely. For cosmetic scratches, a customer who is happy to keep the product may have 15 percent off.
support/missing-parcels.md: |
  # Missing parcels

  A domestic parcel counts as lost once tracking has shown no movement for six working days; for international shipments allow fifteen. At that point reship at our expense and open a trace with the carrier. If tracking says delivered but the customer has nothing, ask them to check with neighbours and wait 48 hours, then have them sign a non-receipt declaration. A second claim from the same address within a year goes to the fraud analyst. Should the original turn up after the reshipment, the customer can refuse it at the door.
support/return-window.md: |
  # Change-of-mind returns

  Customers have 30 days from delivery to return unwanted products, unused and with tags attached. Purchases made in November and December may come back until 31 January. We deduct 3.95 euros for the prepaid label, except when the customer is exchanging for another size. Earrings, swimwear with the hygiene strip removed, and engraved or otherwise personalised products are excluded. Clearance products follow the same rules as full-price ones. The date that matters is the first carrier scan, not the day the parcel reaches our warehouse.
support/data-erasure.md: |
  # Erasure requests

  Any customer may ask us to erase their personal data. Confirm identity by sending a link to the registered email address; do not ask for a passport copy. Then file the request at privacy.example.com, where the privacy officer must complete it within 30 days. The profile, saved addresses, wish lists and marketing history are removed. Accounting records stay for ten years because tax law requires it. An open order or unresolved dispute pauses the request until it is settled. Erasure cannot be undone, so warn the customer first.
support/abusive-contacts.md: |
  # Abusive contacts

  Agents do not have to tolerate insults, slurs or sexual remarks. Give one calm warning, and if the behaviour continues, end the call or chat and tag the ticket as conduct. Threats of violence need no warning: disconnect and tell the shift lead, who decides whether to contact the police. Afterwards the agent may take twenty paid minutes away from the queue. Such conversations are excluded from satisfaction scores. After three tagged incidents, the support manager can restrict that customer to written contact only.
db/failover.md: |
  # Failing over the orders database

  Use this when the Postgres primary has been unreachable for more than three minutes. The incident commander makes the call.

  1. Fence the old primary by powering it off, so two servers never accept writes together.
  2. Pick the standby with the most recent log position.
  3. Run `dbctl promote` on it.
  4. Point orders-db.example.com at the promoted host.
  5. Place a test order.

  Never restart the former primary as it is. Wipe it and rebuild it as a standby. Expect checkout to be unavailable for about five minutes.
db/backups.md: |
  # Database backups and restores

  A full snapshot is taken every night at 02:00 UTC, and the write-ahead log is archived continuously, so we can recover to any minute within the last 35 days. Copies are encrypted and held in a second region. To recover rows deleted by mistake, restore into a scratch instance and copy across only what is needed; never restore over production. A complete restore takes roughly ninety minutes. The database engineer rehearses one on the first Tuesday of each month and records the duration and row counts.
db/replica-lag.md: |
  # Replica lag alert

  The alert fires when a read replica falls more than 30 seconds behind the primary. Shoppers notice it as a just-placed order missing from their history page. The usual cause is a long analytics query blocking replay; find it in the activity view and cancel it. Bulk catalogue imports are the second suspect and can be paused safely. Beyond five minutes of lag, take the replica out of the read pool until it catches up. Do not fail over because of lag alone, as the primary is healthy.
db/schema-migrations.md: |
  # Schema migration rules

  Every migration must work with both the current and the previous application version. To rename a column, add the new one, write to both, backfill, switch reads, and drop the old one at least a week later. Build indexes concurrently so that writes are not blocked. Set a lock timeout of two seconds on every statement. Backfills run as background jobs in batches of 5,000 rows, never inside the migration itself. Changes to tables above ten million rows need a review from the database engineer before merging.
db/connection-pool.md: |
  # Connection pool exhaustion

  ## Symptoms
  Requests hang and then fail with "no more connections allowed", while database CPU stays low.

  ## Fix
  Look in PgBouncer for the service holding the most sessions. Terminate sessions that have been idle in a transaction for over a minute, then restart that service. Adding application pods makes things worse, since each opens ten more connections.

  ## Budget
  Postgres accepts 400 connections in total: 200 for the storefront, 120 for workers, 60 for back office and 20 reserved for administrators. Do not raise the maximum during an incident.
deploys/rollback.md: |
  # Rolling back a release

  If errors climb after a release has reached all servers, roll back first and investigate later. Any engineer may do so without permission. Run `shipctl rollback` with the service name; it redeploys the previous image in about four minutes. The last ten images are kept, and an older one can be chosen by tag. A rollback does not reverse schema changes or restore configuration values. Afterwards lock the pipeline and revert the offending commit, or the next merge will ship the same fault again. Announce it in the releases channel.
deploys/freeze.md: |
  # Deployment freeze calendar

  Routine deployments run Monday to Thursday from 09:00 to 16:00, and on Friday until noon. None are allowed on the day before a public holiday. The peak-season freeze starts on the Monday before Black Friday and lifts on 4 January. It covers application code, infrastructure and dependency upgrades. Editing banners and product descriptions in the content system remains allowed. Teams may keep merging during the freeze, but the accumulated changes go out one service at a time afterwards, in an order set by the release manager.
deploys/canary.md: |
  # Canary stages

  Each storefront release is exposed gradually:

  - 2 percent of traffic for ten minutes
  - 20 percent for fifteen minutes
  - everyone

  The pipeline compares the canary with the stable version and halts by itself if server errors rise by half a percentage point or p95 latency worsens by a fifth. A stage also needs at least 500 requests before it can pass, so it may sit waiting at quiet hours. Visitors are pinned to one version by cookie. Staff can force themselves onto the canary by visiting canary.example.com over the VPN.
deploys/feature-flags.md: |
  # Feature flag housekeeping

  Create flags at flags.example.com and name them with the team prefix followed by the purpose. Each needs an owning team and an expiry date no more than 90 days away. Once a feature has been fully on for two weeks, delete the flag and the dead branch of code. Expired flags produce a build warning, which becomes a failure after a month. Kill switches are exempt from expiry. If the flag service is unreachable, applications use the last value they saw, or off when they have just started.
deploys/hotfix.md: |
  # Emergency hotfix path

  A hotfix is reserved for faults that stop customers paying or that expose data, where going back to an earlier version would not help. Branch from the tag running in production, not from main. One reviewer and the duty engineering manager must agree. The expedited pipeline skips the browser suite but still runs unit tests, and finishes in eight minutes. This is the only way to ship during a freeze. Merge the patch into main the same day, and add a regression test within two working days.
ops/disk-full.md: |
  # Disk full on an application host

  The warning fires at 85 percent usage and pages at 95. Check these in order:

  - Unused container images: prune them.
  - Abandoned CSV exports in /var/tmp/exports: safe to delete after a day.
  - Deleted files still held open: find them with `lsof +L1` and restart the process.

  If writes fail although space remains, the host has run out of inodes, usually from thumbnail fragments. Never remove anything under /srv/uploads, which holds customer files not yet copied to storage. Volumes can be enlarged online, once every six hours.
ops/tls-certificates.md: |
  # TLS certificate renewal

  Public certificates last 90 days and renew automatically when 30 remain. An alert at 14 days means that automation has failed, most often because the token for the DNS challenge has lapsed. Replace the token, run `certctl renew`, and reload the load balancers. The one exception is the client certificate for the warehouse link at wms.example.com, which the platform team renews by hand every March. If browsers on older phones show a warning while desktops do not, the intermediate certificate is probably missing from the chain.
ops/cdn-purge.md: |
  # Purging the CDN cache

  Product pages are cached at the edge for fifteen minutes and images for thirty days. When a corrected price or picture must appear sooner, purge by product tag at cdn.example.com; this covers every language version and takes under a minute. Merchandisers can do it themselves. Purging everything needs the on-call engineer's consent, because the origin can only handle about a third of daytime traffic uncached. Basket and account pages are never cached. Scripts and stylesheets have hashed file names and never need purging.
ops/queue-backlog.md: |
  # Fulfilment queue backlog

  Paid orders travel to the warehouse through the fulfilment queue. Act when the oldest message is over ten minutes old. If the consumers are healthy but busy, scale them from four to at most twelve; the warehouse system rejects anything faster. If one malformed message keeps crashing them, move it to the dead-letter queue and replay it after repair. Replaying is safe because the warehouse ignores order numbers it has already seen. Never empty the queue. Tell the dispatch supervisor if the backlog will not clear by 15:00.
ops/on-call.md: |
  # On-call rota

  ## Shifts
  A shift lasts one week and changes hands on Wednesday at 10:00. Engineers join after three months and two shadow shifts. Swaps are fine if entered in the paging tool beforehand.

  ## Response
  Acknowledge a page within five minutes. Otherwise it passes to the secondary, and ten minutes later to the engineering manager.

  ## Compensation
  The allowance is 250 euros per week, plus 80 for each public holiday. Anyone who works between midnight and 06:00 may take the following morning off.
ops/severity-levels.md: |
  # Incident severity levels

  - SEV1: nobody can buy, or customer data is exposed. Appoint an incident commander, inform the directors and update status.example.com every 20 minutes.
  - SEV2: a major function such as search or login is broken, or one country is affected. Update hourly.
  - SEV3: a minor fault with a workaround, handled in office hours.

  When in doubt, choose the higher level; only the commander may downgrade. SEV1 and SEV2 both require a blameless written review within five working days. Anyone in the company may declare an incident.
ops/log-retention.md: |
  # Log retention

  Application logs are searchable at logs.example.com for 14 days, then sit in cold archive for another six months. Retrieving an archived day takes about four hours and is requested from the platform team. Audit trails are held for two years. Debug output is discarded in production unless enabled for one service, for an hour at most. Never log passwords, card numbers or full postal addresses; use the customer ID instead. Each service has a quota of 20 GB a day, above which informational lines are sampled.
security/leaked-secret.md: |
  # When a secret leaks

  Treat any key or token that lands in a repository, chat or screenshot as compromised, even if it was visible for seconds. Revoke it first, then issue a replacement through the vault and restart the services that use it. Rewriting Git history is not enough, since clones and caches keep the value. Tell the security engineer within the hour; they will examine the provider's usage records for misuse since the exposure. Nobody is disciplined for reporting their own slip. Finally, add the pattern to the pre-commit scanner.
security/production-access.md: |
  # Production access

  Nobody holds standing access to production. Request a session at access.example.com with a ticket number and a reason. Read-only sessions are approved by any team lead and last eight hours; write sessions need the platform lead and last one. All connections go through the bastion, require a hardware key and are recorded. Contractors are limited to read-only and must be accompanied by an employee. If the portal itself is down, the on-call engineer may use the break-glass account, whose use is reviewed the next morning.
security/account-takeover.md: |
  # Suspected customer account takeover

  ## Signs
  The email and delivery address change within minutes of a login from a new device, followed by an expensive express order.

  ## Response
  End all sessions, remove saved cards, and cancel anything not yet shipped. Contact the owner using the details on file before the change, never the new ones. Restore the old email and force a password reset.

  ## Aftermath
  Store credit spent by the intruder is reinstated once the fraud analyst confirms the case. More than ten cases in an hour suggests credential stuffing; page security.
vendors/payment-gateway.md: |
  # Payment gateway: Larkmoor Pay

  Larkmoor Pay processes all our card transactions. It charges 1.3 percent plus 18 cents for European cards and 2.7 percent for others. Takings are settled to our bank two working days after capture. An authorisation holds for seven days, after which the shopper must pay again. The contract promises 99.95 percent availability and renews each April unless we give 90 days' notice. For outages, use the round-the-clock merchant desk at gateway.example.com. The finance controller owns the relationship, and sandbox accounts are free.
vendors/email-provider.md: |
  # Email provider: Quillhaven

  Quillhaven sends our order confirmations from mail.example.com and newsletters from news.example.com. The two are kept apart so that spam complaints about marketing cannot hurt receipts. Our plan includes two million messages a month, with each extra thousand billed at 60 cents. An address that hard-bounces goes on the suppression list and gets nothing further until a shift lead removes it in the dashboard. The vendor suspends sending if complaints exceed 0.3 percent. Templates are maintained by the retention marketing team, and attachments are capped at 10 MB.
vendors/parcel-carrier.md: |
  # Parcel carrier: Fernway Express

  Fernway Express collects from dock two at 17:30 on weekdays and at 12:00 on Saturdays. Parcels may weigh up to 25 kg and measure 120 cm on the longest side; anything bigger travels by pallet freight. Islands carry a surcharge of 9 euros and take two extra days. Drivers attempt delivery twice, then leave the parcel at a pickup shop for a week. The carrier's liability is capped at 100 euros per parcel unless we buy extra cover. Additional trailers must be booked 48 hours ahead by the logistics coordinator.
vendors/address-lookup.md: |
  # Address lookup: Pinwhistle

  Pinwhistle supplies the street suggestions that appear as shoppers type at checkout. It covers Germany, France, Austria and the Netherlands; other countries get a plain form. We pay two cents per selected address, not per keystroke. Its data is refreshed quarterly, so newly built houses are often absent, and shoppers must always be able to enter an address manually. If the service takes longer than 800 milliseconds, the form silently drops suggestions. The licence forbids storing its map coordinates for more than 30 days or using results for advertising.
incidents/duplicate-refunds.md: |
  # Incident review: refunds paid twice

  ## What happened
  On 12 March, 214 customers were refunded twice, for a total overpayment of 9,800 euros. Finance noticed during the next morning's reconciliation.

  ## Cause
  The gateway responded slowly, and our worker retried after a timeout although the first request had succeeded. The requests carried no idempotency key.

  ## Outcome
  Every refund request now carries a key derived from the return number. We wrote to customers overpaid by more than 50 euros asking for repayment and wrote off the rest.
incidents/coupon-stacking.md: |
  # Incident review: stacked coupons

  Over one weekend in May, shoppers combined the welcome code with the spring promotion and an influencer voucher, cutting prices by up to 85 percent. The trick spread on a bargain forum. The rule of one code per basket was enforced only in the web page, and the mobile API accepted a list. We honoured the 640 orders already dispatched and cancelled the others with an apology. The margin lost was 31,000 euros. The server now enforces the rule, and any basket discounted by over half is held for review.
incidents/oversold-consoles.md: |
  # Incident review: oversold consoles

  At the September console launch we accepted 470 orders for 300 units. Checkout read the stock level and reduced it in two separate steps, so simultaneous buyers all saw the same units as available. The earliest 300 payments were fulfilled. The remaining buyers could wait for the next shipment or cancel, and all got a 20 euro voucher. Stock is now reserved in a single atomic update and held for ten minutes while the shopper pays. Future limited launches will use a waiting room and allow one unit per household.
incidents/dns-outage.md: |
  # Incident review: storefront unreachable after DNS cleanup

  On 8 July, a script meant to remove unused test records also deleted the entry for shop.example.com, because its pattern matched too broadly. The record was recreated in twelve minutes, but resolvers remembered the negative answer for an hour. Our monitors stayed green throughout since they probed the load balancer by IP address; we learned of it from social media. Zone changes now go through pull requests, critical records are protected from deletion, negative caching is five minutes, and an external probe checks by hostname.
decisions/order-identifiers.md: |
  # Decision: order identifiers

  ## Context
  Sequential order numbers let competitors estimate our sales volume and made other people's orders easy to guess.

  ## Decision
  The database key becomes a time-ordered UUID. Customers see a separate random reference of eight characters, leaving out O, I, zero and one, which are confused over the phone. Fully random UUIDs were rejected because they fragmented the index and slowed inserts in our trial.

  ## Consequences
  Existing orders keep their old numbers, and the support console accepts both forms.
decisions/money-as-integers.md: |
  # Decision: store money in minor units

  All amounts are stored as whole cents in a 64-bit integer, alongside a currency code. Floating-point values are banned because they left daily totals a few cents away from the ledger. Tax is rounded half up on each line, and the lines are then summed. When a discount is spread across several items, the leftover cent goes to the most expensive one. APIs pass the integer, and only the display layer adds a decimal separator. We considered a decimal type, but our JavaScript clients have no native equivalent.
decisions/guest-checkout.md: |
  # Decision: keep guest checkout

  Marketing proposed mandatory registration to grow the mailing list. In a four-week experiment, forcing sign-up lowered completed purchases by 11 percent, and by 17 percent on phones, while repeat buying did not improve. We therefore keep guest checkout and offer account creation on the thank-you page instead. Guests follow their order through a signed link. Earlier guest purchases are attached to a new account once its email is verified. Subscriptions are the only products that require an account. The product director will revisit this next autumn.
仓库/库存盘点.md: |
  # 库存盘点办法

  高价值商品每周盘点一次，其余商品每季度末全面盘点。盘点期间相关库位在 WMS 中冻结，暂停拣货和上架。初盘采用盲盘，盘点员看不到系统数量；出现差异时，由另一名员工复盘。差异金额在五百元以内的，仓库主管可直接调账；超过五百元须调取监控，并报财务经理审批。负责该货区的员工不得盘点自己的货区。盘点表签字后保存三年。
仓库/收货质检.md: |
  # 到货验收流程

  供应商须提前一天预约送货时段，未预约的车辆排在当天最后卸货。

  1. 核对采购单号、箱数和外箱状况。
  2. 每批随机抽检百分之五，至少二十件。
  3. 不良率超过百分之三的，整批拒收并拍照通知采购专员。
  4. 合格品在二十四小时内上架。

  实到数量多于采购单的部分不予入库，由司机当场带回；数量不足的按实收签字。首次合作的供应商，前三批全部逐件检查。
仓库/临期商品.md: |
  # 临期商品处理

  食品和化妆品按到期日先后出库，先到期的先发。剩余保质期不足三分之一时，系统自动把商品转入特价专区，按六折销售，页面必须注明到期日。剩余不足十五天的立即下架，其中包装完好的食品可捐给合作的食物银行。已经过期的一律移入红色隔离区，由两名员工共同销毁并录像，不得作为赠品，也不得分给员工。婴儿奶粉不参加折价，提前半年退回厂家。
warehouse/cold-chain-alarm.md: |
  # 冷库温度报警

  ## 标准
  冷藏区保持二至八摄氏度，冷冻区不高于零下十八摄氏度。连续十分钟超标即触发报警。

  ## 处置
  值班员先检查库门是否关严，再查看压缩机。半小时内无法恢复的，把货物转入备用冷藏车。停电时柴油发电机自动启动，油量可维持八小时。

  ## 货物判定
  超温累计两小时以上的批次暂停销售，由质量专员决定是否报废。已解冻的商品严禁再次冷冻。
warehouse/label-printer.md: |
  # 面单打印机故障排查

  打包台使用热敏打印机，不需要墨盒。打出白纸，多半是纸卷装反，热敏面应朝上。条码发虚或有竖向白线、扫描枪无法识别时，先断电，再用酒精棉片擦拭打印头。内容错位或连续跳纸时，长按走纸键三秒重新校准。电脑显示脱机，则重插 USB 线并重启打印服务。补打之前必须撕毁原来的面单，防止同一单号贴到两个包裹上。备用机放在主管办公室的铁柜里。
仓库/锂电池存放.md: |
  # 含锂电池商品的存放与发运

  充电宝、电动牙刷等含锂电池的商品必须存放在东侧防火隔间，与纸箱和气雾剂相距至少五米，堆高不超过一米五。发现鼓包、发热或有异味的，戴防护手套放入室外沙桶，并报告安全员。此类商品只走陆运，不得选择航空件，每个包裹最多装两块独立电池，外箱须贴专用警示标签。新品入仓前，厂家要提供 UN38.3 检测报告。隔间内禁止给任何设备充电。
财务/发票开具.md: |
  # 发票开具说明

  顾客确认收货后一百八十天内，可在订单详情页自助申请电子普通发票，一般两小时内生成 PDF。企业抬头必须填写纳税人识别号。增值税专用发票还需提供开户行、账号和注册地址，由税务会计在三个工作日内审核。开票金额以实际支付为准，优惠券和积分抵扣的部分不计入。同一账号的多笔订单可以合并开票。品名按实际商品填写，不得改成办公用品。本店不再提供纸质发票。
财务/发票红冲.md: |
  # 发票红冲与换开

  电子发票开出后不能直接修改或作废。抬头、税号有误的，客服提交换开工单，税务会计先开红字发票冲销原票，再开具新票，全程约五个工作日。每笔订单最多换开两次。已开票的订单发生部分退货时，系统将原票全额冲销，并按剩余金额重开。专用发票若已被购买方抵扣，须由对方先在税务平台确认红字信息。每月最后两天财务结账，暂停受理，工单顺延到次月。
会员/积分规则.md: |
  # 积分规则

  - 获取：每实付一元得一分，确认收货七天后到账，运费不计分。带图评价另奖二十分，每月最多五次。
  - 使用：一百分抵一元，每单最多抵扣商品金额的三成。
  - 有效期：当年获得的积分在次年十二月三十一日清零，提前一个月通过 App 提醒。

  积分不能提现，也不能转赠他人。订单退货后，已发放的积分会被扣回，余额不足时记为负数，用以后获得的积分补齐。
会员/等级与权益.md: |
  # 会员等级与权益

  会员分为普通、银卡、金卡三级，按最近十二个月的消费总额评定：满一千元升银卡，满五千元升金卡，达标次日生效。银卡每月可领两张免邮券；金卡全年包邮，享有专属客服和生日礼盒。每年一月统一复核，未达标者有六十天缓冲期，期满仍不足的只下调一级。购买礼品卡和企业团购的金额不参与评定。同一个人的多个账号不能合并计算，客服也无权手动调级。
live/before-broadcast.md: |
  # 直播开播前检查

  ## 前一天
  运营专员锁定商品顺序和直播专享价，交另一名同事复核。样品须与实际发货的批次一致。主播完整彩排一遍。

  ## 前一小时
  场控测试灯光、麦克风和提词器，用测试账号逐个点击购买链接，并设置评论区屏蔽词。抽奖规则须提前置顶公示。

  ## 人员
  每场至少配备主播、助播、场控各一名。主播临时缺席时由助播顶替，场次不取消。
live/stream-drop-review.md: |
  # 复盘：年中大促直播中断

  六月十八日晚八点，直播画面卡顿后黑屏二十三分钟，在线观众从四万人跌到六千人，估计少成交三十万元。原因是直播间与办公区共用一条宽带，设计组当时正在上传大批视频素材，占满了上行带宽，OBS 推流反复失败。现场最后靠手机热点恢复。次日我们加播一场，并向预约观众补发十元券。整改措施：直播间改用独立专线，另配 5G 路由器自动切换，每月演练一次。
商品/图片规范.md: |
  # 商品图片规范

  主图使用纯白背景，正方形，边长不低于一千二百像素，商品占画面八成左右，不得添加水印、边框或促销文字。每个 SKU 至少上传五张，包括一张细节图和一张尺寸参照图。格式用 JPG 或 WebP，单张不超过 2MB。修图只可去除灰尘、调整亮度，不得改变商品本身的颜色。真人模特须签署肖像授权书，授权到期后一周内撤图。严禁使用从其他店铺下载的图片。
商品/文案禁用词.md: |
  # 宣传文案用语要求

  标题、详情页和海报中不得出现“最好”“第一”“顶级”等绝对化用语。普通食品和护肤品不得宣称治疗、消炎或减肥功效。引用销量、好评率等数据时，须标明来源和统计时间。提到专利的，要写出专利号和类型，尚在申请中的不能宣传。不得点名贬低竞争品牌。文案发布前先用 copy.example.com 扫描，命中风险词的交法务专员复审；已上线的违规内容须在两小时内撤下。
vendors/sms-channel.md: |
  # 短信服务商：青禾云信

  登录验证码和取件通知由青禾云信发送，每条三分八厘，超过七十个字按两条计费。账户为预充值，余额低于两千元时会提醒采购专员。新模板需服务商审核，通常一个工作日。同一手机号每分钟限发一条验证码，每天最多十条，超出后要到次日零点才恢复。营销短信只能在早九点至晚八点发送，并附退订方式。到达率低于九成时，可在 sms.example.com 切换到备用通道。
vendors/纸箱供应商.md: |
  # 包装材料供应商：松岚包装

  松岚包装为我们供应五种规格的瓦楞纸箱和填充纸。每种规格三千只起订，常规箱下单后七天交货，印有 logo 的定制箱需要二十天，改图案另收制版费八百元。货款按月结算，账期四十五天。单价每半年议定一次，原纸价格涨跌超过一成时可提前重谈。该厂春节前后停产三周，采购专员须在十二月中旬备足两个月用量。受潮变软的纸箱可在到货十天内免费调换。
跨境/清关异常.md: |
  # 跨境订单清关失败

  保税仓订单须向海关申报，常见退单原因如下：

  - 订购人与付款人实名不一致：请顾客取消后用本人账户重新支付。
  - 身份证号码有误：顾客可在订单页更正，系统自动重报。
  - 个人年度额度用完：当年无法再买，只能取消。
  - 同一地址短期大量下单：可能被认定为转售，交关务专员处理。

  正常放行需一到两天。退单后七十二小时仍未补正的，订单自动关闭。
行政/差旅报销.md: |
  # 差旅费用报销

  出差前须在 OA 提交申请并由部门负责人批准。高铁五小时内可达的城市乘坐二等座，更远的可订经济舱。住宿上限为一线城市每晚五百元，其他城市三百五十元，超出部分自理。餐费按每天一百元包干，无需票据。市内优先乘坐地铁，晚十点后或携带样品时可以打车。返程后三十天内提交报销单，款项随下月工资发放。因个人原因产生的改签费，公司不予承担。
engineering/miniapp-size.md: |
  # 决定：小程序采用分包加载

  小程序主包已接近平台的 2MB 上限，两次上传失败，低端安卓机首次打开需要五秒。我们决定主包只保留首页、分类和购物车，活动页、售后和个人中心拆成分包，进入时再下载。超过 20KB 的图标和字体不再打进包内。曾考虑把活动页改成 H5 内嵌，但登录状态传递复杂且滑动不流畅，因此放弃。调整后首次打开缩短到两秒；主包超过 1.6MB 时，CI 会阻止合并。
营销/预售规则.md: |
  # 预售定金与尾款

  预售商品先付定金，金额不超过售价的两成，活动期间定金可按双倍抵扣货款。尾款须在开放支付后的三天内付清，逾期订单关闭，定金不退；因本店原因无法供货的，双倍返还定金。优惠券只能在支付尾款时使用。收货地址在付清前可改一次，颜色和尺码不能更换。预售商品与现货分开寄出，发货时间从付清之日算起，最迟不超过十五天。
