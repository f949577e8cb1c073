export interface MailSend {
  type: 'mail-send';
}
