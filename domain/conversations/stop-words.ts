const stopWords = ['стоп', 'отписаться', 'stop', 'unsubscribe'];

/** The word alone, in any case, with any punctuation or emoji around it. A sentence that holds it is a reply. */
export function asksToStop(text: string): boolean {
  const [word = '', ...more] = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return more.length === 0 && stopWords.includes(word);
}
