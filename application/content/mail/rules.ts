import { z } from 'zod';
import { isMail } from '../../../domain/content/mail-content.js';
import { refuse, type Refused } from '../../../domain/kernel/result.js';
import { findSender } from '../../runtime/senders.js';
import { type ChannelRules, ofAnotherChannel } from '../channel-rules.js';
import { mailIsOff, needsPublicUrl } from '../unset-settings.js';
import { campaignRenderer } from './campaign.js';
import { compileOn } from './compile.js';
import { acceptMailContent, mailContentInput, mailParts } from './content.js';
import { renderMail } from './single.js';
import { resolveMail } from './templates.js';

export const mailInput = mailParts.extend({
  template: z.string().min(1).max(256).optional().describe('Fills in the parts that are not given'),
});

const notMail = (): Refused => ofAnotherChannel('An email broadcast needs a subject, and markdown, html or text');

export const mailRules: ChannelRules<z.output<typeof mailInput>> = {
  schemas: { broadcast: mailInput, single: mailContentInput },
  resolve: resolveMail,
  async accept(app, { content, paid, data, coming }) {
    if (paid) return refuse('invalid', 'paid-not-for-email', 'Only Telegram has paid broadcasts', { field: 'paid' });
    return isMail(content) ? acceptMailContent(app, content, data, coming) : notMail();
  },
  lacks(app, { sender }) {
    if (!findSender(app, 'email', sender)) return mailIsOff();
    return app.publicUrl ? undefined : needsPublicUrl("a campaign's unsubscribe link");
  },
  async links(app, content) {
    const compiled = isMail(content) ? await compileOn(app, content) : notMail();
    return compiled.ok ? compiled.value.links : [];
  },
  async renderer(app, job, { content, ...mailing }) {
    return isMail(content) ? campaignRenderer(app, job, { ...mailing, content }) : notMail();
  },
  async renderSingle(app, { content, ...single }) {
    return isMail(content) ? renderMail(app, { ...single, content }) : notMail();
  },
};
