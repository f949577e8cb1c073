import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { get } from './lib/api.js';
import { may } from './lib/rights.js';
import type { Answer } from './lib/types.js';
import { useLoad } from './lib/use-load.js';
import { say } from './lib/words.js';
import { groups, type Section, sections } from './sections.js';
import { Icon } from './ui/icon.js';

export function Menu({ current }: { current: string }): VNode {
  const inUse = useLoad(current, () => get<Answer<'GET /overview/in-use'>>('/overview/in-use')).data;
  const [open, setOpen] = useState(false);
  const menu = useRef<HTMLElement>(null);
  useEffect(() => {
    setOpen(false);
    // In a low window the menu scrolls, and a group that has just unfolded would be out of sight.
    menu.current?.querySelector('div:has([aria-current])')?.scrollIntoView({ block: 'nearest' });
  }, [current]);
  const isCurrent = ({ name }: Section): boolean => name === current;
  const shown = sections
    .filter(({ right }) => may(right))
    .filter((section) => !section.needs || inUse?.[section.needs] === true || isCurrent(section));
  return (
    <nav ref={menu} class="menu" aria-label={say('Разделы', 'Sections')} data-open={open}>
      {groups.map((group) => (
        <div key={group} class={group}>
          {shown
            .filter((section) => section.group === group)
            .map((section) => (
              <a
                key={section.name}
                href={`#/${section.name}`}
                class={section.inBar ? 'in-bar' : undefined}
                aria-current={isCurrent(section) ? 'page' : undefined}
              >
                <Icon path={section.icon} />
                {section.title}
              </a>
            ))}
        </div>
      ))}
      <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
        <Icon path={open ? 'M6 6l12 12M18 6 6 18' : 'M4 7h16M4 12h16M4 17h16'} />
        {open ? say('Закрыть', 'Close') : say('Ещё', 'More')}
      </button>
    </nav>
  );
}
