/**
 * The first click of a double one may open a dialog or clear a refusal, which brings another button under the pointer.
 * Nobody meant to press that one.
 */
export function ignoreStraySecondClicks(): void {
  let pressed: Element | null = null;
  addEventListener(
    'click',
    (event) => {
      const control = event.target instanceof Element ? event.target.closest('button, a') : null;
      if (event.detail === 1) pressed = control;
      if (event.detail !== 2 || !control || control === pressed) return;
      event.preventDefault();
      event.stopPropagation();
    },
    { capture: true },
  );
}
