import type { VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { useStoredForm, writeStored } from '../lib/storage.js';
import { language, say } from '../lib/words.js';

function switchLanguage(): void {
  writeStored('language', language === 'ru' ? 'en' : 'ru');
  location.reload();
}

export function Preferences(): VNode {
  const [{ theme }, change] = useStoredForm('look', { theme: 'system' });
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  return (
    <div class="row preferences">
      <select
        aria-label={say('Тема', 'Theme')}
        value={theme}
        onChange={(event) => change({ theme: event.currentTarget.value })}
      >
        <option value="system">{say('Авто', 'Auto')}</option>
        <option value="light">{say('Светлая', 'Light')}</option>
        <option value="dark">{say('Тёмная', 'Dark')}</option>
      </select>
      <button type="button" lang={say('en', 'ru')} onClick={switchLanguage}>
        {say('English', 'Русский')}
      </button>
    </div>
  );
}
