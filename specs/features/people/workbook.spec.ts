import { strToU8, zipSync } from 'fflate';
import assert from 'node:assert/strict';
import { maxWorkbookBytes } from '../../../application/people/csv/workbook.js';
import { eachWithApp } from './support.js';

const office = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
const text = (at: string, value: string) => `<c r="${at}" t="inlineStr"><is><t>${value}</t></is></c>`;

function workbook(rows: string, more: Record<string, string | Uint8Array> = {}) {
  const parts = {
    'xl/workbook.xml': `<workbook xmlns:r="${office}"><sheets><sheet name="People" sheetId="1" r:id="r1"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships><Relationship Id="r1" Type="${office}/worksheet" Target="worksheets/sheet1.xml"/><Relationship Id="r2" Type="${office}/styles" Target="styles.xml"/></Relationships>`,
    'xl/styles.xml': '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>',
    'xl/worksheets/sheet1.xml': `<worksheet><sheetData>${rows}</sheetData></worksheet>`,
    ...more,
  };
  const packed = Object.entries(parts).map(([name, part]) => [name, typeof part === 'string' ? strToU8(part) : part]);
  return Buffer.from(zipSync(Object.fromEntries(packed), { level: 1 }));
}

describe('importing a workbook', () => {
  const t = eachWithApp();
  const refusal = async (file: Buffer) => {
    const result = await t.tryImport(file);
    return result.ok ? 'accepted' : result.refusal.message;
  };

  it("reads the first sheet's numbers, dates and truth values, and names its own row numbers", async () => {
    const header = ['Chat ID', 'Имя', 'Last seen', 'Consent'].map((title, n) => text(`${'ABCD'[n]}3`, title)).join('');
    const report = await t.import(
      workbook(
        `<row r="1">${text('A1', 'Our people')}</row><row r="3">${header}</row>` +
          `<row r="4"><c r="A4"><v>7.123456789E9</v></c>${text('B4', 'Анна &amp; Co')}<c r="C4" s="1"><v>46054.5</v></c><c r="D4" t="b"><v>1</v></c></row>` +
          `<row r="6">${text('B6', 'Nobody')}</row>`,
        { 'xl/worksheets/sheet2.xml': '<worksheet/>' },
      ),
    );
    const [{ telegramId, name, activeAt, consent }] = await t.all();
    assert.deepEqual(
      [telegramId, name, activeAt, consent.marketing],
      [7123456789, 'Анна & Co', Date.UTC(2026, 1, 1, 9), true],
    );
    assert.deepEqual([report.rejected[0].line, report.warnings[0].code], [6, 'other-sheets']);
  });

  const header = `<row r="1">${text('A1', 'email')}${text('B1', 'consent')}</row>`;
  const withConsent = (cell: string) => workbook(`${header}<row r="2">${text('A2', 'a@example.org')}${cell}</row>`);

  for (const [cell, inCsv, rejected] of [
    ['<c r="B2" t="e"><v>#REF!</v></c>', '#REF!', 1],
    ['<c r="B2" s="1" t="e"><f>1/0</f><v>#DIV/0!</v></c>', '#DIV/0!', 1],
    [`<x:c t='e' r='B2'>\n<x:f t="shared" si="0"/>\n<x:v>#ЗНАЧ!</x:v>\n</x:c>`, '#ЗНАЧ!', 1],
    ['<c r="B2" t="e"><f>NA()</f><v>#N/A</v></c>', '#N/A', 0],
    ['<c r="B2" t="str"><f>""</f><v></v></c>', '', 0],
    ['<c r="B2" t="b"><f>1=2</f><v>0</v></c>', 'false', 0],
  ] as const) {
    it(`reads a cell that shows "${inCsv}" as CSV does`, async () => {
      const options = { consent: true, dryRun: true };
      const report = await t.import(withConsent(cell), options);
      assert.deepEqual(report, await t.import(`email,consent\na@example.org,${inCsv}\n`, options));
      assert.equal(report.rejectedCount, rejected);
    });
  }

  it('rejects a row whose formula was saved without its result', async () => {
    for (const cell of [
      '<c r="B2"><f>C2</f></c>',
      '<c r="B2"><f>C2</f><v></v></c>',
      '<c r="B2" t="n"><f t="shared" si="0"/><v /></c>',
      '<c r="B2" t="str"><f>C2</f></c>',
      '<c r="B2" t="e"><f>C2</f></c>',
    ]) {
      const { rejected } = await t.import(withConsent(cell), { consent: true });
      assert.match(rejected[0].reason, /spreadsheet's error/, cell);
    }
    assert.deepEqual(await t.all(), []);
  });

  it('refuses a small file that would unpack or spread beyond the limit', async () => {
    assert.match(
      await refusal(workbook('', { 'xl/sharedStrings.xml': new Uint8Array(maxWorkbookBytes + 1) })),
      /too large/,
    );
    const corner = `<row r="1">${text('A1', 'id')}</row><row r="1000000">${text('XFD1000000', 'x')}</row>`;
    assert.match(await refusal(workbook(corner)), /too large/);
  });

  it('says what to do with another archive, or a workbook that is cut short', async () => {
    assert.match(await refusal(Buffer.from(zipSync({ 'members.csv': strToU8('email') }))), /unpack it/);
    assert.match(await refusal(workbook(`<row r="1">${text('A1', 'id')}</row>`).subarray(0, 700)), /not an .xlsx/);
  });
});
