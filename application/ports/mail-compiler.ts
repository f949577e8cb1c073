import type { CompiledMail } from '../../domain/content/compiled-mail.js';
import type { MailSource } from '../../domain/content/mail-content.js';
import type { Result } from '../../domain/kernel/result.js';

export type MailCompiler = (source: MailSource, publicUrl?: string) => Promise<Result<CompiledMail>>;
