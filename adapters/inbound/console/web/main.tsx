import { render } from 'preact';
import { App } from './app.js';
import { ignoreStraySecondClicks } from './lib/double-click.js';
import { language } from './lib/words.js';
import { Reference } from './reference/reference.js';

document.documentElement.lang = language;
ignoreStraySecondClicks();
const root = document.getElementById('app');
if (root) render(location.pathname.startsWith('/docs') ? <Reference /> : <App />, root);
