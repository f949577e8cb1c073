import assert from 'node:assert/strict';
import { startInboxScene } from '../../../bin/demo/inbox.js';
import { apiToken } from '../../support/api.js';
import { until } from '../../support/until.js';
import { startMailService } from './support.js';

describe("the demo's inbox", () => {
  it('receives the sample campaign, and shows what its links count', async () => {
    const scene = await startInboxScene();
    const service = await startMailService(scene.environment!.SMTP_URL!);
    const { url } = scene.link;
    const page = async (path: string) => (await fetch(url + path)).text();
    try {
      await scene.begin(service, apiToken);
      assert.equal(
        (await fetch(`${url}/send`, { method: 'POST', headers: { origin: 'https://other.example' } })).status,
        403,
      );
      await fetch(`${url}/send`, { method: 'POST' });
      await until(async () => (await page('/list')).includes('4 of 4 sent'));
      assert.match(await page('/list'), /Friend, the spring programme is out/);

      const body = await fetch(`${url}/body?mail=1`);
      assert.match(body.headers.get('content-security-policy')!, /^sandbox (?!.*allow-scripts)/);
      const location = (await service.visit(/href="([^"]+)" class="button"/.exec(await body.text())![1])).headers.get(
        'location',
      )!;
      assert.ok(location.startsWith(`${url}/site/book?city=`));
      await until(async () => (await page('/list')).includes('1 clicked'));
    } finally {
      await service.stop();
      await scene.close();
    }
  });
});
