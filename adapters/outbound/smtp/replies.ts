/** Far more than any relay says. It bounds what one that never ends its reply can make us keep. */
const maxReplyBytes = 1024 * 1024;

export interface ReplyReader {
  /** The replies that these bytes complete, each with `\n` between its lines. Undefined once one is too long. */
  read: (bytes: Buffer) => string[] | undefined;
  /** What has come of a reply that has not ended. */
  rest: () => string;
}

const decoded = (bytes: string): string =>
  /[\x80-\xff]/.test(bytes) ? Buffer.from(bytes, 'latin1').toString() : bytes;

export function replyReader(): ReplyReader {
  let earlierLines = '';
  let unended = '';
  return {
    read(bytes) {
      const lines = bytes.toString('latin1').split('\n');
      lines[0] = unended + (lines[0] ?? '');
      unended = lines.pop() ?? '';
      const replies: string[] = [];
      for (const line of lines.map((each) => each.trimEnd())) {
        if (line[3] === '-') earlierLines += `${line}\n`;
        else if (line !== '') {
          replies.push(decoded(earlierLines + line));
          earlierLines = '';
        }
      }
      return earlierLines.length + unended.length > maxReplyBytes ? undefined : replies;
    },
    rest: () => decoded(earlierLines + unended).trim(),
  };
}
