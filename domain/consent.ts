import { categories, type Category } from './audience.js';

/** A category that is absent was never answered. That is not a withdrawal: anyone may still record a yes. */
export type Answers = Partial<Record<Category, 'given' | 'withdrawn'>>;

/**
 * `yes` and `no` are hearsay, from a file or a script: a yes never undoes a withdrawal, and a no withdraws only what
 * was allowed. `restore` and `withdraw` are the person's own word, and always stand.
 */
export type ConsentWish = 'yes' | 'no' | 'restore' | 'withdraw';

export interface ConsentEvent {
  type: 'ConsentGiven' | 'ConsentWithdrawn';
  category: Category;
  at: number;
}

/** Marketing needs a yes; the others are on until withdrawn. */
export const allows = (answers: Answers, category: Category): boolean =>
  category === 'marketing' ? answers[category] === 'given' : answers[category] !== 'withdrawn';

export const consentOf = (answers: Answers): Record<Category, boolean> =>
  Object.fromEntries(categories.map((category) => [category, allows(answers, category)])) as Record<Category, boolean>;

export function consentEvents(
  answers: Answers,
  wishes: Partial<Record<Category, ConsentWish>>,
  at: number,
): ConsentEvent[] {
  return categories.flatMap((category): ConsentEvent[] => {
    const wish = wishes[category];
    const allowed = allows(answers, category);
    const withdrawn = answers[category] === 'withdrawn';
    if (!allowed && (wish === 'restore' || (wish === 'yes' && !withdrawn))) {
      return [{ type: 'ConsentGiven', category, at }];
    }
    if (!withdrawn && (wish === 'withdraw' || (wish === 'no' && allowed))) {
      return [{ type: 'ConsentWithdrawn', category, at }];
    }
    return [];
  });
}
