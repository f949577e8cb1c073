import type { Reader } from '../../../application/engagement/bounce-reader.js';
import type { Reporting } from '../../../application/engagement/bounce-reporting.js';
import { StoreUnavailable } from '../../../application/ports/store-unavailable.js';
import { inBackground } from '../../support/background.js';
import { until } from '../../support/until.js';

export const idOf = (name: string) => `${name}@ours.test`;

/** Keeps each report as a line such as `anna dead 5.1.1`. */
export function recorder() {
  const state = { reports: [] as string[], down: false };
  const reporting: Reporting = {
    isOurs: async (messageId) => messageId.endsWith('@ours.test'),
    async report(messageId, report) {
      if (state.down) throw new StoreUnavailable('The event log', 'it is down');
      const what = report.kind === 'bounced' ? `${report.class} ${report.status}` : report.kind;
      state.reports.push(`${messageId.split('@')[0]} ${what}`);
    },
  };
  return Object.assign(state, {
    reporting,
    bounces: () => state.reports.filter((line) => !line.endsWith(' accepted')),
    sees: (line: string) => until(() => state.reports.includes(line), line, 20_000),
  });
}

export const running = ({ run, trouble }: Reader) => ({ trouble, stop: inBackground(run) });

/** The lines that Postfix writes about one queue id. */
export function linesOf(queueId: string, origin = 'mx postfix') {
  const line = (daemon: string, text: string) => `Jan  5 09:11:46 ${origin}/${daemon}[812]: ${queueId}: ${text}\n`;
  const delivery = (status: string, dsn: string, text: string, to: string) =>
    line(
      'smtp',
      `to=<${to}>, relay=mx.example.org[192.0.2.1]:25, delay=1.2, delays=0.1/0/0.5/0.6, dsn=${dsn}, status=${status} (${text})`,
    );
  const cleanup = (messageId: string) => line('cleanup', `message-id=<${messageId}>`);
  const queued = (recipients = 1) =>
    line('qmgr', `from=<news@ours.test>, size=2140, nrcpt=${recipients} (queue active)`);
  return {
    line,
    cleanup,
    queued,
    arrives: (name: string) => cleanup(idOf(name)) + queued(),
    sent: (text = '250 2.0.0 Ok') => delivery('sent', '2.0.0', text, 'person@example.org'),
    deferred: (dsn: string, text: string, to = 'person@example.org') => delivery('deferred', dsn, text, to),
    bounced: (dsn = '5.1.1', text = 'user unknown', to = 'person@example.org') => delivery('bounced', dsn, text, to),
    expired: () => line('qmgr', 'from=<news@ours.test>, status=expired, returned to sender'),
    removed: () => line('qmgr', 'removed'),
  };
}

export const original = (name: string) =>
  `From: news@ours.test\nTo: Someone <${name}@example.org>\nMessage-ID:\n <${idOf(name)}>\nSubject: News\n\nOur spam policy: user unknown.\n`;

export const report = (type: string, fields: string, returned: string, returnedType = 'message/rfc822') =>
  `From: MAILER-DAEMON@example.org
Subject: Report
Auto-Submitted: auto-replied
Message-ID: <notice@example.org>
Content-Type: multipart/report; report-type=${type}; boundary=b

--b
Content-Type: text/plain

Something happened to your mail.
--b
Content-Type: message/${type}

${fields}
--b
Content-Type: ${returnedType}

${returned}
--b--
`;

export const block = (to: string, status: string, text: string, action = 'failed') =>
  `\nFinal-Recipient: rfc822; ${to}\nAction: ${action}\nStatus: ${status}\nDiagnostic-Code: smtp; ${text}\n`;

export const notice = (name: string, status = '5.1.1', text = '550 user\n unknown', action = 'failed') =>
  report(
    'delivery-status',
    `Reporting-MTA: dns; mx\n${block(`${name}@example.org`, status, text, action)}`,
    original(name),
  );

export const complaint = (name: string, type = 'abuse') =>
  report('feedback-report', `Feedback-Type: ${type}\nVersion: 1\n`, original(name));

export const autoReply = (name: string) =>
  `Return-Path: <>\nFrom: ${name}@example.org\nSubject: Re: News\nAuto-Submitted: auto-replied\nIn-Reply-To: <${idOf(name)}>\n\nI am away, and your mail could not be delivered to my desk. User unknown.\n`;
