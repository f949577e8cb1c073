import { type Content, isMail } from '../../../domain/content/mail-content.js';
import { ok } from '../../../domain/kernel/result.js';
import { type ChannelRules, ofAnotherChannel } from '../channel-rules.js';
import { copyOf } from '../links/copy.js';
import { storeLinks, trackerFor } from '../links/links.js';
import { telegramLinks, withTrackedLinks } from '../links/telegram-links.js';
import { needsPublicUrl } from '../unset-settings.js';
import { acceptContent } from './accept-content.js';
import { storeAnswerButtons } from './answer-buttons.js';
import { contentInput } from './content-schema.js';
import { renderFor } from './render.js';

export const telegramRules: ChannelRules<Content> = {
  schemas: { broadcast: contentInput, single: contentInput },
  misplaced: (given) =>
    'subject' in given
      ? ofAnotherChannel('Only mail has a subject: set channel to email', 'content.subject')
      : undefined,
  resolve: (_, given) => Promise.resolve(ok(given)),
  async accept(app, { content, data, coming }) {
    if (isMail(content)) return ofAnotherChannel('This is the content of a mail: set channel to email');
    return acceptContent(app, content, data, coming);
  },
  lacks: ({ publicUrl }, { tracking }) => (tracking.clicks && !publicUrl ? needsPublicUrl('tracking') : undefined),
  links: (_, content) => Promise.resolve(telegramLinks(content)),
  async renderer(app, job, mailing) {
    const callbacksFor = await storeAnswerButtons(app, mailing.content);
    if (!mailing.tracking.clicks) return ok((person) => renderFor(person, mailing, callbacksFor(person.telegramId)));
    const { sign } = await app.installation();
    await storeLinks(app, telegramLinks(mailing.content));
    const trackerOf = trackerFor(sign, app.publicUrl ?? '', job);
    return ok((person, order) => {
      const tracker = trackerOf(copyOf(sign, job, order, person.id));
      const content = withTrackedLinks(mailing.content, person, tracker);
      return renderFor(person, { ...mailing, content }, callbacksFor(person.telegramId));
    });
  },
  async renderSingle(app, { person, ...single }) {
    const callbacksFor = await storeAnswerButtons(app, single.content);
    return renderFor(person, { ...single, paid: false }, callbacksFor(person.telegramId));
  },
};
