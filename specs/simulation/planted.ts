import type { Edit } from './run.js';

interface PlantedBug {
  name: string;
  edits: Edit[];
  /** The check that must catch it: a failure for another reason would prove nothing. */
  caughtAs: RegExp;
}

const edit = (file: string, find: string, replace: string): Edit => ({ file, find, replace });
const attempts = 'application/delivery/jobs/attempts.ts';
const agenda = 'application/delivery/jobs/agenda.ts';
const scheduler = 'application/delivery/jobs/scheduler.ts';
const course = 'domain/sequences/course.ts';
const triggers = 'application/sequences/triggers.ts';
const webhookReactor = 'application/webhooks/reactor.ts';
const admission = 'application/delivery/limits/admission.ts';
const eligibility = 'domain/delivery/eligibility.ts';
const plan = 'application/broadcasts/plan.ts';

export const plantedBugs: PlantedBug[] = [
  {
    name: 'send before recording',
    edits: [
      edit(
        attempts,
        'writer.record((chunk) => startAttempts(chunk, [...going.keys()], contentVersion, at, countedOn));',
        "[{ type: 'AttemptsStarted', targets: [...going.keys()] }]; for (const id of going.keys()) run.targets.postpone(id, 5000);",
      ),
      edit(
        attempts,
        'writer.record((chunk) => settle(chunk, target, verdict, job, timeOf(verdict)));',
        `writer.record((chunk) => startAttempts(chunk, [target], claim.contentVersion, clock.now()))
          .then(() => writer.record((chunk) => settle(chunk, target, verdict, job, timeOf(verdict))));`,
      ),
      // The postponement above only stands in for the missing record, and must not be what is caught.
      edit('specs/simulation/live.ts', 'checkScheduling(stage, works, cast.people, limits);', ';'),
    ],
    caughtAs: /silent repeat|hold repeated|ledger denies it|does not own to/,
  },
  {
    name: 'ignore the lease',
    edits: [edit('application/runtime/lease.ts', '(await leases.acquire(name, holder, leaseMs, note()))', 'true')],
    caughtAs: /rate limit|repeat|imposed wait|unknown without a doubt/,
  },
  {
    name: 'page by offset',
    edits: [
      edit(
        plan,
        "await app.documents.findKeys(subscribers, { where, orderBy: 'joinKey', after: cursor.after, limit });",
        `(await app.documents.findKeys(subscribers, { where, orderBy: 'joinKey', limit: 1000 }))
          .slice('lists' in broadcast.audience ? 0 : await app.documents.count(ledger, [{ field: 'job', eq: id }]))
          .filter((person) => person.joinKey > (cursor.after ?? ''))
          .slice(0, limit);`,
      ),
    ],
    caughtAs: /left out/,
  },
  {
    name: 'no sweep after the cut-off',
    edits: [edit(plan, 'cursor = { cutOffAt: app.clock.now(), scope: 0 };', 'return { targets: [], cursor: null };')],
    caughtAs: /left out/,
  },
  {
    name: 'check consent only when planning',
    edits: [
      edit(
        'application/broadcasts/job.ts',
        'eligibility(person, message,',
        "eligibility({ ...person, answers: { marketing: 'given' } }, message,",
      ),
    ],
    caughtAs: /against consent/,
  },
  {
    name: 'trust read models that lag',
    edits: [
      edit('application/delivery/jobs/preparation.ts', 'await readModels.recent(maxLagMs - slowMs)', 'clock.elapsed()'),
    ],
    caughtAs: /against consent|paused or cancelled|had been corrected/,
  },
  {
    name: 'do not flag a repeat',
    edits: [edit('domain/delivery/target.ts', 'possibleDuplicate: target.mayHaveIt', 'possibleDuplicate: undefined')],
    caughtAs: /silent repeat|does not own to/,
  },
  {
    name: 'resend under hold',
    edits: [edit('domain/delivery/attempt.ts', "policy.onUnknown === 'hold' || ", '')],
    caughtAs: /hold repeated/,
  },
  {
    name: 'take a timeout for a delivery',
    edits: [
      edit(
        'application/delivery/jobs/judge.ts',
        'return inDoubt(tried, outcome);',
        "return { kind: 'delivered', messageIds: [] };",
      ),
    ],
    caughtAs: /(sent|published), and not received/,
  },
  {
    name: 'forget an imposed wait on restart',
    edits: [edit('application/delivery/jobs/judge.ts', 'await recordWait(condition.waitUntil);', '')],
    caughtAs: /imposed wait/,
  },
  {
    name: "ignore the lane's rate",
    edits: [
      edit(
        'application/delivery/pacing/budget.ts',
        'Math.max(now, nextAt, mustLeave ? leavesAt(mustLeave) : now)',
        'now',
      ),
    ],
    caughtAs: /over the (paid )?rate limit/,
  },
  {
    name: "forget each chat's own limit",
    edits: [edit('application/delivery/pacing/chat-limits.ts', 'Math.max(nextAt, now) + windowMs', 'now')],
    caughtAs: /one chat's rate limit/,
  },
  {
    name: 'let a paused series go on',
    edits: [edit('domain/posts/series.ts', "status: 'paused', nextAt: null", "status: 'paused'")],
    caughtAs: /series went on/,
  },
  {
    name: 'number parked cards alike',
    edits: [edit('domain/deals/backlog.ts', 'seq + place + 1', 'seq + 1')],
    caughtAs: /seq has a gap/,
  },
  {
    name: 'leave interrupted attempts open',
    edits: [
      edit(
        'application/delivery/jobs/open-chunks.ts',
        "filter(({ state }) => state === 'sending')",
        'filter(() => false)',
      ),
    ],
    caughtAs: /no progress/,
  },
  {
    name: 'fold a redelivered event again',
    edits: [edit('application/operations/fold.ts', 'before && position <= before.version', 'false')],
    caughtAs: /counts|rebuilt read models|no progress/,
  },
  {
    name: 'take a repeated CRM event for a new one',
    edits: [
      edit(
        'domain/deals/deal-chat.ts',
        'if (wasHandled(state, key)) return emit();\n  if (!state.membership',
        'if (!state.membership',
      ),
    ],
    caughtAs: /two cards/,
  },
  {
    name: 'let a job that waits hold its place',
    edits: [edit(scheduler, "state === 'starting' || state === 'ready'", 'state')],
    // A job that is denied a run is either waited for, or overtaken by an older run.
    caughtAs: /lane was idle|lower priority went ahead/,
  },
  {
    name: 'take turns without regard to priority',
    edits: [edit('application/delivery/jobs/turns.ts', ' || a.priority !== b.priority', '')],
    caughtAs: /lower priority went ahead/,
  },
  {
    name: 'never read past the first page of a backlog',
    edits: [edit(agenda, 'page[limit - 1]?.place ?? afterAll', 'afterAll')],
    caughtAs: /no progress|lane was idle/,
  },
  {
    name: 'sleep through the end of a backoff',
    edits: [
      edit(
        agenda,
        'quietUntil[alarm] = Math.min(quietUntil[alarm], job[alarm]);',
        "if (alarm === 'startsAt') quietUntil[alarm] = 0;",
      ),
    ],
    caughtAs: /no progress|lane was idle/,
  },
  {
    name: 'keep backoffs by the wall clock',
    edits: [edit('application/delivery/pacing/lane-clock.ts', 'Math.floor(origin + clock.elapsed())', 'clock.now()')],
    caughtAs: /no progress|lane was idle/,
  },
  {
    name: 'lose the due jobs when a rebuild is switched to',
    edits: [edit(agenda, '[items, heads, horizons]', '[items, heads]')],
    caughtAs: /no progress|lane was idle/,
  },
  {
    name: "count a sequence's wait from when the person entered",
    edits: [edit(course, 'sentAt ?? at', 'enrolment.enteredAt')],
    caughtAs: /wait was cut short/,
  },
  {
    name: 'go on to the next step once a person is planned',
    edits: [edit('projections/sequences/enrolments.ts', "{ copy: 'pending' }", "{ copy: 'settled' }")],
    caughtAs: /step was left out|out of order|wait was cut short/,
  },
  {
    name: 'forget which steps a person has had',
    edits: [edit(course, '!done.includes(each.id)', 'true')],
    caughtAs: /silent repeat|needless repeat/,
  },
  {
    name: 'enrol those who met the trigger while it was off',
    edits: [edit(triggers, 'triggerAt(sequence, cause.position)', 'sequence.trigger')],
    caughtAs: /surprise mailing/,
  },
  {
    name: 'let any import trigger sequences',
    edits: [edit(triggers, 'event.quiet ? {} : ', '')],
    caughtAs: /surprise mailing/,
  },
  {
    name: 'take a redelivered trigger for a new one',
    edits: [edit(triggers, '${cause.id}', '${app.random.uuid()}')],
    caughtAs: /entered twice/,
  },
  {
    name: 'count against the cap only what the read models hold',
    edits: [
      edit(
        'application/delivery/limits/own-attempts.ts',
        'latest.set(attempt.copy',
        'if (attempt.copy in stored) latest.set(attempt.copy',
      ),
    ],
    caughtAs: /cap was exceeded/,
  },
  {
    name: "forget an earlier driver's copies at a takeover",
    edits: [
      edit(admission, 'ownAttempts.over(stored(idsOf(reader)),', 'ownAttempts.over({},'),
      edit('application/delivery/limits/own-attempts.ts', 'keepMs = 3000', 'keepMs = Infinity'),
    ],
    caughtAs: /cap was exceeded/,
  },
  {
    name: 'keep the place of a copy that certainly failed',
    edits: [edit(attempts, 'if (!place) return recording;', 'return recording;')],
    caughtAs: /with room under it/,
  },
  {
    name: "keep quiet hours by the service's clock",
    edits: [edit(eligibility, 'quietUntil(limits, person.timezone, now)', 'quietUntil(limits, null, now)')],
    caughtAs: /arrived in quiet hours/,
  },
  {
    name: 'skip those who are asleep',
    edits: [
      edit(
        eligibility,
        "{ deferUntil: morning, reason: { code: 'quiet-hours' } }",
        "{ skip: { code: 'quiet-hours' } }",
      ),
    ],
    caughtAs: /someone eligible was skipped/,
  },
  {
    name: 'end a broadcast without the zones that sleep',
    edits: [
      edit(
        'application/broadcasts/plan-by-zone.ts',
        'cursor: request.cursor, nextAt: Math.min(...openings) }',
        'cursor: null }',
      ),
    ],
    caughtAs: /someone eligible was left out/,
  },
  {
    name: 'trust the plan for local time',
    edits: [edit(eligibility, 'message.localStart > now', 'false')],
    caughtAs: /before its local time/,
  },
  {
    name: 'give each attempt at a webhook an id of its own',
    edits: [edit('application/webhooks/request.ts', "'webhook-id': event.id", "'webhook-id': `${event.id}-${at}`")],
    caughtAs: /webhook's id is not its event's/,
  },
  {
    name: "take a webhook's redirect for a delivery",
    edits: [edit('domain/webhooks/outbox.ts', 'status >= 200 && status < 300', 'status >= 200 && status < 400')],
    caughtAs: /webhook was lost|first retry was late/,
  },
  {
    name: 'serve one endpoint at a time',
    edits: [
      edit(
        webhookReactor,
        'couriers.set(id, { wakeup, running });',
        'couriers.set(id, { wakeup, running }); await running;',
      ),
    ],
    caughtAs: /webhook was lost|webhook was held up/,
  },
  {
    name: 'tell a new endpoint of earlier events',
    edits: [edit(webhookReactor, ' && cause.position > since', '')],
    caughtAs: /told of what came before it/,
  },
  {
    name: 'look for endpoints in read models that lag',
    edits: [
      edit(webhookReactor, 'readWhole(app, () => presentEndpoints(app.documents))', 'presentEndpoints(app.documents)'),
    ],
    caughtAs: /webhook was lost/,
  },
  {
    name: 'offer a webhook again while it is under way',
    edits: [edit('application/webhooks/flights.ts', '!taken.has(event.id)', 'true')],
    caughtAs: /webhook was repeated needlessly|retry did not back off/,
  },
  {
    name: 'retry a webhook at once',
    edits: [edit('application/webhooks/courier.ts', 'dueAt <= now', 'true')],
    caughtAs: /retry did not back off/,
  },
  {
    name: 'drop the old secret at a rotation',
    edits: [edit('domain/webhooks/endpoint.ts', 'until > event.at', 'false')],
    caughtAs: /secret does not fit/,
  },
  {
    name: "move the feed's cursor past an event that did not fit the page",
    edits: [
      edit(
        'application/webhooks/feed.ts',
        'hasMore = item !==',
        'cursor = advance(cursor, recorded, logIdentity, after); hasMore = item !==',
      ),
    ],
    caughtAs: /feed missed an event/,
  },
  {
    name: 'keep an approval when the text is changed',
    edits: [
      edit('domain/broadcasts/broadcast.ts', "field !== 'name' &&", "field !== 'content' && field !== 'name' &&"),
    ],
    caughtAs: /unapproved text arrived/,
  },
  {
    name: 'let a correction go without approval',
    edits: [edit('application/broadcasts/amend.ts', 'decided.ok && approval && !isApproved', 'false')],
    caughtAs: /unapproved text arrived/,
  },
  {
    name: 'take the approval of an earlier text for the present one',
    edits: [edit('application/broadcasts/approval.ts', 'ifAskedAgain(state, number) ?? ', '')],
    caughtAs: /unapproved text arrived/,
  },
  {
    name: "send a suspended leader's broadcasts",
    edits: [edit('application/broadcasts/oversight.ts', "author.suspended ? 'suspended' : 'leading'", "'leading'")],
    caughtAs: /its author was suspended/,
  },
];
