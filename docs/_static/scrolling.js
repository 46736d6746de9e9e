/* Whatever scrolls sideways can be reached by keyboard, and fades at an edge that hides more. */
"use strict";

document.addEventListener("DOMContentLoaded", () => {
  function mark(box) {
    const hidden = box.scrollWidth - box.clientWidth;
    if (hidden > 0) box.tabIndex = 0;
    box.classList.toggle("btsvm-more", hidden - box.scrollLeft > 2);
  }

  const boxes = document.querySelectorAll(
    "article :is(pre, div.math, .text_html, .text_html > div, .pst-scrollable-table-container)",
  );
  // A box changes size when its fold opens, its maths is set or the phone turns.
  const sizes = new ResizeObserver((changes) => changes.forEach(({ target }) => mark(target)));
  for (const box of boxes) {
    sizes.observe(box);
    box.addEventListener("scroll", () => mark(box), { passive: true });
  }
});
