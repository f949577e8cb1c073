import { z } from 'zod';
import { browserPath } from '../../../../application/content/mail/browser-link.js';
import type { ReadPage } from '../../../../application/content/mail/browser-page.js';
import { sampleToken } from '../../../../application/content/mail/unsubscribe-link.js';
import { anyone, paramOf, rawRoute, type Route } from '../frame/route.js';
import { badLinkPage, type MailPage, sendBadLink, sendPage } from './mail-pages.js';

/** An author's markup is shown under our address, so it gets no script, form or origin. */
const policy =
  "sandbox allow-popups allow-popups-to-escape-sandbox; default-src 'none'; style-src 'unsafe-inline' https:; img-src * data:; font-src https:; form-action 'none'; base-uri 'none'; frame-ancestors 'none'";

const sample: MailPage = {
  title: ['Это пробное письмо', 'This is a test mail'],
  text: ['В настоящем письме эта ссылка откроет его в браузере.', 'In the real one, this link opens it in a browser.'],
};

export const browserCopyRoutes = (readPage: ReadPage): Route[] => [
  rawRoute({
    method: 'GET',
    path: `${browserPath}{token}`,
    root: true,
    authentication: anyone,
    summary: "Show one reader's copy of a campaign",
    params: z.object({ token: z.string() }),
    produces: 'text/html',
    pages: badLinkPage,
    async serve({ request, response }) {
      const token = paramOf(request, 'token');
      const html = (await readPage(token))?.html;
      if (token === sampleToken) sendPage({ request, response }, sample);
      else if (html === undefined) sendBadLink({ request, response });
      else
        response
          .set({ 'Content-Security-Policy': policy, 'Referrer-Policy': 'no-referrer', 'X-Robots-Tag': 'noindex' })
          .type('html')
          .send(html);
    },
  }),
];
