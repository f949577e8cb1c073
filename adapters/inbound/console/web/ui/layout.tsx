import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { say } from '../lib/words.js';

interface Props {
  title: string;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

export function Screen({ title, note, actions, children }: Props & { note?: ComponentChildren }): VNode {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    document.title = `${title} · Vestnik`;
  }, [title]);
  // As after a page load, reading and tabbing start from the top of the new screen.
  useEffect(() => heading.current?.focus({ preventScroll: true }), []);
  return (
    <>
      <div class="screen-head">
        <div>
          <h1 ref={heading} tabIndex={-1}>
            {title}
          </h1>
          {note && <div class="row muted">{note}</div>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </div>
      {children}
    </>
  );
}

/** In place of a screen that the user's role has no right to, but whose address they have followed. */
export const NotForYou = (): VNode => (
  <Screen title={say('Этот раздел вам недоступен', 'Your role does not include this')}>
    <p>{say('Если он вам нужен, попросите администратора.', 'Ask an administrator if you need it.')}</p>
  </Screen>
);

export const Card = ({ title, actions, children }: Partial<Props>): VNode => (
  <section class="card">
    {title && (
      <div class="row spread">
        <h2>{title}</h2>
        {actions}
      </div>
    )}
    {children}
  </section>
);

export const Tabs = ({
  name,
  tabs,
  current,
}: {
  name: string;
  tabs: [href: string, title: string][];
  current: string;
}): VNode => (
  <nav class="tabs" aria-label={name}>
    {tabs.map(([href, title]) => (
      <a key={href} href={href} aria-current={href === current ? 'page' : undefined}>
        {title}
      </a>
    ))}
  </nav>
);

export type Fact = [name: string, value: ComponentChildren];

/** Pairs without a value are left out. */
export const Facts = ({ facts }: { facts: Fact[] }): VNode => (
  <dl class="facts">
    {facts
      .filter(([, value]) => value === 0 || Boolean(value))
      .map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
  </dl>
);

/** `part` gives a figure the colour of that part of a progress bar. */
export const Figures = ({
  figures,
}: {
  figures: { name: string; value: string; note?: string; part?: string }[];
}): VNode => (
  <dl class="figures">
    {figures.map(({ name, value, note, part }) => (
      <div key={name}>
        <dt class={part && `key ${part}`}>{name}</dt>
        <dd>
          {value} {note && <small>{note}</small>}
        </dd>
      </div>
    ))}
  </dl>
);
