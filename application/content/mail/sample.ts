import type { CompiledMail } from '../../../domain/content/compiled-mail.js';
import type { Result } from '../../../domain/kernel/result.js';
import type { Dispatch } from '../../ports/channel.js';
import type { MailSend } from '../../ports/mail-operation.js';
import { browserPath } from './browser-link.js';
import { linksToPage } from './campaign.js';
import { fillMail, type Reader } from './fill.js';
import { sampleToken } from './unsubscribe-link.js';

export const nobody: Reader = { name: null, email: null, language: null, fields: {} };

/** A copy in which nothing is tracked, and whose own links only say that it is a test. */
export const sampleOf = (mail: CompiledMail, person: Reader, publicUrl: string): Result<Dispatch<MailSend>> =>
  fillMail(mail, person, () => ({
    messageId: '',
    unsubscribeUrl: `${publicUrl}/u/${sampleToken}`,
    ...(linksToPage(mail) && { browserUrl: publicUrl + browserPath + sampleToken }),
  }));
