type Rgb = number[];

/** The brand's colour, and what can be read on it and beside it. */
export interface Palette {
  brand: string;
  onBrand: string;
  link: string;
  linkInDark: string;
}

export const light = { page: '#f2f4f7', card: '#ffffff', text: '#1f2430', muted: '#5c6474', line: '#dde1e8' };
export const dark = { page: '#14161b', card: '#1f222a', text: '#e8eaf0', muted: '#a6adbc', line: '#3a3f4c' };

/** WCAG's least contrast for text. */
const readable = 4.5;

const rgbOf = (color: string): Rgb => [1, 3, 5].map((place) => parseInt(color.slice(place, place + 2), 16));

function luminance(color: string): number {
  const [red = 0, green = 0, blue = 0] = rgbOf(color).map((part) =>
    part <= 10 ? part / 3294.6 : ((part / 255 + 0.055) / 1.055) ** 2.4,
  );
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

export function contrast(one: string, other: string): number {
  const [first, second] = [luminance(one) + 0.05, luminance(other) + 0.05];
  return Math.max(first / second, second / first);
}

/** Moves a colour towards black (0) or white (255), until it can be read on the background. */
function readableOn(background: string, color: string, towards: 0 | 255): string {
  for (let share = 0; ; share += 0.05) {
    const parts = rgbOf(color).map((part) => Math.round(part + (towards - part) * share));
    const mixed = `#${parts.map((part) => part.toString(16).padStart(2, '0')).join('')}`;
    if (contrast(mixed, background) >= readable) return mixed;
  }
}

export const paletteOf = (brand: string): Palette => ({
  brand,
  onBrand: contrast(brand, '#ffffff') >= readable ? '#ffffff' : '#000000',
  link: readableOn(light.page, brand, 0),
  linkInDark: readableOn(dark.card, brand, 255),
});
